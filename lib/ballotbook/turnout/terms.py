"""The arithmetic that the fits and the simulation share. It takes arrays or tensors alike."""

from typing import Any

import numpy as np
import pandas as pd

from ballotbook.calendar import is_midterm
from ballotbook.turnout.design import BALLOT, HISTORY, MEMORY, ROUT, SLOPES


def history_terms(past: pd.DataFrame, cycle: int) -> pd.DataFrame:
    """From a row for each place and a column for each year, of which any may be missing.

    `usual` is a fading mean of elections of the cycle's kind, and `gap` is how far that of the
    other kind lies above it. A surprise is one election less the usual of its kind.
    """

    def usual(latest: int) -> pd.Series:
        years = past.reindex(columns=range(latest, past.columns.min() - 1, -4))
        weights = MEMORY ** np.arange(years.shape[1])
        return (years.fillna(0) @ weights) / (years.notna() @ weights)

    now, two_ago, four_ago = (past.reindex(columns=[cycle - n]).iloc[:, 0] for n in (0, 2, 4))
    same, other = usual(cycle - 4), usual(cycle - 2)
    return pd.DataFrame(
        {
            "usual": same,
            "gap": other - same,
            "two_ago": (two_ago - other).fillna(0),
            "four_ago": (four_ago - same).fillna(0),
            "surprise": now - same,
        }
    )


def national_terms(past: pd.Series, cycle: int) -> dict[str, float]:
    """From the nation's logits by year: a fading mean of `recent` elections of both kinds, and how
    many midterm drops the cycle lies above that mean, which itself holds part of one."""
    earlier = past[past.index < cycle]
    weights = MEMORY ** ((cycle - earlier.index.to_numpy()) / 4)
    midterms = np.average(earlier.index.map(is_midterm), weights=weights)
    return {"recent": np.average(earlier, weights=weights), "drops": midterms - is_midterm(cycle)}


def national_mean(recent: Any, drops: Any, midterm_drop: Any) -> Any:
    return recent + drops * midterm_drop


def slope_means(effects: Any, mobilisation: Any, closed: Any, party_change: Any) -> Any:
    """A cycle's expected SLOPES, along the last axis.

    The part of its gap that a place closes follows the part that the nation has `closed`. Lean
    counts only when the White House has changed hands, and points to the party that took it.
    """
    is_gap, is_lean = (np.equal(SLOPES, name).astype(float) for name in ("gap", "lean"))
    signs = 1 + is_lean * (party_change[..., None] - 1)
    return effects * signs + is_gap * (mobilisation * closed)[..., None]


def county_variance(error: Any, small_county_error: Any, citizens: Any) -> Any:
    return error**2 + small_county_error**2 * 1000 / citizens


def closeness(logit_share: Any) -> Any:
    """One for a tie, falling to nought for a rout."""
    return np.maximum(1 - np.abs(np.tanh(logit_share / 2)) / ROUT, 0)


def carried_ballot(states: pd.DataFrame, slopes: np.ndarray) -> np.ndarray:
    """How much of past years' races these slopes carry forward, along with past turnout.

    `slopes` has a row for each draw. The result is by BALLOT term, state and draw.
    """
    carried = (
        states[[f"{race}_usual"]].to_numpy()
        + states[[f"{race}_{term}" for term in HISTORY]].to_numpy() @ slopes[:, : len(HISTORY)].T
        for race in BALLOT
    )
    return np.stack(list(carried))
