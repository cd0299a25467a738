"""Which columns of a file are read, and which of them are elections."""

import calendar
import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta

from ballotbook.calendar import election_day
from ballotbook.errors import BallotBookError
from ballotbook.uploads.dates import MONTHS, parse_date, readings
from ballotbook.voters.files import VoterFile
from ballotbook.voters.layout import BALLOT_ROLES, ROLES, plain

COLUMNS_NAMED = 12
MONTH = rf"(?<![a-z])(?:{'|'.join(f'{name}|{name[:3]}' for name in MONTHS)}|sept)(?![a-z])"
DATED = re.compile(
    rf"(?<!\d)(?:\d{{1,4}}([-/._ ])\d\d?\1\d{{1,4}}|{MONTH}[\W_]+\d\d?\D{{1,4}}\d{{2,4}}"
    rf"|\d\d?(?:st|nd|rd|th)?[\W_]?{MONTH}[\W_]{{0,2}}\d{{2,4}}|\d{{8}}|^\d{{5}}$)(?!\d)"
    r"|\d\d?\. \d\d?\. \d{4}"
)
YEAR_ALONE = re.compile(r"\D*((?:19|20)?\d\d)\D*")
# A heading's kind of election: in full, as a short word among others, or as a letter by the year.
SAYS_GENERAL, SAYS_PRIMARY = (
    rf"{full}|(?<![a-z])(?:{short})(?:elec|(?![a-z]))"
    rf"|^{letter}[\W_]*\d\d(?:\d\d)?$|^\d\d(?:\d\d)?[\W_]*{letter}$"
    for full, short, letter in (
        ("general|midterm|presidential.?election", "gen|genl|nov|november", "g"),
        ("primary", "pri|prim", "p"),
    )
)
# Columns that are about an election, and do not say who voted in it.
ABOUT = re.compile("ballot.?type|return|request|sent\\b|mailed|eligib|score|propensity|precinct")


@dataclass(frozen=True)
class Columns:
    roles: dict[str, str]  # the heading of each role, and of `district` if one was asked for
    elections: dict[str, date]  # the headings that are elections
    parties: dict[str, date]  # those that say which party's ballot was taken in one
    left_out: list[str]  # those that may be elections, but give no day or no sign of it
    lists_voters: bool

    @property
    def headings(self) -> list[str]:
        return list(dict.fromkeys([*self.roles.values(), *self.elections, *self.parties]))


def choose_columns(
    file: VoterFile, by: str | None, latest_year: int, primary: date | None
) -> Columns:
    layout = file.layout
    roles = {role: name for role in ROLES if (name := layout.find(role, file.headings))}
    days, left_out = _dated(file, latest_year, primary)
    voted_on = {day for name, day in days.items() if "party" not in name.lower()}
    parties = {n: day for n, day in days.items() if "party" in n.lower() and day in voted_on}
    elections = {name: day for name, day in days.items() if name not in parties}
    if (elections or "election" in roles) and not roles.keys() & {"born", "age", "registered"}:
        if "party" in roles:
            roles.setdefault("ballot_party", roles["party"])
        wanted = ("id", "county", "status", *BALLOT_ROLES)
        kept = {role: roles[role] for role in wanted if role in roles}
        return Columns(kept, elections, parties, left_out, lists_voters=False)
    for needed in (["registered"], ["born", "age"]):
        names = [name for role in needed for name in layout.columns.get(role, [])]
        if names and not roles.keys() & set(needed):
            raise BallotBookError(f"{file.source} has no column named {' or '.join(names)}.")
    if "city" in roles and _is_postal(roles["city"], file.headings):
        del roles["city"]
    if by:
        roles["district"] = _district(file, by, days)
    return Columns(roles, elections, parties, left_out, lists_voters=True)


def election_days(texts: Iterable[str], latest_year: int) -> dict[str, date | None]:
    """Where either the day or the month could be first, elections are known by their Tuesdays."""
    return max(
        readings(texts, latest_year),
        key=lambda days: all(day.weekday() == calendar.TUESDAY for day in days.values() if day),
    )


def _is_postal(city: str, headings: list[str]) -> bool:
    """The city in an address is a post office's, and its bounds are not a ward's."""
    place = headings.index(city)
    before, after = (plain(" ".join(headings[p : p + 1])) for p in (place - 1, place + 1))
    return bool(re.search("addr|street", before) or re.match("zip|post|state$", after))


def _district(file: VoterFile, by: str, days: dict[str, date]) -> str:
    if file.layout.is_personal(by):
        raise BallotBookError(f"{by} identifies people, so it is never read: give --by a district.")
    choices = {
        plain(heading): heading
        for heading in file.headings
        if plain(heading) and heading not in days and not file.layout.is_personal(heading)
    }
    if plain(by) not in choices:
        nearest = difflib.get_close_matches(plain(by), choices, COLUMNS_NAMED, cutoff=0)
        raise BallotBookError(
            f"{file.source} has no column {by!r} for --by; the nearest are "
            f"{', '.join(choices[name] for name in nearest)}."
        )
    return choices[plain(by)]


def _dated(
    file: VoterFile, latest_year: int, primary: date | None
) -> tuple[dict[str, date], list[str]]:
    """If the election may be a `primary`, those headed only with a year are put in its season."""
    if (words := file.layout.election_heading) is None:
        return {}, []
    headings = {name: name.lower() for name in file.headings if not ABOUT.search(name.lower())}
    found = {name: match[0] for name, text in headings.items() if (match := DATED.search(text))}
    dates = election_days(found.values(), latest_year)
    days, left_out = {}, []
    for name, text in headings.items():
        is_general, is_primary = re.search(SAYS_GENERAL, text), re.search(SAYS_PRIMARY, text)
        is_worded = bool(words and re.search(words, text, re.IGNORECASE))
        if name in found:
            day, is_bare = dates[found[name]], not re.search("[a-z]{2}", DATED.sub("", text))
            if day and (is_worded or is_bare or day.weekday() == calendar.TUESDAY):
                days[name] = day
            elif day or is_worded:
                left_out.append(name)
        elif (match := YEAR_ALONE.fullmatch(text)) and (
            is_worded or is_general or is_primary or text.isdigit()
        ):
            start = parse_date(f"1/1/{match[1]}", latest_year) or date.min
            is_other = re.search("special|run.?off|pres.*pri|district|assembly", text)
            if is_general and not is_other and not is_primary:
                days[name] = election_day(start.year)
            elif primary and is_primary and not is_other:
                days[name] = start + timedelta(days=primary.timetuple().tm_yday - 1)
            else:
                left_out.append(name)
    return days, left_out
