"""Our forecast against a peer's, race by race."""

import pandas as pd

from ballotbook.evaluate.scores import losses, resampled_mean

COMPARISON = ["peer", "horizon", "as_of", "cycle", "office"]


def paired_losses(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """Both sides' losses on the straight two-party races that both forecast on the same day."""
    both = theirs.merge(
        ours[ours["clean"]], on=["race_id", "as_of"], suffixes=("_peer", ""), validate="many_to_one"
    )
    peer = both.assign(dem_win_prob=both["dem_win_prob_peer"], dem_share=both["dem_share_peer"])
    scores = ["brier", "share_mae"]
    table = both[[*COMPARISON, "state"]].join(losses(both)[scores])
    return table.join(losses(peer)[scores].add_suffix("_peer"))


def compare(paired: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """Mean losses, and ours less theirs with an 80% interval.

    A comparison holds too few cycles to resample them, so it resamples states within cycles. That
    leaves out the luck of the year, and so the intervals are, if anything, too narrow.
    """

    def summary(rows: pd.DataFrame) -> pd.Series:
        row = {"races": len(rows)}
        for score in ("brier", "share_mae"):
            gap = rows[score] - rows[f"{score}_peer"]
            if gap.notna().any():
                row |= rows.loc[gap.notna(), [score, f"{score}_peer"]].mean().to_dict()
                row |= resampled_mean(gap, rows["unit"]).add_prefix(f"{score}_gap_").to_dict()
        return pd.Series(row)

    groups = paired.assign(unit=paired["state"] + paired["cycle"].astype(str)).groupby(by)
    rows = {key: summary(group) for key, group in groups}
    return pd.DataFrame(rows).T.rename_axis(by).reset_index().astype({"races": int})
