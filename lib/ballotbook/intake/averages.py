"""Published averages of presidential polls, which stand in where we have no single polls."""

import pandas as pd

from ballotbook.history.days import election_dates
from ballotbook.history.president_results import race_ids
from ballotbook.intake.layout import POLLS
from ballotbook.sources.download import fetch
from ballotbook.sources.president_returns import SIDES, place_codes
from ballotbook.store import cached

NOMINEES = {
    2020: {"Joseph R. Biden Jr.": "dem", "Donald Trump": "rep"},
    2024: {"Kamala Harris": "dem", "Donald Trump": "rep", "Harris": "dem", "Trump": "rep"},
}
# An average has no sampling error of its own to speak of: what it gets wrong, the race gets wrong.
AVERAGE_SAMPLE = 5000.0
# The last cycle without single polls of the states, and of the nation.
LAST_OF_STATES, LAST_OF_NATION = 2000, 2004


@cached
def averages() -> pd.DataFrame:
    """FiveThirtyEight's from 1972, each laid out as a poll by nobody in particular. Those before
    2020 were rebuilt afterwards."""
    states = _read("pres_state_poll_averages_1972_2016").rename(columns={"avg_poll": "pct"})
    nation = _read("pres_national_poll_averages_1968_2024").rename(columns={"poll_support": "pct"})
    nation = nation[nation["year"].between(1972, 2016)].dropna(subset="poll_date")
    early = pd.concat([states, nation]).rename(columns={"year": "cycle", "poll_date": "date"})
    late = _read("pres_state_poll_averages_2020_2024")
    late = late.assign(
        pct=late["pct_estimate"].fillna(late["pct_trend_adjusted"]),
        side=[NOMINEES[row.cycle].get(row.candidate) for row in late.itertuples()],
    )
    rows = pd.concat([early.assign(side=early["party"].map(SIDES)), late], ignore_index=True)
    rows = rows.assign(place=place_codes(rows["state"]), date=pd.to_datetime(rows["date"]))
    table = rows.pivot_table("pct", ["cycle", "place", "date", "source"], "side")
    table = table.dropna().add_suffix("_pct").rename_axis(columns=None).reset_index()
    table = table[table["date"] < election_dates(table["cycle"])]
    days = dict.fromkeys(["field_date", "end_date", "known_on"], table["date"].astype("M8[ns]"))
    table = table.assign(
        **days, race_id=race_ids(table), office="president", state=table["place"].str[:2],
        pollster="", listed_as="", known_imputed=True, sample_size=AVERAGE_SAMPLE, population="",
        partisan=0, trial_heat=False, third_pct=float("nan"),
        election_date=election_dates(table["cycle"]),
    )  # fmt: skip
    return table[POLLS].sort_values(["race_id", "field_date"], ignore_index=True)


def weekly_averages() -> pd.DataFrame:
    """An average repeats itself from day to day, so only its last value in each week is kept."""
    table = averages()
    last = (table["state"] == "US").map({True: LAST_OF_NATION, False: LAST_OF_STATES})
    table = table[table["cycle"] <= last]
    days_left = (election_dates(table["cycle"]) - table["field_date"]).dt.days
    return table.groupby(["race_id", (days_left - 1) // 7]).tail(1)


def _read(source: str) -> pd.DataFrame:
    return pd.read_csv(fetch(source)).assign(source=source)
