"""The printed list of House races, narrow enough for two columns."""

from typing import Any

import pandas as pd

from ballotbook.display import odds, tables
from ballotbook.display.tables import Markup
from ballotbook.history.names import name_words


def brief(races: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Seat": f"{race.state}-{race.district}",
            "Candidates, or holder": _people(race),
            "In 100": Markup(f"[{_odds(race)}]{{.odds .{race.band}}}"),
            "Lead": tables.leads(race)[0],
        }
        for race in odds.with_favourite(races).itertuples()
    )


def _odds(race: Any) -> str:
    return odds.label(race).removesuffix(" in 100").replace("over ", ">").replace("certain", "only")


def _people(race: Any) -> str:
    """Surnames, the Democratic side's first."""
    if not race.dem_candidate + race.rep_candidate:
        return odds.nominees(race).removeprefix("Held by ")
    sides = (race.dem_candidate, race.dem_side), (race.rep_candidate, race.rep_side)
    return " v ".join(
        f"{', '.join(map(_surname, names.split('; ')))} ({party})"
        for names, party in sides
        if names
    )


def _surname(name: str) -> str:
    """As it is spelt, without any Jr or III."""
    return next((word for word in reversed(name.split()) if name_words(word)), name).strip(",")
