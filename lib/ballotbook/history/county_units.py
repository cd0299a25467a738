"""The county units, whose borders are the same in every year."""

import pandas as pd

from ballotbook.reads import data_file
from ballotbook.sources.census import county_cvap

# Their returns come by district, town or ward, on lines that change, so each is kept whole.
WHOLE_STATES = {"02": "02000", "09": "09000", "11": "11001"}
WHOLE_NAMES = {"02000": "Alaska", "09000": "Connecticut"}
NAMING_VINTAGE = 2018


def unit_codes(codes: pd.Series, year: pd.Series | int = 0) -> pd.Series:
    """The unit of each county, town or city board. A town's code begins with its county's."""
    moves = pd.read_csv(data_file("corrections/county_codes.csv"), dtype=str).fillna("")
    found = codes.str[:5]
    for move in moves.itertuples():
        is_moved = (codes == move.code) | (codes.str[:5] == move.code)
        found = found.mask(is_moved & (not move.year or year == int(move.year)), move.unit)
    return found.str[:2].map(WHOLE_STATES).fillna(found)


def units() -> pd.DataFrame:
    """By FIPS code: each unit's `state` and `name`, and roughly its `cvap`."""
    rows = county_cvap().query("vintage == @NAMING_VINTAGE").sort_values("cvap")
    groups = rows.groupby(unit_codes(rows["fips"]))
    table = groups.agg({"state": "last", "name": "last", "cvap": "sum"})
    table["name"] = table["name"].str.rsplit(", ", n=1).str[0]
    table.loc[list(WHOLE_NAMES), "name"] = list(WHOLE_NAMES.values())
    return table.rename_axis("fips")


def name_keys(states: pd.Series, names: pd.Series) -> pd.Series:
    """One spelling for each county, whatever its case, spaces and punctuation."""
    return states + names.str.lower().str.replace(r"[^a-z]|(county|parish)$", "", regex=True)


def named_codes(states: pd.Series, names: pd.Series) -> pd.Series:
    known = units()
    by_name = dict(zip(name_keys(known["state"], known["name"]), known.index, strict=True))
    codes = name_keys(states, names).map(by_name)
    if codes.isna().any():
        raise ValueError(f"No county is named {sorted(set(names[codes.isna()]))}")
    return codes
