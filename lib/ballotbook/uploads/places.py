"""States and races, by whatever name a user's table gives them."""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable

import pandas as pd

from ballotbook.uploads.table import converted

STATES = {
    "AL": "Alabama", "AK": "Alaska", "AZ": "Arizona", "AR": "Arkansas", "CA": "California",
    "CO": "Colorado", "CT": "Connecticut", "DE": "Delaware", "DC": "District of Columbia",
    "FL": "Florida", "GA": "Georgia", "HI": "Hawaii", "ID": "Idaho", "IL": "Illinois",
    "IN": "Indiana", "IA": "Iowa", "KS": "Kansas", "KY": "Kentucky", "LA": "Louisiana",
    "ME": "Maine", "MD": "Maryland", "MA": "Massachusetts", "MI": "Michigan", "MN": "Minnesota",
    "MS": "Mississippi", "MO": "Missouri", "MT": "Montana", "NE": "Nebraska", "NV": "Nevada",
    "NH": "New Hampshire", "NJ": "New Jersey", "NM": "New Mexico", "NY": "New York",
    "NC": "North Carolina", "ND": "North Dakota", "OH": "Ohio", "OK": "Oklahoma", "OR": "Oregon",
    "PA": "Pennsylvania", "RI": "Rhode Island", "SC": "South Carolina", "SD": "South Dakota",
    "TN": "Tennessee", "TX": "Texas", "UT": "Utah", "VT": "Vermont", "VA": "Virginia",
    "WA": "Washington", "WV": "West Virginia", "WI": "Wisconsin", "WY": "Wyoming",
    "US": "United States",
}  # fmt: skip
FEDERAL = "(?:us|unitedstates)"
OTHER_PRESIDENTS = "commission|council|board|village|borough|town|city|parish|school"
OFFICES = {
    "senate": f"{FEDERAL}senat(?:e|or).*|senate$|senatorincongress",
    "house": f"{FEDERAL}(?:house|rep|congress).*|house$|representativeincongress|congress$",
    "governor": "governor(?:$|(?:and)?(?:lieutenant|lt))",
    "president": f"(?:electors?(?:for|of))?{FEDERAL}?president(?!.*(?:{OTHER_PRESIDENTS}))",
}
RACE_ID = re.compile(r"(\d{4}) ?([a-z]+) ([a-z]{2}) ?(\d{1,2}|al|at large|special)?")


def state_codes(typed: pd.Series) -> pd.Series:
    """From a code or a name, in any letter case. NaN for anything else."""
    codes = {_letters(name): code for code, full in STATES.items() for name in (code, full)}
    codes |= {"washingtondc": "DC", "usa": "US", "national": "US"}
    return converted(typed, lambda name: codes.get(_letters(name)))


def offices(typed: pd.Series) -> pd.Series:
    """Our name for "U.S. Senate" and the like. NaN for any other office."""

    def office(name: str) -> str | None:
        found = (ours for ours, form in OFFICES.items() if re.match(form, _letters(name)))
        return next(found, None)

    return converted(typed, office)


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower())


def spelt_id(typed: str) -> str | None:
    """Our spelling of a race id, whether or not there is such a race."""
    if not (parts := RACE_ID.fullmatch(" ".join(re.findall("[a-z0-9]+", typed.lower())))):
        return None
    year, office, state, seat = parts.groups("")
    if seat not in ("", "special"):
        seat = f"{max(int(seat), 1) if seat.isdigit() else 1:02}"
    return f"{year}-{office}-{state.upper()}-{seat}".rstrip("-")


def race_ids(typed: pd.Series, known: Iterable[str]) -> pd.Series:
    """Each row's race, or NaN if it is none of those known. Where a state has one race for an
    office, `-special` or its district may be left off."""
    by_state = defaultdict(list)
    for race in (known := list(known)):
        by_state["-".join(race.split("-")[:3])].append(race)
    ids = {short: races[0] for short, races in by_state.items() if len(races) == 1}
    ids |= {race: race for race in known}
    return converted(typed, lambda text: ids.get(spelt_id(text) or ""))


def nearest_races(typed: pd.Series, known: Iterable[str]) -> pd.Series:
    """A hint for each of the first few unknown ids. It never leads to another state."""
    known = list(known)

    def hint(text: str) -> str:
        words = re.findall("[A-Z]+", text.upper())
        same_state = {race.lower(): race for race in known if race.split("-")[2] in words}
        same_office = [race for race in same_state if race.split("-")[1].upper() in words]
        near = difflib.get_close_matches(text.lower()[:60], same_office or same_state, n=1)
        return "".join(f" (nearest: {same_state[race]})" for race in near)

    return typed.map({text: hint(text) for text in typed.unique()[:100]}).fillna("").astype(str)
