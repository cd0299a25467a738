"""The presidency as the command offers it: alone, or with the other offices."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtri

from ballotbook.calendar import (
    BACKTEST_CYCLES,
    LAST_SOURCED_CYCLE,
    PRESIDENTIAL_CYCLES,
    cycle_of,
    described_cycles,
    election_eve,
)
from ballotbook.errors import BallotBookError
from ballotbook.history.president_context import electorates
from ballotbook.history.president_results import nominees_settled
from ballotbook.history.view import View
from ballotbook.races.result import OFFICES, Forecast
from ballotbook.settings import cycle_setting

COLLEGE_COLUMNS = ["place", "electors", "tipping_prob"]


def offices_asked(office: str, as_of: date) -> list[str]:
    """`all` is every office in a cycle's folder, and in a past cycle all but the presidency."""
    cycle = cycle_of(as_of)
    offices = cycle_setting(cycle, "offices") if cycle in described_cycles() else list(OFFICES)
    if office == "all":
        if cycle in PRESIDENTIAL_CYCLES and cycle < BACKTEST_CYCLES[0]:
            raise BallotBookError(f"Of {cycle}, only --office president can be replayed.")
        return offices
    if cycle not in PRESIDENTIAL_CYCLES and "president" not in offices:
        first, last = PRESIDENTIAL_CYCLES[0], PRESIDENTIAL_CYCLES[-1]
        raise BallotBookError(
            f"There is no presidential forecast as of {as_of}. The elections of {first} to "
            f"{last} can be replayed: try --as-of {election_eve(last)}."
        )
    if cycle <= LAST_SOURCED_CYCLE and not nominees_settled(cycle) <= as_of <= election_eve(cycle):
        raise BallotBookError(
            f"The {cycle} presidential election can be replayed from {nominees_settled(cycle)}, "
            f"when its nominees are taken as settled, to election eve, {election_eve(cycle)}. "
            f"{as_of} is outside those dates."
        )
    return ["president"]


def only(forecast: Forecast, offices: list[str]) -> Forecast:
    """The same draws, cut down to some offices."""
    races = forecast.races[forecast.races["office"].isin(offices)].reset_index(drop=True)
    if len(races) == len(forecast.races):
        return forecast
    chambers = forecast.chambers[forecast.chambers["office"].isin(offices)]
    unused = ["holder_runs"] if "president" in offices else COLLEGE_COLUMNS
    kept = forecast.shares.columns.intersection(races["race_id"], sort=False)
    return replace(
        forecast,
        races=races.drop(columns=unused, errors="ignore"),
        chambers=chambers.dropna(axis="columns", how="all").reset_index(drop=True),
        states=state_turnout(View(forecast.as_of)) if forecast.states.empty else forecast.states,
        county_votes=forecast.county_votes[forecast.county_votes["race_id"].isin(races["race_id"])],
        shares=forecast.shares[kept],
        winners=forecast.winners[kept],
        steps=forecast.steps[forecast.steps["race_id"].isin(kept)],
    )


def state_turnout(view: View) -> pd.DataFrame:
    """With no county forecast, a state votes at its last rate, give or take past changes."""
    counts = view(electorates).pivot(index="cycle", columns="state", values=["citizens", "votes"])
    people, votes = (counts[c].assign(US=counts[c].sum(axis=1)) for c in ("citizens", "votes"))
    rates = logit(votes / people)
    reach = ndtri(0.9) * np.sqrt((rates.diff() ** 2).mean())
    cvap, last = people.iloc[-1] ** 2 / people.iloc[-2], rates.iloc[-1]
    columns = {
        "cvap": cvap.round().astype(int),
        "ballots": (cvap * expit(last)).round().astype(int),
        "turnout": expit(last),
        "turnout_lo80": expit(last - reach),
        "turnout_hi80": expit(last + reach),
    }
    return pd.DataFrame(columns).rename_axis("state").reset_index()
