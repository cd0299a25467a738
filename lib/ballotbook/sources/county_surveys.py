"""County demographics from the censuses and the American Community Survey."""

import pandas as pd

from ballotbook.sources.download import fetch

# When each file's figures were out. The 2010 file may draw on surveys that ran to 2012.
PUBLISHED = {
    2000: "2002-08-31",
    2010: "2013-12-31",
    2018: "2019-12-31",
    2020: "2022-03-31",
    2023: "2024-12-31",
}


def read_county_survey(vintage: int) -> pd.DataFrame:
    """Counts of people, so that counties can be added up. The files' races are not comparable."""
    rows = _read(vintage)
    shares = {
        "college": rows["BachelorsP"] + rows["GradSclP"],
        "over_65": rows["Ovr65P"],
        "poverty": rows["PovP"],
    }
    table = pd.DataFrame(shares).mul(rows["TotPop"] / 100, axis="index")
    return table.assign(code=rows["code"], residents=rows["TotPop"]).dropna()


def read_land_area() -> pd.DataFrame:
    return _read(2018)[["code", "AreaSqMi"]].rename(columns={"AreaSqMi": "square_miles"})


def _read(vintage: int) -> pd.DataFrame:
    rows = pd.read_csv(fetch(f"oeps_county_{vintage}"), low_memory=False)
    return pd.concat([rows, rows["HEROP_ID"].str[-5:].rename("code")], axis="columns")
