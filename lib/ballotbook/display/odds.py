"""Who is favoured in a race, and the bands of odds that maps and tables colour."""

from typing import Any

import numpy as np
import pandas as pd

from ballotbook.calendar import LAST_SOURCED_CYCLE
from ballotbook.display import theme, words
from ballotbook.history.folder.results import AWAITING, DECIDED, FORECAST

# The favourite's least chance in each band. Below them all, a race is a toss-up.
STRENGTHS = {"safe": 0.95, "likely": 0.75, "lean": 0.6}
# Each band's name, fill, and the colour of text on that fill.
BANDS = {
    "safe-d": ("Safe D", "#1c5aa6", "#ffffff"),
    "likely-d": ("Likely D", "#6f9fd6", "#11151a"),
    "lean-d": ("Lean D", "#bcd4ee", "#11151a"),
    "toss-up": ("Toss-up", "#e9e2cf", "#11151a"),
    "lean-r": ("Lean R", "#f5c2b8", "#11151a"),
    "likely-r": ("Likely R", "#e5826f", "#11151a"),
    "safe-r": ("Safe R", "#b9362c", "#ffffff"),
    "independent": ("Independent", "#e6b422", "#11151a"),
}
PARTY_COLOURS = {"D": theme.DEM, "R": theme.REP, "I": theme.IND}
UNNAMED = {"D": "The Democrat", "R": "The Republican", "I": "The independent"}
BAND_NOTE = (
    "The favourite wins at least {safe:.0f} times in 100 in a safe race, {likely:.0f} in a likely "
    "one and {lean:.0f} in one that leans."
).format(**{name: 100 * least for name, least in STRENGTHS.items()})


def with_favourite(races: pd.DataFrame) -> pd.DataFrame:
    """Adds the `favourite` party's letter, its `chance`, its `band`, and if it is `in_play`."""
    dem = races["dem_win_prob"]
    rep = races.get("rep_win_prob", 1 - dem)
    sides = races.get("dem_side", "D"), races.get("rep_side", "R")
    table = races.assign(favourite=np.where(dem > rep, *sides), chance=np.maximum(dem, rep))
    # A decided race may have gone to neither side.
    third = np.where(sides[0] == "I", "D", "I")
    table["favourite"] = table["favourite"].mask(table["chance"] == 0, third)
    table["chance"] = table["chance"].replace(0, 1.0)
    bands = list(map(_band, table["favourite"], table["chance"]))
    return table.assign(band=bands, in_play=table["chance"].map(strength) != "safe")


def strength(chance: float) -> str:
    """Nothing in a toss-up. Odds that are printed as 95 in 100 count as that."""
    printed = words.whole_odds(chance) / 100
    return next((name for name, least in STRENGTHS.items() if printed >= least), "")


def _band(party: str, chance: float) -> str:
    if not strength(chance):
        return "toss-up"
    return "independent" if party == "I" else f"{strength(chance)}-{party.lower()}"


def status(race: Any) -> str:
    """Past years' races and the releases' have none."""
    return getattr(race, "status", FORECAST)


def ballot(race: Any) -> list[tuple[str, str]]:
    """Names and party of each side. A side may have several names, or as yet only its party's."""
    dem, rep = race.dem_candidate, race.rep_candidate
    if race.contested or status(race) == DECIDED:
        dem, rep = dem or UNNAMED[race.dem_side], rep or UNNAMED[race.rep_side]
    sides = [(dem, race.dem_side), (race.third_candidate, "D"), (rep, race.rep_side)]
    return [(names.replace("; ", ", "), party) for names, party in sides if names]


def named(names: str, party: str) -> str:
    return names if names == UNNAMED[party] else f"{names} ({party})"


def nominees(race: Any) -> str:
    """Who is standing or, before anyone is, what is at stake."""
    if race.dem_candidate or race.rep_candidate:
        return " v ".join(named(*side) for side in ballot(race)).replace(" v The ", " v the ")
    if race.office == "president":
        return words.counted(race.electors, "elector")
    if status(race) == DECIDED:
        return f"Voted on {words.day(race.election_date)}"
    if not race.incumbency:
        return "Open seat"
    holder = race.incumbent or "its sitting member"
    return f"Held by {holder} ({race.dem_side if race.incumbency > 0 else race.rep_side})"


def margin(race: Any, share: float, digits: int = 0) -> str:
    return words.margin(share, race.dem_side, race.rep_side, digits)


def is_first_round(race: Any) -> bool:
    """Whether its share is that of an all-party round, and its odds those of the round after."""
    return getattr(race, "rule", "") == "first_round"


def contest(race: Any) -> str:
    """The `nominees`, for a row that also gives the odds and the lead."""
    sentences = [nominees(race)]
    if status(race) == AWAITING:
        sentences.append("Awaiting its result")
    if is_first_round(race) and race.contested:
        sentences.append("The lead is the first round’s")
    return ". ".join(sentences)


def label(race: Any) -> str:
    if status(race) == DECIDED:
        return f"{race.favourite} won"
    return f"{race.favourite} {words.in_100(race.chance) if race.contested else 'certain'}"


def summary(race: Any) -> str:
    """One line on a row of `with_favourite`, for hover text."""
    if status(race) == DECIDED:
        return label(race)
    if not getattr(race, "contested", True):
        return f"{race.favourite} holds a one-party seat"
    line = f"{race.favourite} wins {words.in_100(race.chance)}"
    if not hasattr(race, "dem_share"):
        return line
    sides = getattr(race, "dem_side", "D"), getattr(race, "rep_side", "R")
    lead = "first-round lead" if is_first_round(race) else "lead"
    return f"{line}; expected {lead} {words.margin(race.dem_share, *sides)}"


def tip(race: Any) -> str:
    """Hover text. After "|" comes an address, which the site follows on a click."""
    if not hasattr(race, "dem_candidate"):
        district = getattr(race, "district", 0) or ""
        return f"{words.STATES[race.state]} {district}".strip() + f"; {summary(race)}"
    lines = [words.race_name(race.race_id), nominees(race), summary(race)]
    return "; ".join(lines).replace("|", "/") + link(race.race_id)


def has_page(race_id: str) -> bool:
    return int(race_id[:4]) > LAST_SOURCED_CYCLE


def link(race_id: str) -> str:
    """The end of a tip."""
    return f"|chapters/races.html#{race_id}" if has_page(race_id) else ""
