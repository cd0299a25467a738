"""The blind forecast of 2026 against its results, and the sums that say why it missed."""

from datetime import date
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from ballotbook.calendar import election_eve
from ballotbook.paths import RELEASES
from ballotbook.reads import data_file
from ballotbook.scorecard.card import PARTS
from ballotbook.scorecard.files import Scored, score_files
from ballotbook.stats.scores import resampled_mean

BLIND_YEAR = 2026
BLIND_RELEASE = RELEASES / "v1"
EVE = election_eve(BLIND_YEAR)


@cache  # Many chapters ask for it in one process, and none changes it.
def blind(day: date | None = None, rivals: bool = False) -> Scored:
    """Version 1, on the eve unless a day is given, against the results that the project holds."""
    against = data_file(f"{BLIND_YEAR}/peer_forecasts.csv") if rivals else None
    return score_files(BLIND_RELEASE / str(day or ""), against=against)


def released(name: str, day: date = EVE) -> pd.DataFrame:
    """A table of release v1, or one of those that are kept beside it."""
    path = Path(str(day), f"{name}.csv")
    home = BLIND_RELEASE if (BLIND_RELEASE / path).exists() else RELEASES / "v1-extras"
    return pd.read_csv(home / path, dtype={"fips": str})


def explained(races: pd.DataFrame) -> pd.DataFrame:
    """Scored races, with what their forecasts were made from and the likely `cause` of a miss."""
    fundamentals = released("fundamentals").rename(columns={"dem_share": "fundamentals"})
    for table in (
        released("races")[["race_id", "poll_weight"]],
        fundamentals[["race_id", "fundamentals"]],
        released("predictors"),
    ):
        races = races.merge(table, how="left", validate="one_to_one")
    return races.assign(cause=likely_cause(races))


def likely_cause(races: pd.DataFrame) -> pd.Series:
    """The part that did most to push the result the way that it went.

    A race's own part is laid to its polls or its fundamentals, whichever it leant on more.
    """
    pushes = races[PARTS].mul(np.sign(races["error"]), axis="index").dropna()
    own = np.where(races["poll_weight"] > 0.5, "Its polls", "Its fundamentals")
    largest = pushes.idxmax(axis="columns").reindex(races.index)
    shared = largest.map({"national_part": "The nation", "state_part": "Its state"})
    return shared.mask(largest == "race_part", own)


def knowing_the_nation(races: pd.DataFrame, draws: pd.DataFrame) -> pd.DataFrame:
    """The forecast of races with a share, once each draw has the true average race."""
    races = races.dropna(subset="actual_share")
    shares = draws[races["race_id"]].to_numpy(float)
    shares = shares + races["actual_share"].mean() - shares.mean(axis=1, keepdims=True)
    low, high = np.quantile(shares, [0.1, 0.9], axis=0)
    return races[["race_id", "office", "dem_won", "actual_share"]].assign(
        dem_win_prob=(shares > 0.5).mean(axis=0),
        dem_share=shares.mean(axis=0),
        share_lo80=low,
        share_hi80=high,
    )


def errors_by(places: pd.DataFrame, groups: dict[str, pd.Series]) -> pd.DataFrame:
    """The mean `error` under each `heading` and `label`, with an interval from whole states."""
    return pd.DataFrame(
        {"heading": heading, "label": label, **resampled_mean(rows["error"], rows["state"])}
        for heading, labels in groups.items()
        for label, rows in places.groupby(labels, observed=True)
    )


def turnout_shift(counties: pd.DataFrame) -> pd.Series:
    """By state and for the `US`: how far the last presidential `dem_share` moves when counties are
    weighted by their `actual` turnout, and not by the forecast `turnout`."""
    counties = pd.concat([counties, counties.assign(state="US")], ignore_index=True)

    def share(turnout: str) -> pd.Series:
        ballots, state = counties[turnout] * counties["cvap"], counties["state"]
        return (ballots * counties["dem_share"]).groupby(state).sum() / ballots.groupby(state).sum()

    return share("actual") - share("turnout")
