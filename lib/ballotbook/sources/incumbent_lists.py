"""Two published lists of who was the incumbent. Each has errors, so neither is used alone."""

import pandas as pd

from ballotbook.sources.download import fetch
from ballotbook.sources.president_returns import place_codes

APPOINTED = 3


def read_cage_incumbents() -> pd.DataFrame:
    """Candidates in American General Elections, 2006 to 2020. `sign` is +1 for a Democrat."""
    rows = pd.read_csv(fetch("cage_candidates"), encoding="utf-8-sig")
    office = rows["office"].map({"S": "senate", "G": "governor", "H": "house"})
    sitting = rows["inc"] > 0
    table = pd.DataFrame(
        {
            "office": office,
            "cycle": rows["year"],
            "state": rows["state"],
            "district": pd.to_numeric(rows["dist"].where(office == "house")).fillna(0).astype(int),
            # Some Senate classes are misstated, so a state's two races are told apart by type.
            "special": (rows["type"] == "S") & (office == "senate"),
            "sign": rows["party"].map({"D": 1, "R": -1}).fillna(0) * sitting,
            "appointed": rows["inc"] == APPOINTED,
        }
    )
    table = table[(rows["type"] == "G") | (office != "house")]
    keys = ["office", "cycle", "state", "district", "special"]
    return table.groupby(keys).agg({"sign": "sum", "appointed": "any"}).reset_index()


def read_tan_incumbents() -> pd.DataFrame:
    """Mac Tan's lists: the Senate from 1994 and the House from 2000."""
    house, senate = (
        pd.read_csv(fetch(id), keep_default_na=False, encoding="utf-8-sig")
        for id in ("house_incumbents", "senate_incumbents")
    )
    rows = pd.concat(
        [
            house.assign(office="house", seat=house["seat_number"]),
            senate.assign(office="senate", seat=senate["class"]),
        ],
        ignore_index=True,
    )
    sign = rows["incumbent_running"].map({"DEM": 1, "REP": -1}).fillna(0)
    table = rows.assign(cycle=rows["year"], state=place_codes(rows["state"]), sign=sign)
    keys = ["office", "cycle", "state", "seat"]
    return table[[*keys, "sign"]].drop_duplicates(keys)
