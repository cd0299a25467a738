"""The selection rule of chapters/_rule.qmd, for races and turnout alike.

*Losses* are a table with a row for each cycle and a column for each loss, summed over its cases.
"""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from ballotbook.stats.design import Design, Input

RESAMPLES = 4000


def relative_score(losses: pd.DataFrame, version_1: pd.DataFrame) -> float:
    """The mean, over the losses, of the ratio to version 1's in the same cycles."""
    return float((losses.sum() / version_1.loc[losses.index].sum()).mean())


def paired_gap(losses: pd.DataFrame, others: pd.DataFrame, version_1: pd.DataFrame) -> pd.Series:
    """The one's score less the other's, with an 80% interval from resampling whole cycles."""
    gaps = (losses - others.loc[losses.index]).to_numpy()
    scale = version_1.loc[losses.index, losses.columns].to_numpy()
    picks = np.random.default_rng(0).integers(len(gaps), size=(RESAMPLES, len(gaps)))
    resampled = (gaps[picks].sum(axis=1) / scale[picks].sum(axis=1)).mean(axis=1)
    low, high = np.quantile(resampled, [0.1, 0.9])
    return pd.Series(
        {"gap": (gaps.sum(axis=0) / scale.sum(axis=0)).mean(), "lo80": low, "hi80": high}
    )


def select(
    inputs: Mapping[str, Input], walk: Callable[[Design], pd.DataFrame], version_1: pd.DataFrame
) -> pd.DataFrame:
    """Change each input in turn. `walk` refits a design and gives its losses.

    Returns a row for each input: the scores `before` and `after` the change, in the `cycles` where
    it made any difference, their `gap`, and whether the input is `kept`.
    """
    design = Design.start(inputs)
    standing, rows = walk(design), []
    for name, source in inputs.items():
        tried = walk(design.flipped(name))
        differs = ~np.isclose(tried, standing, rtol=1e-6).all(axis=1)
        moved = tried[differs] if differs.any() else tried
        gap = paired_gap(moved, standing, version_1)
        changes = not source.fixed and gap["hi80" if source.starts_in else "gap"] < 0
        scores = {
            "cycles": differs.sum(),
            "before": relative_score(standing.loc[moved.index], version_1),
            "after": relative_score(moved, version_1),
        }
        if changes:
            design, standing = design.flipped(name), tried
        verdict = {"kept": design.uses(name), "standing": relative_score(standing, version_1)}
        terms = {"input": name, "starts_in": source.starts_in, "fixed": source.fixed}
        rows.append({**terms, **scores, **gap, **verdict})
    return pd.DataFrame(rows)


def chosen(ledger: pd.DataFrame) -> Design:
    return Design(tuple(ledger.loc[ledger["kept"], "input"]))
