"""What a race is called on its page, and all by which people look for it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import Any

from ballotbook.display import words
from ballotbook.history.folder.files import own_ids, read_file
from ballotbook.history.folder.news import news_by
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


def names(race: Any, holders: Sequence[str]) -> list[str]:
    """Its title, its people, and last all of them together, for a search that mixes them."""
    found = [title(race)]
    if race.office == "house" and race.state in ONE_SEAT:
        found += [f"{words.STATES[race.state]} at-large", f"{race.state}-AL"]
    sides = race.dem_candidate, race.rep_candidate, race.third_candidate, race.incumbent, *holders
    people = list(dict.fromkeys(name for side in sides for name in side.split("; ") if name))
    return [*found, *people, ", ".join([*people, title(race)])]


def keywords(race: Any) -> str:
    found = [race.race_id[:4], race.state, words.STATES[race.state], OFFICE_WORDS[race.office]]
    if race.district:
        found.append("congressional district")
    return " ".join(found)


def holders(year: int, day: date) -> dict[str, list[str]]:
    """By race: all who have held the seat in this cycle. A forecast names only one who may run."""
    found = defaultdict(list)
    for file in ("races.csv", "house_districts.csv"):
        table = read_file(year, file, "race_id")
        for race_id, name in zip(own_ids(table, year), table.text("incumbent"), strict=True):
            found[race_id].append(name)
    for item in news_by(year, day).query("field == 'incumbent'").itertuples():
        found[item.race_id].append(item.value)
    return found


def winners(year: int) -> dict[str, str]:
    """By race: who won, where the winning party ran several candidates."""
    if not data_file(f"{year}/winners.csv").exists():
        return {}
    table = read_file(year, "winners.csv", "race_id winner")
    return dict(zip(own_ids(table, year), table.text("winner"), strict=True))
