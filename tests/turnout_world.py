"""An invented country, whose turnout follows the published model with known parameters."""

import numpy as np
import pandas as pd
from scipy.special import expit

from ballotbook.turnout.design import BALLOT, HISTORY, SLOPES, TRAITS
from ballotbook.turnout.simulate import TurnoutPrior

TRUTH = dict.fromkeys(TRAITS, 0.0) | {
    "midterm_drop": 0.7, "national_error": 0.07,
    "gap": 0.4, "two_ago": 0.8, "four_ago": 0.1, "usual": -0.08, "college": 0.03, "lean": -0.04,
    "contest": 0.12, "closeness": 0.22, "mobilisation": 0.9,
    "history_drift": 0.06, "usual_drift": 0.02, "trait_drift": 0.012,
    "state_error": 0.06, "county_error": 0.05, "small_county_error": 0.2,
}  # fmt: skip


def first_pass(office="senate", **means):
    table = {"state": list(means), "office": office, "mean": list(means.values()), "sd": 0.0}
    return pd.DataFrame(table)


def make_prior(sizes=None, seed=0, cycle=2026, party_change=-1, **changed):
    """`sizes` are the states' numbers of counties. Every state has had the same history."""
    sizes, rng = sizes or {"AK": 1, "OH": 30, "TX": 60}, np.random.default_rng(seed)
    state = np.repeat(list(sizes), list(sizes.values()))
    cvap = np.exp(rng.normal(9.5, 1.2, len(state))).round()
    past = {"last_midterm_turnout": 0.45, "last_turnout": 0.45}
    terms = {term: rng.normal(0, 0.2 if term in HISTORY else 1, len(state)) for term in SLOPES}
    counties = pd.DataFrame(terms).assign(
        fips=[f"{number:05}" for number in range(len(state))], state=state, name="County",
        cvap=cvap, presidential_ballots=cvap, dem_share=expit(terms["lean"] / 2), **past,
    )  # fmt: skip
    zeros = [*SLOPES, *(f"{race}_{term}" for race in BALLOT for term in HISTORY)]
    states = counties.groupby("state", as_index=False)[["cvap"]].sum()
    nation = {
        "cycle": cycle, "party_change": party_change, "usual": -0.35, "offset": 0.02, "gap": 0.7,
        "recent": 0.15, "drops": -0.6,
    }  # fmt: skip
    return TurnoutPrior(
        counties=counties,
        states=states.assign(**dict.fromkeys(zeros, 0.0), **past),
        nation=pd.DataFrame([nation | past]),
        draws=pd.DataFrame([TRUTH | changed]),
    )
