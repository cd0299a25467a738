"""Algara and Amlani's county returns. Each R file is slow to parse, so this module stays small."""

import warnings

import pandas as pd
import rdata

from ballotbook.sources.cache import cached
from ballotbook.sources.download import fetch

FILES = {
    "governor": "algara_governor_county",
    "senate": "algara_senate_county",
    "president": "algara_president_county",
}
OBJECTS = {
    "governor": "gov_elections_release",
    "senate": "senate_elections_release",
    "president": "pres_elections_release",
}
FIRST_YEAR = 1996


@cached
def county_returns(office: str) -> pd.DataFrame:
    """A row for each race and county. `race` tells apart two Senate races in a state and year."""
    with warnings.catch_warnings(action="ignore"):  # about R classes that pandas does not need
        table = rdata.read_rda(fetch(FILES[office]))[OBJECTS[office]]
    table = table[table["election_year"].astype(float) >= FIRST_YEAR]
    return pd.DataFrame(
        {
            "year": table["election_year"].astype(int),
            "race": table.get("election_id", table["election_year"]).astype(str),
            "special": table["election_type"].astype(str) == "S",
            "state": table["state"].astype(str),
            "fips": table["fips"].astype(str),
            "dem": table["democratic_raw_votes"].astype(float),
            "rep": table["republican_raw_votes"].astype(float),
            "votes": table["raw_county_vote_totals"].astype(float),
        }
    ).reset_index(drop=True)
