"""Every prior of the polls. Sizes are logits: 0.04 is a point of vote share, or two of lead."""

from ballotbook.stats.design import Prior, size

# What moves one poll, as against another of the same race.
SHIFTS = {
    "sponsor": Prior("A partisan sponsor, for its side", 0.07, 0.05, column="partisan"),
    "registered": Prior("Registered voters or adults", 0.0, 0.03, column="registered"),
}
NOISE = {
    "sampling": Prior(
        "Sampling error, against a random sample's", 1, 0.15, size=True, unit="ratio"
    ),
    "noise": size("A poll's other noise", 0.03),
    "undecided_noise": size("More noise, for each 10% undecided", 0.02),
    "firm": size("A firm's house effect; and again, its effect in one race", 0.035),
    "race_drift": size("A race's drift between two polls, over one day", 0.007),
    "national_drift": size("The nation's drift between them, over one day", 0.004),
}
# How far each shift may differ in one cycle from what earlier cycles showed.
SHIFT_WOBBLE = 0.02

# How far a poll lies from its race's last month's: a bias and a random walk, over this many days.
DRIFT_DAYS = 100
POLL_DRIFT = {
    "bias": {
        "early_bias": Prior("Early polls, for Democrats", 0, 0.01, column="office != 'president'"),
        "early_midterm": Prior(
            "In a midterm, for the party out of power", 0, 0.04, column="out_party"
        ),
        "early_lean": Prior("Their lean", 0, 0.05, unit="ratio", column="lean"),
        "early_incumbent": Prior("An incumbent, for their side", 0, 0.02, column="incumbency"),
    },
    "shared": {
        "national_walk": size("The nation's walk", 0.03, "1"),
        "generic_walk": size("More, for the generic ballot", 0.03, "office == 'generic'"),
        "president_walk": size("More, for president", 0.04, "office == 'president'"),
        "ticket_walk": size(
            "More again, in trial heats", 0.04, "(office == 'president') & trial_heat"
        ),
    },
    "state": {"state_walk": size("A state's walk", 0.02, "state")},
    "own": {
        "race_walk": size("A race's walk", 0.06, "~is_national & ~is_elector"),
        "elector_walk": size("One state's, for president", 0.02, "is_elector"),
    },
    "widening": {"trial_heat": Prior("A trial heat", 0.2, 0.3, unit="log", column="trial_heat")},
}

# How a race's poll average misses its result, beyond the doubt in the average itself.
POLL_ERRORS = {
    "bias": {
        "generic_bias": Prior("The generic ballot", 0, 0.02, column="office == 'generic'"),
        "lean_bias": Prior(
            "Lean, in an even year", 0, 0.1, unit="ratio", column="lean * even_year"
        ),
        "incumbent_bias": Prior("An incumbent, for their side", 0, 0.02, column="incumbency"),
    },
    "shared": {
        "poll_cycle": size("All of a cycle's polls", 0.064, "1"),
        "poll_office": size("An office's polls", 0.02, "office"),
        "poll_lean": size("Slope on lean", 0.06, "lean", unit="ratio"),
        "poll_incumbency": size("Slope on incumbency", 0.015, "incumbency"),
        "poll_college": size("Slope on graduates, for one SD", 0.015, "college"),
        "poll_alike": size("Places that are alike", 0.02, "alike_*"),
        "poll_hispanic": size("Slope on Hispanic people, for one SD", 0.015, "hispanic"),
    },
    "state": {"poll_state": size("A state's polls", 0.04, "state")},
    "own": {
        "poll_house": size("One district's polls", 0.06, "office == 'house'"),
        "poll_senate": size("One Senate race's", 0.05, "office == 'senate'"),
        "poll_governor": size("One governor's race's", 0.06, "office == 'governor'"),
        "poll_president": size("One state's, for president", 0.025, "is_elector"),
        "poll_national": size("National polls", 0.015, "is_national"),
    },
    "widening": {
        "poll_undecided": Prior("Each 10% undecided", 0, 0.3, unit="log", column="undecided - 1"),
        "poll_safe": Prior("A safe race", 0, 0.3, unit="log", column="safety"),
    },
}
