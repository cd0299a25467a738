"""Published forecasts on the days of our backtests. They are compared with, and never an input."""

import pandas as pd

from ballotbook.calendar import election_eve
from ballotbook.history.races import races
from ballotbook.sources.peer_forecasts import read_peer_races
from ballotbook.sources.race_returns import SEAT


def peer_races() -> pd.DataFrame:
    """Each peer's forecast nearest to 1 October, and its forecast on election eve if it has one."""
    table = read_peer_races()
    table["cycle"] = table["as_of"].dt.year
    apart = (table["as_of"] - pd.to_datetime(table["cycle"].astype(str) + "-10-01")).abs()
    nearest = apart == apart.groupby([table[c] for c in ("peer", "office", "cycle")]).transform(
        "min"
    )
    eve = table["as_of"] == pd.to_datetime(table["cycle"].map(election_eve))
    table = table[nearest | eve].assign(horizon=eve.map({True: "eve", False: "1 October"}))
    table = table.merge(races()[[*SEAT, "race_id"]].dropna(), validate="many_to_one")
    columns = ["peer", "as_of", "race_id", "horizon", "dem_win_prob", "dem_share"]
    return table[columns].sort_values(columns[:3], ignore_index=True)
