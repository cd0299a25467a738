"""A forecast set beside what happened."""

import numpy as np
import pandas as pd

from ballotbook.calendar import BACKTEST_CYCLES, PRESIDENTIAL_CYCLES
from ballotbook.history import president_results
from ballotbook.history.national import national_vote
from ballotbook.history.races import results
from ballotbook.races.result import Forecast
from ballotbook.stats.scores import judge_draws, seat_log_score

FORECASTS = ["office", "state", "dem_win_prob", "dem_share", "share_lo80", "share_hi80"]
# Each national vote's office, and its name among a forecast's draws.
VOTES = {"house": "house_vote", "president": "popular_vote"}


def outcomes(year: int) -> pd.DataFrame:
    """A finished cycle's results by race id, for scoring only, with the national votes as
    `house_vote` and `popular_vote`. Congress and governors are scored from 2010."""
    places = president_results.results().query("cycle == @year")
    won = places["dem_share"] > 0.5
    places = places.assign(dem_won=won, winner_caucus=np.where(won, "D", "R"), clean=True)
    house = national_vote().query("cycle == @year").rename(columns={"imputed_share": "dem_share"})
    parts = [
        house.assign(race_id="house_vote"),
        places.query("place == 'US'").assign(race_id="popular_vote"),
    ]
    if year >= PRESIDENTIAL_CYCLES[0]:
        parts.append(places.query("place != 'US'"))
    if year >= BACKTEST_CYCLES[0]:
        parts.append(results().query("@year - 1 <= cycle <= @year"))
    table = pd.concat(parts).set_index("race_id")
    flags = table[["dem_won", "clean"]].eq(True)
    return table[["dem_share", "winner_caucus"]].join(flags)


def judged(forecast: Forecast, actual: pd.DataFrame, model: str) -> dict[str, pd.DataFrame]:
    tables = {
        "races": race_predictions(forecast, actual).reset_index(),
        "national": national_predictions(forecast, actual),
    }
    return {name: table.assign(model=model) for name, table in tables.items()}


def race_predictions(forecast: Forecast, actual: pd.DataFrame) -> pd.DataFrame:
    """A row for each contested race with a result."""
    races = forecast.races.set_index("race_id")
    table = with_outcomes(races.loc[races["contested"], [*FORECASTS, "poll_weight"]], actual)
    return table.join(judge_draws(forecast.shares, table["actual_share"]))


def national_predictions(forecast: Forecast, actual: pd.DataFrame) -> pd.DataFrame:
    draws = forecast.national.filter(VOTES.values()).astype(float)
    table = draws.quantile([0.5, 0.1, 0.9]).set_axis(["share", "lo80", "hi80"]).T
    table = table.assign(actual=actual["dem_share"]).join(judge_draws(draws, actual["dem_share"]))
    return table.rename({vote: office for office, vote in VOTES.items()}).reset_index(
        names="office"
    )


def seat_predictions(forecast: Forecast, actual: pd.DataFrame) -> pd.DataFrame:
    """Each office's row of `chambers`, with the seats or electors that Democrats really held.

    A race with no result counts for its favourite.
    """
    races = forecast.races.set_index("race_id").query("contested")
    races = races.reindex(columns=["office", "electors", "dem_win_prob", "dem_side"])
    caucus = actual["winner_caucus"].reindex(races.index)
    favoured = (races["dem_win_prob"] > 0.5) & (races["dem_side"] == "D")
    won = (caucus == "D").where(caucus.notna(), favoured) * races["electors"].fillna(1)
    table = forecast.chambers.set_index("office")
    table = table[table.index.isin(races["office"][caucus.notna()])]
    held = won.groupby(races["office"]).sum() + forecast.chamber_rules["dem"]
    held = held[table.index].astype(int)
    scores = [seat_log_score(forecast.seats[o, "dem"].to_numpy(), n) for o, n in held.items()]
    return table.assign(actual_seats=held, seat_log_score=scores).reset_index()


def with_outcomes(table: pd.DataFrame, actual: pd.DataFrame) -> pd.DataFrame:
    known = actual[["dem_share", "dem_won", "clean"]].rename(columns={"dem_share": "actual_share"})
    table = table.join(known.dropna(subset="actual_share"), how="inner")
    return table.astype({"dem_won": int, "clean": bool}).rename_axis("race_id")
