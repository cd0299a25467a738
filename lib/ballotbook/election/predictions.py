"""A forecast set beside what happened."""

import numpy as np
import pandas as pd
from scipy.special import expit

from ballotbook.calendar import BACKTEST_CYCLES
from ballotbook.history import president_results
from ballotbook.history.races import results
from ballotbook.races.cycle import Cycle
from ballotbook.races.result import Forecast
from ballotbook.stats.scores import judge_draws, seat_log_score

FORECASTS = ["office", "state", "dem_win_prob", "dem_share", "share_lo80", "share_hi80"]


def outcomes(year: int) -> pd.DataFrame:
    """A finished cycle's results by race id, for scoring only. Before 2010, the president's."""
    places = president_results.results()
    won = places["dem_share"] > 0.5
    places = places.assign(dem_won=won, winner_caucus=np.where(won, "D", "R"), clean=True)
    table = pd.concat([places, results()] if year >= BACKTEST_CYCLES[0] else [places])
    table = table[table["cycle"] == year].set_index("race_id")
    return table[["dem_share", "dem_won", "winner_caucus", "clean"]]


def judged(forecast: Forecast, actual: pd.DataFrame, model: str) -> dict[str, pd.DataFrame]:
    tables = {
        "races": race_predictions(forecast, actual).reset_index(),
        "seats": seat_predictions(forecast, actual),
    }
    return {name: table.assign(model=model) for name, table in tables.items()}


def race_predictions(forecast: Forecast, actual: pd.DataFrame) -> pd.DataFrame:
    """A row for each contested race with a result."""
    races = forecast.races.set_index("race_id")
    table = _with_outcomes(races.loc[races["contested"], [*FORECASTS, "poll_weight"]], actual)
    return table.join(judge_draws(forecast.shares, table["actual_share"]))


def baseline_predictions(cycle: Cycle, actual: pd.DataFrame) -> pd.DataFrame:
    """The last presidential result, as it was and swung to the forecast national vote.

    Both call every race with certainty.
    """
    races = cycle.contested
    shares = {
        "presidential_lean": races["presidential_share"],
        "uniform_swing": expit(races["lean"] + cycle.belief.mean[cycle.national_id]),
    }
    tables = (
        races[["office", "state"]].assign(
            model=name, dem_share=share, dem_win_prob=(share > 0.5) * 1.0
        )
        for name, share in shares.items()
    )
    return pd.concat(_with_outcomes(table, actual) for table in tables).reset_index()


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


def _with_outcomes(table: pd.DataFrame, actual: pd.DataFrame) -> pd.DataFrame:
    known = actual[["dem_share", "dem_won", "clean"]].rename(columns={"dem_share": "actual_share"})
    table = table.join(known.dropna(subset="actual_share"), how="inner")
    return table.astype({"dem_won": int, "clean": bool}).rename_axis("race_id")
