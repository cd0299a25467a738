"""What is unsettled about a cycle's ballot: the odd year's races, and the maps that may change."""

from datetime import date
from typing import Any
from urllib.parse import quote

import pandas as pd

from ballotbook.book import show
from ballotbook.calendar import cycle_of
from ballotbook.display import odds, tables, words
from ballotbook.display.tables import Markup
from ballotbook.explorers import results
from ballotbook.explorers.redraws import PARTIES, maps_at_risk
from ballotbook.history.folder.results import AWAITING, DECIDED
from ballotbook.races.result import Forecast


def odd_year(forecast: Forecast) -> pd.DataFrame:
    """Its races as a reader wants them, each with its odds or its result."""
    cycle, races = cycle_of(forecast.as_of), odds.with_favourite(forecast.races)
    early = races[races["election_date"].dt.year < cycle].sort_values(["election_date", "race_id"])
    known = results.of_races(forecast)
    return pd.DataFrame(_odd_year_row(race, known.get(race.race_id)) for race in early.itertuples())


def _odd_year_row(race: Any, result: Any) -> dict[str, object]:
    day, (lead, interval) = words.day(race.election_date, year=False), tables.leads(race)
    state = f"Votes on {day}"
    if race.status == AWAITING:
        state = f"Voted on {day}, and awaits a result"
    elif race.status == DECIDED:
        state = f"Decided, on a {'provisional' if result.provisional else 'certified'} count"
        if pd.notna(race.dem_share):
            lead = odds.margin(race, race.dem_share, 1)
    return {
        "Race": tables.race_link(race.race_id),
        "Where it stands": state,
        "Odds or result": Markup(f"[{odds.label(race)}]{{.odds .{race.band}}}"),
        "Lead": lead,
        "80% interval": interval,
    }


def show_maps_at_risk(day: date) -> None:
    rows = maps_at_risk(day)
    if rows.empty:
        return
    show.markdown("::: at-risk\n" + "\n".join(map(_risk_item, rows.itertuples())) + "\n:::")
    show.note("A language model first compiled this list, from the sources linked.")


def _risk_item(row: Any) -> str:
    facts = [row.status, f"would help {PARTIES[row.favours]}" if row.favours in PARTIES else ""]
    if row.seats_aimed_at:
        facts.append(
            f"aimed at {row.seats_aimed_at} seat{'' if row.seats_aimed_at == '1' else 's'}"
        )
    sentences = [words.capitalised(", ".join(filter(None, facts))), row.note.rstrip(".")]
    text = tables.escape("".join(f"{sentence}. " for sentence in sentences if sentence))
    dated = f"As of {words.day(row.known_on)}"
    if row.source.startswith("https://"):
        dated = f"[{dated}]({quote(row.source, safe=':/?=&#%+,;~')})"
    return f"- **{words.STATES[row.state]}.** {text} {dated}."
