"""The Upshot's Senate files: Cook ratings and campaign finance reports, each with its date."""

import pandas as pd

from ballotbook.sources.download import fetch
from ballotbook.sources.r_files import LATIN_1, read_r
from ballotbook.store import cached, remembered

LAST_WHOLE_CYCLE = 2012  # the files stop in the spring of 2014


@cached
def read_cook_senate() -> pd.DataFrame:
    rows = _tables()["cookRatings"].dropna(subset="cook_rating")
    table = pd.DataFrame(
        {
            "office": "senate",
            "cycle": rows["election"].astype(int),
            "state": rows["state_clean"].astype(str),
            "seat": rows["class"].astype(str).str.len(),  # i, ii or iii
            "rater": "Cook Political Report",
            "step": 4.0 - rows["cook_rating"].astype(float),
            "known_on": _dates(rows["rating_date"]),
        }
    )
    return table[table["cycle"] <= LAST_WHOLE_CYCLE].reset_index(drop=True)


@cached
def read_senate_receipts() -> pd.DataFrame:
    """Each candidate's receipts up to 30 June of the election year."""
    rows = _tables()["fec"]
    rows = rows.drop_duplicates(
        ["cmte_id", "Coverage.Start.Date", "Coverage.End.Date"], keep="last"
    )
    table = pd.DataFrame(
        {
            "office": "senate",
            "cycle": rows["cycle"].astype(int),
            "id": rows["cand_id"].astype(str),
            "name": rows["cand_nm"].astype(str),
            "receipts": rows["TOTAL.RECEIPTS"].astype(float),
        }
    )
    midyear = pd.to_datetime(table["cycle"].astype(str) + "-06-30")
    usable = (_dates(rows["Coverage.End.Date"]) <= midyear) & table["id"].str.startswith("S")
    table = table[usable & (table["cycle"] <= LAST_WHOLE_CYCLE)]
    totals = table.groupby(["office", "cycle", "id"]).agg({"name": "first", "receipts": "sum"})
    return totals.reset_index().assign(state=lambda t: t["id"].str[2:4], district=0)


@remembered
def _tables() -> dict[str, pd.DataFrame]:
    return read_r(fetch("upshot_senate_fundamentals"), **LATIN_1)


def _dates(column: pd.Series) -> pd.Series:
    return pd.to_datetime(column.astype(str), errors="coerce")
