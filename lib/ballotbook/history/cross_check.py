"""Choose among several counts of one state's counties, and fit them to the state's total."""

import numpy as np
import pandas as pd

# Gaps are logs of ratios, once every source has been put on one scale.
AGREEMENT = 0.05
PLAUSIBLE = 0.4
LARGEST_SCALING = 0.12
# In a dispute, how much nearer to expectation a count must be to win: a certified vote is
# trusted over an official's answer to a survey, and the first choice over the rest.
SURVEY_HANDICAP, RESERVE_HANDICAP = 0.15, 0.03
STATUSES = ("confirmed", "counted", "replaced", "stretched", "imputed")
ESTIMATED = STATUSES[2:]


def reconcile(counts: pd.DataFrame, before: pd.Series, total: float) -> pd.DataFrame:
    """Each county's `ballots`, their `source` and their `status`.

    `counts` has a column for each source, the first choice first. `before` is the last
    presidential vote, which says roughly what share of its state a county casts. A count is

    - confirmed, if it is the first choice and another source agrees;
    - counted, if it is the first choice and is plausible, though nothing confirms it;
    - replaced, if another source had to be used;
    - stretched, if the source as a whole is far from the state's total;
    - imputed from `before`, if no source will do.

    A `total` that is not a number leaves the counts on their own scale.
    """
    if len(counts) == 1:
        whole = {"ballots": total, "source": "state_total", "status": "counted"}
        return pd.DataFrame(whole, index=counts.index)
    counts = counts.dropna(axis="columns", how="all")
    if counts.empty:
        table = pd.DataFrame({"ballots": before, "source": "", "status": "imputed"})
    else:
        table = _chosen(np.log(counts), np.log(before))
    table = table.dropna(subset="ballots")
    scaling = 1.0 if np.isnan(total) else total / table["ballots"].sum()
    if abs(np.log(scaling)) > LARGEST_SCALING:
        table["status"] = table["status"].where(table["status"] == "imputed", "stretched")
    return table.assign(ballots=table["ballots"] * scaling)


def _chosen(logs: pd.DataFrame, before: pd.Series) -> pd.DataFrame:
    first = logs.iloc[:, 0]
    values = (logs - logs.sub(first, axis="index").median()).to_numpy()
    expected = (before + (first - before).median()).to_numpy()
    agreed = (np.abs(values[:, :, None] - values[:, None, :]) < AGREEMENT).sum(axis=2) > 1
    surprise = np.where(np.isnan(values), np.inf, np.nan_to_num(np.abs(values - expected[:, None])))
    handicap = SURVEY_HANDICAP * (logs.columns == "survey")
    handicap = handicap + RESERVE_HANDICAP * (logs.columns != first.name)
    doubt = np.where(surprise < PLAUSIBLE, surprise + handicap, np.inf)
    pick = np.where(agreed.any(axis=1), agreed.argmax(axis=1), doubt.argmin(axis=1))
    unusable = ~agreed.any(axis=1) & np.isinf(doubt).all(axis=1)
    status = [unusable, pick > 0, agreed[:, 0]], ["imputed", "replaced", "confirmed"]
    return pd.DataFrame(
        {
            "ballots": np.exp(np.where(unusable, expected, values[np.arange(len(pick)), pick])),
            "source": np.where(unusable, "", logs.columns[pick]),
            "status": np.select(*status, "counted"),
        },
        index=logs.index,
    )
