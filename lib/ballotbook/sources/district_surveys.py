"""Race and education by district, from the Census Bureau's surveys."""

import pandas as pd

from ballotbook.sources.download import fetch
from ballotbook.sources.president_returns import place_codes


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


def _by_district(table: pd.DataFrame, state: pd.Series, district: pd.Series) -> pd.DataFrame:
    """An at-large seat, however it is written, is district 1."""
    number = pd.to_numeric(district, errors="coerce").fillna(1).clip(lower=1).astype(int)
    table = table.assign(state=state, district=number).dropna(subset="state")
    return table.drop_duplicates(["state", "district"]).set_index(["state", "district"])
