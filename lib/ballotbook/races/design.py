"""Every input and prior of the race model, each with its label and the column that it multiplies.

Columns are expressions in those of `features.race_features`. Effects are logits, positive towards
the Democratic side: 0.04 is a point of vote share, or two of lead.
"""

from ballotbook.stats.design import Design, Input, Prior, size

INPUTS = {
    "race_polls": Input("Polls of statewide races"),
    "district_polls": Input("Polls of House districts"),
    "records": Input("Candidates' and seats' records"),
    "ratings": Input("Expert ratings"),
    "approval": Input(
        "Presidential approval", fixed="the live cycle has no readings in the same measure"
    ),
    "specials": Input("Special elections"),
    "money": Input("Fundraising", fixed="the live cycle has no figures"),
    "turnout": Input("Turnout weighting", fixed="the book is built around it"),
}
# What the rule picks. A test holds it to the ledger.
PUBLISHED = Design(("race_polls", "district_polls", "records", "ratings", "turnout"))
# The fundamentals still read national polls, which is how they learn the national vote.
WITHOUT_POLLS = Design(("records", "turnout"))


def _part(label: str, centre: float, spread: float, column: str, input: str = "") -> Prior:
    """A term of which some fraction carries over to the race."""
    return Prior(label, centre, spread, unit="ratio", input=input, column=column)


# The national House vote before any poll is read, fitted apart for each kind of year.
NATIONAL = {
    "usual_vote": Prior("The usual lead", 0, 0.05, column="1"),
    "out_party": Prior("A midterm, for the party out of power", 0, 0.2, column="out_party"),
    "white_house": Prior(
        "A presidential year, for the party in power", 0, 0.03, column="white_house + out_party"
    ),
    "last_vote": _part("The last House vote", 0.3, 0.3, "last_vote"),
    "approval": Prior("Ten points of net approval", 0, 0.03, input="approval", column="approval"),
    "specials": _part("Special elections", 0, 0.5, "specials", "specials"),
}
# The popular vote for president.
PRESIDENTIAL = {
    "usual_popular_vote": Prior("The usual lead", 0, 0.05, column="1"),
    # Held under one, so that a single early poll of the generic ballot cannot swing the presidency.
    "president_follows": _part("The surprise in the House vote", 0.85, 0.2, "house_surprise"),
    "president_approval": Prior(
        "Ten points of net approval", 0, 0.03, input="approval", column="approval"
    ),
}
# An odd year's races, beyond the House vote that was expected for the next year.
ODD_YEAR = {
    "odd_out_party": Prior("The party out of power", 0, 0.05, column="-white_house"),
    "odd_follows": _part("The surprise in the next House vote", 0.5, 0.3, "house_surprise"),
}
# The SDs from which these regressions start. The House vote is steadier in a presidential year.
USUAL_SPREADS = {"midterm": 0.1, "presidential year": 0.06, "popular vote": 0.08, "odd year": 0.25}
NATIONAL_HALF_LIFE = 16


# A race's share less the national vote, by the step under which a race's page shows each term.
STEPS = {
    "Lean in this office": {
        "level": Prior("The office's level", 0, 0.05, column="1"),
        "lean": _part("Presidential lean", 0.9, 0.2, "lean"),
        "open_lean": _part("Lean again, in an open seat", 0, 0.1, "lean * open"),
        "older_lean": _part("The change back to the lean before", 0, 0.1, "older_lean"),
        "midterm_lean": _part("That again, in a midterm", 0, 0.2, "older_lean * midterm"),
        "president": Prior("A midterm, for the president's party", 0, 0.05, column="-out_party"),
        "college": Prior("Graduates, for one SD", 0, 0.03, column="college"),
        "hispanic": Prior("Hispanic people, for one SD", 0, 0.03, column="hispanic"),
    },
    "Incumbency": {
        "incumbency": Prior("An incumbent", 0.1, 0.15, column="incumbency"),
        "first_term": Prior("More in a first term", 0, 0.1, column="incumbency * first_term"),
        "appointed": Prior("More if appointed", 0, 0.1, column="incumbency * appointed"),
        "redrawn": Prior("More on wholly new lines", 0, 0.1, column="incumbency * redrawn"),
        "lopsided": _part("More with the size of the lean", 0, 0.1, "incumbency * abs(lean)"),
    },
    "Candidates": {
        "record": _part("The incumbent's record", 0.4, 0.2, "record", "records"),
        "other_records": _part("Other nominees' records", 0.1, 0.2, "other_records", "records"),
        "seat_record": _part("An open seat's record", 0.15, 0.2, "seat_record * open", "records"),
        "experience": Prior("A past winner", 0.05, 0.1, input="records", column="experience"),
        "independent": Prior("An independent", 0, 0.2, column="independent"),
        "home": Prior("A presidential nominee's home state", 0, 0.1, column="home"),
        "money": Prior("The log ratio of money raised", 0, 0.1, input="money", column="money"),
    },
}
FUNDAMENTALS = {name: prior for terms in STEPS.values() for name, prior in terms.items()}
# Years in which an old cycle's weight halves.
HALF_LIVES = {"house": 3, "senate": 6, "governor": 10, "president": 10}

# How the fundamentals miss, out of sample.
RACE_ERRORS = {
    "bias": {
        "polled_pull": _part("A polled district's expected lead", 0, 0.15, "polled * expected"),
        "polled_incumbent": Prior("Its incumbent", 0, 0.05, column="polled * incumbency"),
    },
    "shared": {
        "house_level": size("Every district", 0.015, "office == 'house'"),
        "senate_level": size("Every Senate race", 0.04, "office == 'senate'"),
        "governor_level": size("Every governor's race", 0.04, "office == 'governor'"),
        "region": size("A census division", 0.03, "region"),
        "alike": size("Places that are alike", 0.04, "alike_*"),
        "lean_slope": size("Slope on lean", 0.05, "lean", unit="ratio"),
        "older_slope": size("Slope on the older lean", 0.15, "older_lean", unit="ratio"),
        "record_slope": size("Slope on record", 0.1, "record", unit="ratio", input="records"),
        "incumbency_slope": size("Slope on incumbency", 0.03, "incumbency"),
        "college_slope": size("Slope on graduates, for one SD", 0.015, "college"),
        "black_slope": size("Slope on Black people, for one SD", 0.015, "black"),
        "hispanic_slope": size("Slope on Hispanic people, for one SD", 0.015, "hispanic"),
    },
    "state": {"state": size("A state", 0.04, "state")},
    "own": {
        "own_house": size("One district", 0.1, "office == 'house'"),
        "own_senate": size("One Senate race", 0.17, "office == 'senate'"),
        "own_governor": size("One governor's race", 0.25, "office == 'governor'"),
        "own_president": size("One state, for president", 0.04, "office == 'president'"),
    },
    "widening": {
        "open_seat": Prior("An open seat", 0, 0.3, unit="log", column="open"),
        "independent_runs": Prior("An independent", 0, 0.3, unit="log", column="abs(independent)"),
        "large_record": Prior(
            "A record", 0, 0.3, unit="log", input="records", column="abs(record)"
        ),
        "safe_seat": Prior("A safe race", 0, 0.3, unit="log", column="safety"),
        "first_round": Prior("An all-party round", 0, 0.3, unit="log", column="first_round"),
    },
}
# Errors are sized on this many cycles. The polls' misses do not fade, since each cycle gives only
# one case of the miss that they all share.
SIZED_ON = 6
RACE_ERRORS_HALF_LIFE, DRIFT_HALF_LIFE = 3, 16

RATINGS = {
    "rating_step": _part("SDs for an unexplained step of rating", 0.2, 0.2, "surprise", "ratings")
}
