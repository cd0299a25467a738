"""Two published lists of who was the incumbent. Each has errors, so neither is used alone."""

import pandas as pd

from ballotbook.sources.download import fetch
from ballotbook.sources.president_returns import place_codes
from ballotbook.sources.race_returns import PLACE, SEAT

APPOINTED = 3


def read_cage_incumbents() -> pd.DataFrame:
    """Candidates in American General Elections, 2006 to 2020. `sign` is +1 for a Democrat."""
    rows = pd.read_csv(fetch("cage_candidates"))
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
    return table.groupby([*PLACE, "special"]).agg({"sign": "sum", "appointed": "any"}).reset_index()


def read_tan_incumbents() -> pd.DataFrame:
    """Mac Tan's lists: the Senate from 1994 and the House from 2000."""
    house = pd.read_csv(fetch("house_incumbents"), keep_default_na=False)
    senate = pd.read_csv(fetch("senate_incumbents"), keep_default_na=False)
    house = house.assign(office="house", seat=house["seat_number"])
    rows = pd.concat(
        [house, senate.assign(office="senate", seat=senate["class"])], ignore_index=True
    )
    sign = rows["incumbent_running"].map({"DEM": 1, "REP": -1}).fillna(0)
    table = rows.assign(cycle=rows["year"], state=place_codes(rows["state"]), sign=sign)
    return table[[*SEAT, "sign"]].drop_duplicates(SEAT)
