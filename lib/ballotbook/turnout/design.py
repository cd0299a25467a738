"""What the turnout model is made of. Near one half, 0.04 logits is a point of turnout."""

from ballotbook.stats.design import Prior

# An election weighs this part of one held four years later, in the nation and in every place.
MEMORY = 0.5
# The part of a county's growth, beyond the nation's, that is believed when rating its past.
OWN_GROWTH = 0.5
# A race won by this two-party margin, or more, is not close at all.
ROUT = 0.4
# Degrees of freedom of every error but the slopes'. A few elections cannot tell them.
TAILS = 5
# The scale of such a Student-t whose standard deviation is one.
UNIT_SCALE = ((TAILS - 2) / TAILS) ** 0.5


def _part(label: str, centre: float, spread: float) -> Prior:
    return Prior(label, centre, spread, unit="ratio")


# Every size is a standard deviation.
NATIONAL_PRIORS = {
    "midterm_drop": Prior("A midterm’s drop", 0.6, 0.3),  # about 15 points, give or take 7
    "national_error": Prior("The nation’s error", 0.15, 0.4, size=True),
}

HISTORY_PRIORS = {
    "gap": _part("Part closed of a place’s gap to the other kind of election", 0.2, 0.2),
    "two_ago": _part("Part kept of a place’s surprise two years ago", 0.5, 0.25),
    "four_ago": _part("Part kept of a place’s surprise four years ago", 0.3, 0.3),
    "usual": _part("Part added of a place’s usual lead in turnout", 0, 0.05),
}
# Each is for one standard deviation among counties.
TRAIT_PRIORS = {
    "college": Prior("More graduates", 0, 0.02),
    "over_65": Prior("More people over 65", 0, 0.02),
    "poverty": Prior("More poverty", 0, 0.02),
    "density": Prior("Greater density", 0, 0.02),
    "black": Prior("More Black citizens", 0, 0.02),
    "hispanic": Prior("More Hispanic citizens", 0, 0.02),
    "lean": Prior("More lean to the party that has just taken the White House", 0, 0.03),
}
BALLOT_PRIORS = {
    "contest": Prior("A midterm race for the Senate or for governor", 0, 0.1),
    "closeness": Prior("The closest of them is a tie, not a rout", 0.1, 0.1),
}
PLACE_PRIORS = {
    **HISTORY_PRIORS,
    **TRAIT_PRIORS,
    **BALLOT_PRIORS,
    "mobilisation": _part("How far a place’s gap closes with the nation’s", 0.5, 0.4),
    "history_drift": Prior("Drift in each part kept or closed", 0.1, 0.4, size=True, unit="ratio"),
    "usual_drift": Prior("Drift in the part added", 0.03, 0.4, size=True, unit="ratio"),
    "trait_drift": Prior("Drift in each trait’s effect", 0.02, 0.4, size=True),
    "state_error": Prior("A state’s error", 0.13, 0.4, size=True),
    "county_error": Prior("A large county’s error", 0.07, 0.4, size=True),
    "small_county_error": Prior("Further error in a county of a thousand", 0.12, 0.5, size=True),
}

HISTORY, TRAITS, BALLOT = list(HISTORY_PRIORS), list(TRAIT_PRIORS), list(BALLOT_PRIORS)
SLOPES = [*HISTORY, *TRAITS]
# The size by which each slope varies from one cycle to the next.
DRIFTS = {
    "gap": "history_drift",
    "two_ago": "history_drift",
    "four_ago": "history_drift",
    "usual": "usual_drift",
    **dict.fromkeys(TRAITS, "trait_drift"),
}
