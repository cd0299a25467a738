"""Readers of votes and ballots by county. Each gives `year`, `code` and `count`."""

import zipfile

import pandas as pd

from ballotbook.sources.download import fetch
from ballotbook.sources.r_files import read_r
from ballotbook.store import cached

PRECINCT_STATES = ("ma", "me", "mn", "mo", "ne", "nm", "ri", "wi", "wy")
NOT_VOTES = ("BLANK", "OVERVOTES", "UNDERVOTES")
R_OBJECTS = {"governor": "gov", "senate": "senate", "president": "pres"}
FIRST_YEAR = 1980


@cached
def read_survey() -> pd.DataFrame:
    """Ballots from the Election Administration and Voting Survey. Zero or less means unknown."""
    tables = []
    for year in (2010, 2014):
        rows = pd.read_excel(fetch(f"eavs_{year}"), usecols=["FIPSCode", "QF1a"], dtype=str)
        tables.append(_counts(year, rows["FIPSCode"].str.zfill(10), rows["QF1a"]))
    for year in (2018, 2022):
        rows = pd.read_csv(fetch(f"eavs_{year}"))
        tables.append(_counts(year, _codes(rows["fips"]), rows["total_part"]))
    return pd.concat(tables, ignore_index=True).query("count > 0")


@cached
def read_president() -> pd.DataFrame:
    """Votes for president from 2000, with each party's in `dem` and `rep`."""
    rows = pd.read_csv(fetch("medsl_countypres_2000_2016")).dropna(subset="FIPS")
    rows = rows.assign(code=_codes(rows["FIPS"]), party=rows["party"].fillna("other"))
    votes = rows.pivot_table("candidatevotes", ["year", "code"], "party", aggfunc="sum")
    early = {"count": votes.sum(axis="columns"), "dem": votes["democrat"]}
    tables = [pd.DataFrame(early | {"rep": votes["republican"]}).reset_index()]
    for year in (2020, 2024):
        rows = pd.read_csv(fetch(f"tonmcg_president_{year}"))
        counts = _counts(year, _codes(rows["county_fips"]), rows["total_votes"])
        tables.append(counts.assign(dem=rows["votes_dem"], rep=rows["votes_gop"]))
    return pd.concat(tables, ignore_index=True)


def read_senate_2022() -> pd.DataFrame:
    """Some states are counted twice over, so only a county's share of its state can be used."""
    rows = pd.read_csv(fetch("bpr_senate_county_2022")).dropna(subset="fips")
    votes = rows[["dem_votes", "rep_votes", "ind_votes", "green_votes"]].sum(axis="columns")
    return _counts(2022, _codes(rows["fips"]), votes)


@cached
def read_precincts_2022() -> pd.DataFrame:
    """The top race in nine states."""
    tables = []
    for state in PRECINCT_STATES:
        with zipfile.ZipFile(fetch(f"medsl_2022_{state}")) as archive:
            (name,) = (n for n in archive.namelist() if n.endswith(".csv") and "__MACOSX" not in n)
            columns = ["office", "candidate", "county_fips", "votes"]
            rows = pd.read_csv(archive.open(name), usecols=columns, dtype=str)
        rows = rows[rows["office"] == ("US SENATE" if state == "mo" else "GOVERNOR")]
        rows = rows[~rows["candidate"].isin(NOT_VOTES)].dropna(subset="county_fips")
        tables.append(_counts(2022, _codes(rows["county_fips"]), rows["votes"]))
    return pd.concat(tables).groupby(["year", "code"], as_index=False).sum()


def read_named_counties() -> pd.DataFrame:
    """Four states' own counts, which give a `state` and a `name` in place of a code."""
    mail = pd.read_stata(fetch("stanford_vbm"))
    mail = mail[(mail["prim_or_gen"] == "general") & mail["state"].isin(["UT", "WA"])]
    house = pd.read_csv(fetch("openelections_ms_2010")).query("county != 'Total'")
    texas = pd.read_csv(fetch("tx_governor_county_2022"), sep=" ", skiprows=1, index_col="COUNTY")
    parts = (
        (mail["year"].astype(int), mail["state"], mail["county"], mail["ballots_cast"]),
        (2010, "MS", house["county"], house["votes"]),
        (2022, "TX", texas.index, texas.sum(axis="columns")),
    )
    columns = ("year", "state", "name", "count")
    tables = (pd.DataFrame(dict(zip(columns, part, strict=True))) for part in parts)
    return pd.concat(tables, ignore_index=True).astype({"count": float}).dropna()


def _codes(numbers: pd.Series) -> pd.Series:
    return pd.to_numeric(numbers).astype(int).astype(str).str.zfill(5)


def _counts(year: int, codes: pd.Series, counts: pd.Series) -> pd.DataFrame:
    counts = pd.to_numeric(counts, errors="coerce").astype(float)
    return pd.DataFrame({"year": year, "code": codes, "count": counts})


@cached
def county_returns(office: str) -> pd.DataFrame:
    """A row for each race and county. `special` tells apart a state's two Senate races."""
    table = read_r(fetch(f"algara_{office}_county"))[f"{R_OBJECTS[office]}_elections_release"]
    table = table[table["election_year"].astype(float) >= FIRST_YEAR]
    return pd.DataFrame(
        {
            "year": table["election_year"].astype(int),
            "special": table["election_type"].astype(str) == "S",
            "state": table["state"].astype(str),
            "code": table["fips"].astype(str),
            "dem": table["democratic_raw_votes"].astype(float),
            "rep": table["republican_raw_votes"].astype(float),
            "count": table["raw_county_vote_totals"].astype(float),
        }
    ).reset_index(drop=True)
