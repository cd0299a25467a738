"""The binomial model: as Kayla Manning published it, and then walked forward."""

from datetime import date
from functools import partial

import numpy as np
import pandas as pd

from ballotbook import SEED, SIMS
from ballotbook.calendar import PRESIDENTIAL_CYCLES, backtest_dates
from ballotbook.election.walk import walk_forward
from ballotbook.history.president_results import results
from ballotbook.history.view import View
from ballotbook.races.college import summarise_college
from ballotbook.rivals.binomial.inputs import binomial_history
from ballotbook.rivals.binomial.model import (
    DC_ELECTORS,
    leave_one_out,
    simulate_binomial,
    vote_chances,
)
from ballotbook.stats.scores import judge_draws
from ballotbook.store import Artifact, Tables

PUBLISHED_ON = date(2020, 11, 1)
PUBLISHED_SIMS = 100_000
# What she reported.
PUBLISHED_CALLS = {
    1992: 0.826, 1996: 0.958, 2000: 0.913, 2004: 0.953, 2008: 0.978, 2012: 0.950, 2016: 0.880
}  # fmt: skip
PUBLISHED_MISSES_2016 = ("FL", "MI", "NC", "OH", "PA", "WI")
PUBLISHED_FIGURES = {
    "called": 0.922, "popular_vote": 0.527, "electors": 273,
    "dem_control_prob": 0.628, "rep_control_prob": 0.351, "tie_prob": 0.021,
}  # fmt: skip
DATES = tuple(day for cycle in PRESIDENTIAL_CYCLES for day in backtest_dates(cycle))


def _inputs() -> Tables:
    tables = {str(day): binomial_history(View(day)) for day in (PUBLISHED_ON, *DATES)}
    return tables | {"results": results()}


def _build(inputs: Tables) -> Tables:
    table = inputs[str(PUBLISHED_ON)]
    history = table.dropna(subset="actual_share")
    left_out = history[["cycle", "state", "group", "actual_share"]].assign(
        dem_share=_two_party(leave_one_out(history))
    )
    races, _, college = _forecast(table, PUBLISHED_SIMS)
    colleges = [college.assign(reading="as_described")]
    for reading, changed in _other_readings(table).items():
        colleges.append(_forecast(changed, SIMS)[2].assign(reading=reading))
    return {
        **walk_forward(PRESIDENTIAL_CYCLES, lambda _: partial(_judge, inputs)),
        "left_out": left_out.reset_index(),
        "states_2020": races,
        "college_2020": pd.concat(colleges, ignore_index=True),
    }


def _judge(inputs: Tables, day: date) -> Tables:
    races, shares, _ = _forecast(inputs[str(day)], SIMS)
    actual = inputs["results"].set_index("race_id")["dem_share"]
    races = races.join(judge_draws(shares, actual).assign(actual_share=actual), on="race_id")
    won = (races["actual_share"] > 0.5).astype(int)
    return {"races": races.assign(model="binomial", office="president", dem_won=won)}


def _other_readings(table: pd.DataFrame) -> Tables:
    """What her description leaves open, and the growth term, each changed alone."""
    ahead = table["actual_share"].isna()
    still = {group: table[group].mask(ahead, 0.0) for group in ("black", "young", "old")}
    in_office = {"dem_incumbent": table["party"] == 1, "rep_incumbent": table["party"] == -1}
    return {
        "still_population": table.assign(**still),
        "party_incumbency": table.assign(**in_office).astype(dict.fromkeys(in_office, float)),
        "usual_growth": table.assign(
            growth=table["growth"].mask(ahead, table["growth"][~ahead].mean())
        ),
    }


def _forecast(table: pd.DataFrame, sims: int) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The summary of each state, its draws, and the summary of the Electoral College."""
    ahead = table[table["actual_share"].isna()]
    chances = vote_chances(table.drop(index=ahead.index), ahead)
    shares, national = simulate_binomial(ahead, chances, sims, np.random.default_rng(SEED))
    races = ahead[["state", "group", "electors"]].assign(
        dem_win_prob=(shares > 0.5).mean(),
        dem_share=shares.mean(),
        share_lo80=shares.quantile(0.1),
        share_hi80=shares.quantile(0.9),
        fitted_share=_two_party(chances),
        poll_share=ahead["dem_pct"] / (ahead["dem_pct"] + ahead["rep_pct"]),
    )
    electors, total = national["dem_electors"], ahead["electors"].sum() + DC_ELECTORS
    college = summarise_college(electors, national["popular_vote"], total) | {
        "dem_control_prob": (electors > total / 2).mean(),
        "rep_control_prob": (electors < total / 2).mean(),
        "dem_seats": electors.median(),
        "dem_seats_mean": electors.mean(),
    }
    return races.reset_index(), shares, pd.DataFrame([college])


def _two_party(chances: pd.DataFrame) -> pd.Series:
    return chances["dem"] / chances.sum(axis="columns")


BINOMIAL = Artifact("rivals/binomial", _inputs, _build)
ARTIFACTS = (BINOMIAL,)
