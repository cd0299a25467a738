"""The turnout model that is published: the rule's pick, to which a test holds it."""

from ballotbook.models.turnout_design import TurnoutDesign

PUBLISHED_TURNOUT = TurnoutDesign(
    flipped=(
        "demographics",
        "fat_tails",
        "last_midterm",
        "likeness",
        "offices",
        "older_presidential",
        "small_counties",
        "state_slopes",
    )
)
