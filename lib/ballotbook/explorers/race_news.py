"""The news on a race's page, from the cycle's news.csv and maps_at_risk.csv."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import pandas as pd

from ballotbook.display import words
from ballotbook.explorers.explorer import Block, Cell
from ballotbook.explorers.redraws import PARTIES, maps_at_risk
from ballotbook.history.folder.lines import STATE
from ballotbook.history.folder.news import news_by

# What each field's value is called. The rest are worded in `_headline`.
LABELS = {
    "dem_candidate": "Standing for the Democrats",
    "rep_candidate": "Standing for the Republicans",
    "ind_candidate": "Standing as an independent",
    "incumbent": "The new holder",
    "incumbent_party": "The holder’s party",
    "incumbent_status": "How the holder came to office",
    "dem_home": "The Democrat’s home state",
    "rep_home": "The Republican’s home state",
}
HEADLINES = {
    ("incumbent_running", "yes"): "The holder is running again",
    ("incumbent_running", "no"): "The holder is not running again",
    ("incumbent_running", ""): "The holder may or may not run",
    ("contest", "dem_v_rep"): "Both parties contest the seat",
}


class Item(NamedTuple):
    known_on: pd.Timestamp
    headline: str
    note: str
    source: str


def by_race(year: int, day: date, races: pd.DataFrame) -> dict[str, list[Item]]:
    """All that was known by the day. News of the ticket belongs to every race for president."""
    news, found = news_by(year, day), defaultdict(list)
    electors = races.loc[races["office"] == "president", "race_id"]
    for row in news.itertuples():
        for race_id in electors if "president" in row.race_id else [row.race_id]:
            found[race_id].append(Item(row.known_on, _headline(row), row.note, row.source))
    for risk in maps_at_risk(day).itertuples():
        for race in races.query("office == 'house' and state == @risk.state").itertuples():
            found[race.race_id].append(_risk(risk, race))
    return found


def block(items: Sequence[Item]) -> Block:
    """Newest first."""
    news = [
        [item.headline, f"As of {words.day(item.known_on)}", item.note, _source(item.source)]
        for item in sorted(items, key=lambda item: item.known_on, reverse=True)
    ]
    return {"title": "News", "news": news}


def _headline(row: Any) -> str:
    match row.field:
        case field if field in LABELS:
            return f"{LABELS[field]}: {row.value or 'not known'}"
        case field if (field, row.value) in HEADLINES:
            return HEADLINES[field, row.value]
        case "vacancy":
            return "The seat fell vacant, which puts it on the ballot"
        case "contest":
            return "One of the two parties has no candidate"
        case "election_date":
            return f"The election is set for {words.day(row.value)}"
        case "rule":
            return f"A new voting rule: {row.value.replace('_', ' ')}"
        case "votes":
            return f"On these lines it last cast {words.count(row.value)} votes for president"
        case field:
            lead, year = words.margin(row.value), field.removeprefix("pres").removesuffix("_dem_2p")
            return f"A new map, on which it voted {lead} for president in 20{year}"


def _risk(risk: Any, race: Any) -> Item:
    headline = f"{words.STATES[risk.state]}’s map may be redrawn"
    if party := PARTIES.get(risk.favours):
        headline += f" to favour {party}"
    if race.race_id[STATE.start :] in risk.districts.upper():
        headline += ", and this seat is a target"
    note = f"Our odds use the present lines. {risk.note}"
    return Item(risk.known_on, headline, note, risk.source)


def _source(text: str) -> Cell:
    """Only a web address becomes a link."""
    if re.fullmatch(r"https?://[\w.-]+(/\S*)?", text):
        return urlsplit(text).netloc.removeprefix("www."), text
    return text
