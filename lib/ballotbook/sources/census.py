"""The Census Bureau's counts and surveys of counties and districts."""

import pandas as pd

from ballotbook.reads import data_file
from ballotbook.sources.download import fetch
from ballotbook.sources.president_returns import place_codes
from ballotbook.store import cached

# When each file's figures were out. The 2010 file may draw on surveys that ran to 2012.
PUBLISHED = {
    2000: "2002-08-31",
    2010: "2013-12-31",
    2018: "2019-12-31",
    2020: "2022-03-31",
    2023: "2024-12-31",
}
# The first surveys of citizens that were weighted to a new census. Counts step at each.
REBASED = (2010, 2021)
# The yearly estimates were out by this day, on which the pinned copy was made.
ESTIMATES_PUBLISHED = pd.Timestamp("2026-04-14")


@cached
def county_cvap() -> pd.DataFrame:
    """Citizens of voting age, as data/census/README.md describes them."""
    counts = dict.fromkeys(["cvap", "black", "hispanic"], float)
    return pd.read_csv(data_file("census/citizens.csv.gz"), dtype={"fips": str} | counts)


def read_residents() -> pd.DataFrame:
    """Everyone living in each county, by its code, with a column for each year's 1 July."""
    path = fetch("census_county_population_2025")
    rows = pd.read_csv(path, encoding="latin-1", dtype={"STATE": str, "COUNTY": str})
    rows = rows.set_index(rows["STATE"] + rows["COUNTY"]).query("SUMLEV == 50")
    return rows.filter(regex=r"^POPESTIMATE\d{4}$").rename(columns=lambda name: int(name[-4:]))


def read_county_survey(vintage: int) -> pd.DataFrame:
    """Counts of people, so that counties can be added up. The files' races are not comparable."""
    rows = _read_counties(vintage)
    shares = {
        "college": rows["BachelorsP"] + rows["GradSclP"],
        "over_65": rows["Ovr65P"],
        "poverty": rows["PovP"],
    }
    table = pd.DataFrame(shares).mul(rows["TotPop"] / 100, axis="index")
    return table.assign(code=rows["code"], residents=rows["TotPop"]).dropna()


def read_land_area() -> pd.DataFrame:
    return _read_counties(2018)[["code", "AreaSqMi"]].rename(columns={"AreaSqMi": "square_miles"})


def _read_counties(vintage: int) -> pd.DataFrame:
    rows = pd.read_csv(fetch(f"oeps_county_{vintage}"), low_memory=False)
    return pd.concat([rows, rows["HEROP_ID"].str[-5:].rename("code")], axis="columns")


def read_district_race(year: int) -> pd.DataFrame:
    """Black and Hispanic shares on that year's lines, 2009 to 2020."""
    rows = pd.read_csv(fetch("district_demographics_2009_2020")).query(f"year == {year}")
    table = rows.rename(columns={"hispanic or latino": "hispanic"})[["black", "hispanic"]]
    return _by_district(table, place_codes(rows["state"]), rows["district"])


def read_district_college_2018() -> pd.DataFrame:
    rows = pd.read_csv(fetch("district_cvap_education_2018"), names=range(60))
    rows = rows[rows[1].astype(str).str.fullmatch("[A-Z]{2}")]
    return _by_district(pd.DataFrame({"college": rows[40].astype(float) / 100}), rows[1], rows[3])


def read_districts_2024() -> pd.DataFrame:
    rows = pd.read_csv(fetch("district_demographics_119"))
    names = {
        "BACH_PLUS_pct": "college",
        "NH Black plus NH Black and White": "black",
        "Hispanic": "hispanic",
    }
    return _by_district(rows[list(names)].rename(columns=names), rows["STATE"], rows["DISTRICT"])


def read_districts_2026() -> pd.DataFrame:
    rows = pd.read_csv(fetch("electindex_district_demographics"))
    degrees = rows[["educ_bachelor", "educ_master", "educ_professional", "educ_doctorate"]]
    shares = {
        "college": degrees.sum(axis="columns") / rows.filter(like="educ_").sum(axis="columns"),
        "black": rows["vap_black"] / rows["vap_total"],
        "hispanic": rows["vap_hispanic"] / rows["vap_total"],
    }
    return _by_district(pd.DataFrame(shares), rows["state"], rows["district"])


def _by_district(table: pd.DataFrame, state: pd.Series, district: pd.Series) -> pd.DataFrame:
    """An at-large seat, however it is written, is district 1."""
    number = pd.to_numeric(district, errors="coerce").fillna(1).clip(lower=1).astype(int)
    table = table.assign(state=state, district=number).dropna(subset="state")
    return table.drop_duplicates(["state", "district"]).set_index(["state", "district"])
