"""Score a folder of forecast tables against a user's files."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from ballotbook.errors import BallotBookError
from ballotbook.evaluate.scorecard import (
    FORECASTS,
    TURNOUT,
    Scorecard,
    make_scorecard,
    turnout_places,
)
from ballotbook.history.user_results import read_ballots, read_results

NO_BALLOTS = pd.DataFrame(columns=["place", "ballots", "provisional"]).astype({"ballots": float})


def forecast_folder(folder: Path) -> Path:
    """The folder itself or, if it is a release, its latest forecast."""
    found = [*sorted(folder.glob("????-??-??/races.csv")), *folder.glob("races.csv")]
    if not found:
        raise BallotBookError(
            f"{folder} holds no forecast. Give a release, or a folder that "
            "`ballotbook forecast --out DIR` wrote."
        )
    return found[-1].parent


def score_files(
    forecast: Path,
    results: Path,
    ballots: Path | None,
    state_names: Mapping[str, str],
    provisional: bool = False,
) -> Scorecard:
    """`provisional` marks every result as provisional, whatever the files say."""
    folder = forecast_folder(forecast)
    races = _read(folder / "races.csv", [*FORECASTS, "third_candidate"])
    outcomes = read_results(results, races)
    places, counted = turnout_places(pd.DataFrame(), pd.DataFrame()), NO_BALLOTS
    if ballots:
        places = turnout_places(
            _read(folder / "counties.csv", ["fips", "state", "name", "cvap", *TURNOUT]),
            _read(folder / "states.csv", ["state", "cvap", *TURNOUT]),
        )
        counted = read_ballots(ballots, places.set_index("place")["cvap"], state_names)
    if provisional:
        outcomes, counted = outcomes.assign(provisional=True), counted.assign(provisional=True)
    card = make_scorecard(races, outcomes, places, counted)
    if card.by_race.empty:
        raise BallotBookError(f"No contested race in {results} has a winner_party to score.")
    return card


def _read(path: Path, columns: list[str]) -> pd.DataFrame:
    numbers = {"cvap", *TURNOUT, "dem_win_prob", "dem_share", "share_lo80", "share_hi80"}
    types = {column: float if column in numbers else str for column in columns}
    try:
        return pd.read_csv(path, usecols=columns, dtype=types)
    except (FileNotFoundError, ValueError) as error:
        raise BallotBookError(
            f"{path} is not as `ballotbook forecast` writes it for a midterm ({error})."
        ) from error
