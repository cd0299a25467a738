"""The terms of the fundamentals, read the same way for fitting and for forecasting."""

import pandas as pd

from ballotbook.models.design import Design

# Prior mean and SD of each effect, in logits (0.04 is a point of vote share).
DRIFTING = {
    "level": (0.0, 0.10),
    "lean": (0.9, 0.30),  # the place's lean mostly carries over
    "incumbency": (0.2, 0.20),  # 5 points, give or take 5
    "record": (0.3, 0.30),  # the part of a past over-performance that repeats
}
STEADY = {
    "national": (1.0, 0.20),
    "older_lean": (0.0, 0.30),
    "appointed_incumbent": (0.0, 0.15),
    "first_term_incumbent": (0.0, 0.10),
    "other_records": (0.0, 0.30),
    "independent": (0.0, 0.20),
    "president": (0.0, 0.10),
    "college": (0.0, 0.05),
    "money": (0.0, 0.10),
}
TERMS = DRIFTING | STEADY
# What widens a race's own error, on the log scale.
WIDENING = ("open_seat", "independent", "decades_back")
# Places alike in these miss alike.
LIKENESS = ("college", "black", "hispanic")
# The candidate that switches each term, where the names differ.
_SWITCHES = {"appointed_incumbent": "appointed", "first_term_incumbent": "first_term"}
# The national vote's terms, with the prior SD of each effect.
NATIONAL_TERMS = {"level": 0.05, "out_party": 0.2, "last_vote": 0.5, "specials": 0.5}
NATIONAL_TAILS = 5


def national_terms(history: pd.DataFrame, design: Design) -> pd.DataFrame:
    used = {term: history[term] * design.uses(term) for term in list(NATIONAL_TERMS)[1:]}
    return pd.DataFrame({"level": 1.0, **used}).astype(float)


def mean_terms(races: pd.DataFrame, design: Design) -> pd.DataFrame:
    """A column for every term, which is zero where the design leaves it out."""
    is_house = races["office"] == "house"
    record_used = is_house.map(
        {True: design.uses("house_record"), False: design.uses("statewide_record")}
    )
    table = races.assign(
        level=1.0,
        lean=races["lean"] + races["turnout_shift"] * design.uses("turnout_weighting"),
        record=races["record"] * record_used,
    )
    for term in set(TERMS) - {"level", "lean", "record", "national"}:
        table[term] = table[term] * design.uses(_SWITCHES.get(term, term))
    return table[list(TERMS)].astype(float)


def widening_terms(races: pd.DataFrame, design: Design, cycle: int) -> pd.DataFrame:
    table = {
        "open_seat": (races["incumbency"] == 0) & design.uses("open_seat_errors"),
        "independent": (races["dem_side"] == "I") | (races["rep_side"] == "I"),
        "decades_back": (cycle - races["cycle"]) / 10 * design.uses("changing_errors"),
    }
    return pd.DataFrame(table)[list(WIDENING)].astype(float)
