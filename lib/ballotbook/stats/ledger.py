"""The selection rule of chapters/_rule.qmd, for races, turnout and county votes alike.

*Losses* are a table with a row for each cycle and a column for each loss, summed over its cases.
A cycle that lacks a loss has a blank.
"""

import numpy as np
import pandas as pd

RESAMPLES = 4000


def paired_gap(tried: pd.DataFrame, standing: pd.DataFrame) -> pd.Series:
    """The mean, over the losses, of the one's ratio to the other, less one. Its 80% interval is
    from resampling whole cycles."""
    new, old = tried.fillna(0).to_numpy(), standing.reindex_like(tried).fillna(0).to_numpy()

    def gap(cycles: np.ndarray) -> np.ndarray:
        totals = np.ma.masked_equal(old[cycles].sum(axis=-2), 0)
        return (new[cycles].sum(axis=-2) / totals).mean(axis=-1) - 1

    picks = np.random.default_rng(0).integers(len(new), size=(RESAMPLES, len(new)))
    low, high = np.quantile(np.ma.compressed(gap(picks)), [0.1, 0.9])
    return pd.Series({"gap": float(gap(np.arange(len(new)))), "lo80": low, "hi80": high})


def input_gap(tried: pd.DataFrame, standing: pd.DataFrame) -> pd.Series:
    """The same, in the `cycles` where an input makes any difference."""
    differs = ~np.isclose(tried.fillna(0), standing.fillna(0), rtol=1e-6).all(axis=1)
    moved = tried[differs] if differs.any() else tried
    return pd.concat([pd.Series({"cycles": differs.sum()}), paired_gap(moved, standing)])


def is_taken(gap: pd.Series, adds: bool) -> bool:
    """Within the noise, the simpler model wins."""
    return bool(gap["hi80"] < 0 if adds else gap["lo80"] <= 0)
