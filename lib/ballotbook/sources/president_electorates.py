"""The Election Lab's counts of who could vote for president, by state."""

import pandas as pd

from ballotbook.sources.download import fetch


def read_electorates() -> pd.DataFrame:
    """`eligible` is citizens of voting age, less felons who may not vote."""
    early = pd.read_csv(fetch("uf_turnout_1980_2022"), thousands=",")
    late = pd.read_csv(fetch("uf_turnout_2024"), thousands=",").assign(YEAR=2024)
    table = pd.concat([early, late], ignore_index=True)
    table = table.query("YEAR % 4 == 0 and STATE != 'United States'")
    noncitizens = table["NONCITIZEN_PCT"].str.removesuffix("%").astype(float) / 100
    # From 2020 this column holds no numbers.
    votes = pd.to_numeric(table["VOTE_FOR_HIGHEST_OFFICE"].str.replace(",", ""), errors="coerce")
    return pd.DataFrame(
        {
            "cycle": table["YEAR"],
            "state": table["STATE_ABV"],
            "citizens": table["VAP"] * (1 - noncitizens),
            "eligible": table["VEP"].astype(float),
            "highest_office": votes,
        }
    )
