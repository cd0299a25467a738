"""The marks that the presidential model set out to meet."""

import pandas as pd

from ballotbook.evaluate.scores import losses, resampled_mean

# FiveThirtyEight's own backtest of its 2024 model.
EVE_BRIER, LAST_EVE_CYCLE = 0.033, 2020
# The places on which each peer is scored.
PEER_PLACES = {"FiveThirtyEight": "states and DC", "Mark Rieke": "all"}
COVERAGE = 0.8


def targets(races: pd.DataFrame, peers: pd.DataFrame) -> pd.DataFrame:
    """`ours`, the `mark` and whether it is `met`, from one model's backtest and the peers' scores.

    Coverage meets its mark if the 80% interval from resampling whole elections holds it.
    """
    loss = losses(races)
    on_eve = (races["horizon"] == "eve") & (races["cycle"] <= LAST_EVE_CYCLE)
    rows = {"eve": {"ours": loss.loc[on_eve, "brier"].mean(), "mark": EVE_BRIER}}
    october = peers[peers["horizon"] == "1 October"].set_index(["peer", "places"])
    for peer, places in PEER_PLACES.items():
        scores = october.loc[peer, places]
        rows[peer] = {"ours": scores["brier"], "mark": scores["peer_brier"]}
    for row in rows.values():
        row["met"] = row["ours"] <= row["mark"]
    inside, low, high = resampled_mean(loss["coverage80"], races["cycle"])
    rows["coverage"] = {
        "ours": inside, "mark": COVERAGE, "met": low <= COVERAGE <= high, "lo80": low, "hi80": high
    }  # fmt: skip
    return pd.DataFrame.from_dict(rows, orient="index")
