"""The design that the selection rule picks. A test holds it to the ledger."""

from ballotbook.models.design import Design

PUBLISHED = Design(
    flipped=(
        "appointed",
        "drift",
        "first_term",
        "generic_bias",
        "house_effects",
        "house_polls",
        "imputed_vote",
        "independent",
        "last_vote",
        "likeness",
        "older_lean",
        "partisanship",
        "registered",
        "sponsor",
    ),
    combining="joint",
)
# The fundamentals still read the generic ballot, which is how they learn the national vote.
WITHOUT_POLLS = PUBLISHED.setting("race_polls", False).setting("ratings", False)
