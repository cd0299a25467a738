"""How numbers and races are worded, everywhere in the book."""

import math
from collections.abc import Callable, Iterable
from datetime import date

from ballotbook.uploads.places import STATES

# In chance: what rounds to one in 100.
SMALLEST_MOVE = 0.005
# Each office taken as a whole, and what its total counts.
TITLES = {"president": "President", "house": "House", "senate": "Senate", "governor": "Governors"}
UNITS = {"president": "electors", "house": "seats", "senate": "seats", "governor": "states"}
OFFICE_NAMES = {
    "senate": "Senate",
    "governor": "Governor",
    "house": "House",
    "president": "President",
}


def whole_odds(chance: float) -> int:
    return math.floor(100 * chance + 0.5)


def out_of_100(chance: float) -> str:
    """No number of simulations makes a contested race certain, so the ends are left open."""
    whole = whole_odds(chance)
    return "over 99" if whole > 99 else "under 1" if whole < 1 else str(whole)


def short_odds(chance: float) -> str:
    return out_of_100(chance).replace("over ", ">").replace("under ", "<")


def in_100(chance: float) -> str:
    return f"{out_of_100(chance)} in 100"


def decimal(value: float, digits: int = 0, signed: bool = False) -> str:
    """With a true minus sign, and no sign on a value that rounds to zero."""
    sign = "+" if signed and round(value, digits) else ""
    return f"{value:{sign}z,.{digits}f}".replace("-", "−")


def count(value: float) -> str:
    return decimal(value)


def millions(value: float, digits: int = 0) -> str:
    return f"{decimal(value / 1e6, digits)} million"


def percent(share: float, digits: int = 0) -> str:
    return f"{decimal(100 * share, digits)}%"


def bare_points(difference: float, digits: int = 1, signed: bool = False) -> str:
    """A difference between two shares, in percentage points, without the unit."""
    return decimal(100 * difference, digits, signed)


def points(difference: float, digits: int = 1, signed: bool = False) -> str:
    number = bare_points(difference, digits, signed)
    return f"{number} point" if number.lstrip("+−") == "1" else f"{number} points"


def margin(dem_share: float, dem_side: str = "D", rep_side: str = "R", digits: int = 0) -> str:
    """A two-party share as the leader's lead: 0.52 is D+4."""
    lead = round(200 * dem_share - 100, digits)
    return f"{dem_side if lead > 0 else rep_side}+{abs(lead):.{digits}f}" if lead else "Even"


def interval(low: float, high: float, form: Callable[[float], str] = count) -> str:
    return f"{form(low)} to {form(high)}"


def day(when: date | str, year: bool = True) -> str:
    when = date.fromisoformat(when) if isinstance(when, str) else when
    return f"{when.day} {when:%B}" + (f" {when.year}" if year else "")


def listed(items: Iterable[object]) -> str:
    *rest, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(rest)} and {last}" if rest else last


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def place_name(race_id: str) -> str:
    """The state, with the district's number if there is one."""
    _, _, state, *rest = race_id.split("-")
    return " ".join([STATES[state], *(str(int(part)) for part in rest if part.isdigit())])


def race_name(race_id: str) -> str:
    year, office, *_, last = race_id.split("-")
    if office == "generic":
        return "Generic ballot"
    if last == "US":
        return "President, nationwide"
    title = {"senate": " Senate", "governor": " governor", "president": " (president)"}
    name = place_name(race_id) + title.get(office, "")
    if last.islower():
        return f"{name} ({last})"
    return f"{name} ({year})" if int(year) % 2 else name


def counted(number: int, noun: str) -> str:
    return f"{count(number) if number else 'no'} {noun}{'' if number == 1 else 's'}"
