"""Readers of turnout in the states and the nation, chiefly Michael McDonald's figures."""

import pandas as pd

from ballotbook.sources.download import fetch

COLUMNS = {
    "TOTAL_BALLOTS_COUNTED": "ballots",
    "VOTE_FOR_HIGHEST_OFFICE": "top_race",
    "VEP": "eligible",
    "VAP": "adults",
    "NONCITIZEN_PCT": "noncitizen_pct",
}


def read_state_turnout() -> pd.DataFrame:
    """From 1980, with a `US` row. Early `ballots` and late `top_race` votes are empty.
    `eligible` is `citizens` of voting age, less felons who may not vote."""
    latest = pd.read_csv(fetch("uf_turnout_2024"), dtype=str).assign(YEAR="2024")
    rows = pd.concat([pd.read_csv(fetch("uf_turnout_1980_2022"), dtype=str), latest])
    rows = rows.assign(year=rows["YEAR"].astype(int), state=rows["STATE_ABV"].fillna("US"))
    text = rows.set_index(["year", "state"])[list(COLUMNS)].replace("[,%]", "", regex=True)
    # In 2022 the column of votes holds links.
    table = text.apply(pd.to_numeric, errors="coerce").astype(float).rename(columns=COLUMNS)
    table["citizens"] = table.pop("adults") * (1 - table.pop("noncitizen_pct") / 100)
    official = pd.read_csv(fetch("medsl_president_state_2024"))
    official = official.groupby(["year", "state_po"])["totalvotes"].first()
    table["top_race"] = table["top_race"].fillna(official.reindex(table.index))
    return table.reset_index()


def read_long_series() -> pd.Series:
    """National turnout by year from 1789. Its two kinds of election stand side by side."""
    rows = pd.read_csv(fetch("national_turnout_1789_2018")).to_numpy()
    return pd.DataFrame(rows.reshape(-1, 2)).dropna().astype({0: int}).set_index(0)[1] / 100
