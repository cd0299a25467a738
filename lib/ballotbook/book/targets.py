"""The targets that were set before version 2 was built, each with its verdict."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from ballotbook.book.backtests import VERSION_1, beside_version_1, brier, error
from ballotbook.display import words
from ballotbook.rivals.peers import peer_comparisons
from ballotbook.rivals.presidency import PRESIDENCY
from ballotbook.stats.scores import score, score_by

# The races of each target, and the most that their Brier score and share error may be.
SCORES = {
    "1 October": ("horizon == '1 October'", 0.032, 0.0255),
    "Election eve": ("horizon == 'eve'", 0.027, 0.0235),
    "House, 1 October 2018": ("as_of == '2018-10-01' and office == 'house'", 0.035, 0.021),
}
PEERS = ("FiveThirtyEight Classic", "FiveThirtyEight Deluxe")
COVERAGE = (0.77, 0.85)
HOUSE_MISS = {"mean": ("mean", 7), "largest": ("max", 15)}
# FiveThirtyEight's backtest of its 2024 model [@fte2024].
PRESIDENT_EVE = ("horizon == 'eve' and cycle <= 2020", 0.033)
PRESIDENT_PEERS = [("FiveThirtyEight", "states and DC"), ("Mark Rieke", "all places")]

type Row = dict[str, object]
fine_brier, fine_error = partial(brier, digits=4), partial(error, digits=2)


def race_targets() -> pd.DataFrame:
    """Congress and governors, 2010 to 2024, with each figure written out."""
    pooled = peer_comparisons()["pooled"]
    return against_targets(beside_version_1("races"), beside_version_1("seats"), pooled)


def against_targets(races: pd.DataFrame, seats: pd.DataFrame, peers: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for label, (chosen, most_brier, most_error) in SCORES.items():
        scores = score_by(races.query(chosen), ["model"]).set_index("model")
        rows.append(_at_most(f"{label}: Brier", most_brier, scores["brier"], fine_brier))
        rows.append(_at_most(f"{label}: error", most_error, scores["share_mae"], fine_error))
    october = peers[peers["horizon"] == "1 October"].set_index("peer")
    rows += [_ahead_of(f"Brier, against {peer}", october.loc[peer]) for peer in PEERS]

    held = score_by(races, ["model", "office", "horizon"]).set_index("model")["coverage80"]
    spans = held.dropna().groupby("model").agg(lambda each: _span(each.min(), each.max()))
    is_met = held.loc[["final"]].between(*COVERAGE).all()
    rows.append(_row("In 80%, each office and date", _span(*COVERAGE), spans, is_met))

    house = seats.query("office == 'house' and horizon == 'eve'")
    misses = (house["dem_seats"] - house["actual_seats"]).abs().groupby(house["model"])
    for name, (summary, most) in HOUSE_MISS.items():
        label, write = f"House seats on the eve: {name} miss", partial(words.decimal, digits=1)
        rows.append(_at_most(label, most, misses.agg(summary), write))
    return pd.DataFrame(rows)


def president_targets() -> pd.DataFrame:
    chosen, most = PRESIDENT_EVE
    peers = PRESIDENCY.load()["peers"].query("horizon == '1 October'").set_index(["peer", "places"])
    rows = [
        _ahead_of(f"Brier on {words.day(row['as_of'])}, {places}, against {peer}", row)
        for (peer, places), row in peers.loc[PRESIDENT_PEERS].iterrows()
    ]
    eve = beside_version_1("races", president=True).query(chosen)
    scores = eve.groupby("model").apply(score)["brier"]
    rows.append(_at_most("Brier on the eve, 2000 to 2020", most, scores, fine_brier))
    return pd.DataFrame(rows)


def tally(targets: pd.DataFrame) -> str:
    return f"{(targets['Verdict'] == 'Met').sum()} of {len(targets)}"


def _span(low: float, high: float) -> str:
    return words.interval(low, high, words.percent)


def _at_most(label: str, most: float, by_model: pd.Series, write: Callable[[float], str]) -> Row:
    return _row(label, write(most), by_model.map(write), by_model["final"] <= most)


def _ahead_of(label: str, comparison: pd.Series) -> Row:
    ours = pd.Series({"final": comparison["brier"]})
    return _at_most(label, comparison["brier_peer"], ours, fine_brier)


def _row(label: str, target: str, by_model: pd.Series, is_met: bool | np.bool_) -> Row:
    return {
        "Measure": label,
        "Verdict": "Met" if is_met else "Missed",
        "Version 2": by_model["final"],
        "Target": target,
        "Version 1": by_model.get(VERSION_1),
    }
