"""The states whose districts are new, and those whose maps may yet change."""

from datetime import date

import pandas as pd

from ballotbook.calendar import cycle_of, first_day
from ballotbook.history.folder.files import own_days, own_states, party_codes, read_file
from ballotbook.history.folder.news import NEW_LINES, news_by
from ballotbook.reads import data_file
from ballotbook.settings import cycle_setting

AT_RISK = [
    "known_on",
    "state",
    "favours",
    "seats_aimed_at",
    "districts",
    "status",
    "note",
    "source",
]
PARTIES = {"D": "Democrats", "R": "Republicans"}


def new_maps(day: date) -> pd.Series:
    """By state, the day from which its districts have been new."""
    cycle = cycle_of(day)
    news = news_by(cycle, day)
    news = news[news["field"].str.fullmatch(NEW_LINES)]
    days = dict.fromkeys(cycle_setting(cycle, "redrawn", []), pd.Timestamp(first_day(cycle)))
    days |= dict(zip(news["race_id"].str.split("-").str[2], news["known_on"], strict=True))
    return pd.Series(days, dtype="datetime64[ns]")


def maps_at_risk(day: date) -> pd.DataFrame:
    """Each state's latest row of maps_at_risk.csv, unless a new map has overtaken it."""
    cycle = cycle_of(day)
    if not data_file(f"{cycle}/maps_at_risk.csv").exists():
        return pd.DataFrame(columns=AT_RISK)
    table = read_file(cycle, "maps_at_risk.csv", "state")
    rows = pd.DataFrame({name: table.text(name) for name in AT_RISK}).assign(
        known_on=own_days(table, "known_on").fillna(pd.Timestamp(first_day(cycle))),
        state=own_states(table),
        favours=party_codes(table, "favours"),
    )
    rows = rows[rows["known_on"] <= pd.Timestamp(day)].sort_values("known_on", kind="stable")
    rows = rows.drop_duplicates("state", keep="last")
    is_overtaken = new_maps(day).reindex(rows["state"]).to_numpy() >= rows["known_on"]
    return rows[~is_overtaken].sort_values("state")
