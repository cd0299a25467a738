"""Polls that a file credits to the wrong parties, found by comparing it with other files."""

import pandas as pd

from ballotbook.paths import DATA


def is_swapped(source: str, year: pd.Series, state: pd.Series | str = "US") -> pd.Series:
    swaps = pd.read_csv(DATA / "corrections" / "swapped_parties.csv")
    listed = swaps.loc[swaps["source"] == source].pipe(lambda s: s["year"].astype(str) + s["state"])
    return (year.astype(str) + state).isin(listed)


def mended(dem: pd.Series, rep: pd.Series, swapped: pd.Series) -> tuple[pd.Series, pd.Series]:
    return dem.mask(swapped, rep), rep.mask(swapped, dem)
