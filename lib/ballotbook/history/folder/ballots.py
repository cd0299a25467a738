"""A cycle's own `ballots.csv`, filled out to every county unit."""

from pathlib import Path

import numpy as np
import pandas as pd

from ballotbook.history.ballot_table import read_ballots
from ballotbook.history.county_units import units
from ballotbook.history.cross_check import reconcile


def folder_ballots(path: Path, before: pd.Series) -> pd.DataFrame:
    """`before` is each unit's ballots at the last election of the same kind.

    A missing county keeps the share of its state that it had then, and a missing state changes
    as the others have. Both are marked as imputed, as is any count that is provisional.
    """
    counties = units().assign(level="county", before=before)
    states = counties["state"]
    sums = counties.groupby("state")[["cvap", "before"]].sum()
    sums.loc["US"] = sums.sum()
    places = pd.concat([counties, sums.assign(level="state")]).rename_axis("place")
    # These populations are some years old, and a county may have grown by half since.
    citizens = 1.5 * places["cvap"]
    places = places.assign(cvap=citizens, turnout=places["before"] / citizens)
    rows, file = read_ballots(path, places.reset_index())
    file.log_remarks()
    rows = rows[rows["unfit"] == ""].dropna(subset="ballots").set_index("place")
    counts = rows["ballots"].astype(float).reindex(places.index)

    def one_state(state: str, fips: pd.Index) -> pd.DataFrame:
        own, total = counts[fips].to_frame("folder"), counts[state]
        if np.isnan(total) and len(fips) == 1:
            total = own["folder"].item()
        table = reconcile(own, before[fips], total)
        is_silent = np.isnan(total) and own["folder"].isna().all()
        return table.assign(ballots=np.nan, status="imputed") if is_silent else table

    table = pd.concat(one_state(*group) for group in states.groupby(states).groups.items())
    known = table["ballots"].dropna()
    change = known.sum() / before[known.index].sum() if len(known) else counts["US"] / before.sum()
    unfinished = rows.index[rows["provisional"]]
    table = table.assign(ballots=table["ballots"].fillna(before * change), state=states)
    table.loc[table.index.isin(unfinished) | table["state"].isin(unfinished), "status"] = "imputed"
    return table.dropna(subset="ballots").rename_axis("fips").reset_index()
