"""From a forecast of ballots and shares to the votes in each race and county.

Nothing more is drawn. The forecast's own percentiles are widened by each place's error.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit, stdtrit

from ballotbook.calendar import cycle_of
from ballotbook.races.result import Forecast
from ballotbook.stats.regression import TAILS
from ballotbook.voters.contest import SAFE, Contest
from ballotbook.votes.design import PUBLISHED_VOTES
from ballotbook.votes.fits import votes_artifact
from ballotbook.votes.model import levelled, predict_counties, predict_races
from ballotbook.votes.terms import Places, county_rows, race_rows

COUNTY_COLUMNS = ["race_id", "fips", "votes", "dem_share", "share_lo80", "share_hi80", "tie_share"]


def with_votes(forecast: Forecast, ballot: pd.DataFrame) -> Forecast:
    """`ballot` is the cycle's races. Elections with no forecast of turnout get no votes, and nor
    does a race that has been decided."""
    if forecast.counties.empty:
        return replace(forecast, county_votes=pd.DataFrame(columns=COUNTY_COLUMNS))
    cycle = cycle_of(forecast.as_of)
    stored = votes_artifact(cycle).load()
    races = ballot.query("status != 'decided'")
    races = races.assign(
        year=races["election_date"].dt.year,
        independent=races["independent"] != 0,
    )
    totals = race_totals(races, stored, forecast.states, _two_sides_part(forecast))
    table = forecast.races.join(totals.astype("Int64"), on="race_id")
    counties = county_votes(races, stored, forecast.counties, table.set_index("race_id"))
    return replace(forecast, races=table, county_votes=counties)


def _two_sides_part(forecast: Forecast) -> pd.Series:
    """In three-way races, the part of the votes that the third candidate leaves. It is the
    Republican's share of all three, which is the last step but one, over their share of two."""
    three_way = forecast.races.query("third_candidate != ''")["race_id"]
    steps = forecast.steps[forecast.steps["race_id"].isin(three_way)].set_index("race_id")
    republican = (1 - steps["share"]).groupby("race_id")
    return republican.nth(-2) / republican.nth(-1)


def race_totals(
    races: pd.DataFrame, stored: Places, states: pd.DataFrame, left: pd.Series | None = None
) -> pd.DataFrame:
    """Each race's `votes`, their interval and its `win_number`, given the forecast's `states`.

    `left` is the part of the votes that a third candidate leaves, in the races that have one.
    """
    states = states.set_index("state")
    rows = predict_races(race_rows(races, stored, states["ballots"]), stored["race_fit"])
    rows["expected"] *= pd.Series(left, dtype=float).reindex(rows.index, fill_value=1)
    turnout = states.loc[rows["state"]].set_axis(rows.index)

    def percentile(chance: float, ballots_over_mean: pd.Series) -> pd.Series:
        # An odd year's error already holds the doubt about its turnout.
        shared = np.log(ballots_over_mean).mask(rows["odd_year"], 0)
        reach = np.hypot(shared, stdtrit(TAILS, chance) * rows["scale"])
        votes = rows["expected"] * np.exp(reach if chance > 0.5 else -reach)
        # However doubtful a race is, it cannot have more votes than its state has ballots.
        return np.minimum(votes, turnout["ballots"] * ballots_over_mean).round().astype(int)

    high = percentile(SAFE, turnout["ballots_p95"] / turnout["ballots"])
    columns = {
        "votes": rows["expected"].round().astype(int),
        "votes_lo80": percentile(0.1, turnout["turnout_lo80"] / turnout["turnout"]),
        "votes_hi80": percentile(0.9, turnout["turnout_hi80"] / turnout["turnout"]),
        "win_number": Contest().win_number(high),
    }
    return pd.DataFrame(columns)


def county_votes(
    races: pd.DataFrame, stored: Places, counties: pd.DataFrame, forecast: pd.DataFrame
) -> pd.DataFrame:
    """`forecast` has each race's `votes`, `dem_share` and its interval, by race id."""
    rows = county_rows(races, stored, counties.set_index("fips")["ballots"])
    race = forecast.loc[rows["race_id"]].set_axis(rows.index)
    # Rounding the running total makes whole votes that add up to the race's.
    running = (rows["part"] * race["votes"].astype(int)).groupby(rows["race_id"]).cumsum().round()
    votes = running - running.groupby(rows["race_id"]).shift(fill_value=0)
    rows = rows.assign(votes=votes.astype(int), part=votes / race["votes"].astype(int))
    rows = predict_counties(rows, stored["county_fit"], PUBLISHED_VOTES)

    middle, low, high = (levelled(rows, race[c]) for c in ("dem_share", "share_lo80", "share_hi80"))
    own = stdtrit(TAILS, 0.9) * rows["scale"]
    even = pd.Series(0.5, rows.index).where(race["dem_share"].notna())
    return rows.assign(
        dem_share=expit(middle),
        share_lo80=expit(middle - np.hypot(middle - low, own)),
        share_hi80=expit(middle + np.hypot(high - middle, own)),
        tie_share=expit(levelled(rows, even)),
    )[COUNTY_COLUMNS]
