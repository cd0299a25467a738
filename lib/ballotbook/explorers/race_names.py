"""What a race is called on its page, and all by which people look for it."""

from typing import Any

import pandas as pd

from ballotbook.display import words
from ballotbook.reads import data_file

ONE_SEAT = {"AK", "DE", "ND", "SD", "VT", "WY"}
OFFICE_WORDS = {
    "house": "house congress representative rep",
    "senate": "senate senator senators sen",
    "governor": "governor governors gubernatorial gov",
    "president": "president presidential presidency electoral college",
}


def title(race: Any) -> str:
    """A list of every office must say which this is."""
    name = words.race_name(race.race_id)
    return f"{name} (House)" if race.office == "house" else name


def names(race: Any, holder: str) -> list[str]:
    """Its title, its people, and last all of them together, for a search that mixes them."""
    found = [title(race)]
    if race.office == "house" and race.state in ONE_SEAT:
        found += [f"{words.STATES[race.state]} at-large", f"{race.state}-AL"]
    sides = race.dem_candidate, race.rep_candidate, race.third_candidate, race.incumbent, holder
    people = list(dict.fromkeys(name for side in sides for name in side.split("; ") if name))
    return [*found, *people, ", ".join([*people, title(race)])]


def keywords(race: Any) -> str:
    found = [race.race_id[:4], race.state, words.STATES[race.state], OFFICE_WORDS[race.office]]
    if race.district:
        found.append("congressional district")
    return " ".join(found)


def holders(year: int) -> dict[str, str]:
    """By race: the sitting senator or governor, whom a forecast names only if they may run."""
    return _names_by_race(f"{year}/races.csv", "incumbent")


def winners(year: int) -> dict[str, str]:
    """By race: who won, where the winning party ran several candidates."""
    return _names_by_race(f"{year}/winners.csv", "winner")


def _names_by_race(file: str, column: str) -> dict[str, str]:
    if not data_file(file).exists():
        return {}
    return dict(pd.read_csv(data_file(file), index_col="race_id")[column].dropna())
