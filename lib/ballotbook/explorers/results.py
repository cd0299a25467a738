"""A cycle's results, as far as its folder holds them."""

from typing import Any

import pandas as pd

from ballotbook.calendar import cycle_of, has_results
from ballotbook.history.ballot_table import read_ballots
from ballotbook.history.folder.results import DECIDED
from ballotbook.races.result import Forecast
from ballotbook.reads import data_file
from ballotbook.scorecard.card import compare_turnout, turnout_places
from ballotbook.uploads.results import read_results


def of_races(forecast: Forecast) -> dict[str, Any]:
    """The called ones' rows of `typed_results`. Until the cycle is over, only those that were
    known on the forecast's day."""
    year, races = cycle_of(forecast.as_of), forecast.races
    known = races if has_results(year) else races[races["status"] == DECIDED]
    if known.empty:
        return {}
    rows = read_results(data_file(f"{year}/results.csv"), races)
    rows = rows[rows["race_id"].isin(known["race_id"]) & (rows["winner_party"] != "")]
    rows = rows.assign(actual_share=rows["actual_share"].where(rows["unfit"] == ""))
    return {row.race_id: row for row in rows.itertuples()}


def of_places(forecast: Forecast) -> pd.DataFrame:
    """By county's code, state and `US`: `actual` turnout, `cvap` and whether `provisional`."""
    year, places = cycle_of(forecast.as_of), turnout_places(forecast.counties, forecast.states)
    path = data_file(f"{year}/ballots.csv")
    if not (has_results(year) and path.exists()):
        return pd.DataFrame(columns=["actual", "cvap", "provisional"], dtype=float)
    counted, _ = compare_turnout(places, read_ballots(path, places)[0])
    return counted.set_index("place")
