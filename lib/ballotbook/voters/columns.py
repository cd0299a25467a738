"""Which columns of a file are read, and what its codes mean."""

import difflib
import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ballotbook.calendar import election_day
from ballotbook.errors import BallotBookError
from ballotbook.voters.dates import read_dates
from ballotbook.voters.files import VoterFile
from ballotbook.voters.layout import ROLES, Layout, plain

BLANKS = ("", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--")
COLUMNS_NAMED = 12


@dataclass(frozen=True)
class Columns:
    roles: dict[str, str]  # the heading of each role, and of `district` in a list of voters
    elections: dict[str, date]  # the headings that are elections
    undated: list[str]  # the headings that look like elections, but give no day

    @property
    def headings(self) -> list[str]:
        return list(dict.fromkeys([*self.roles.values(), *self.elections]))


def choose_columns(file: VoterFile, by: str, latest_year: int) -> Columns:
    layout = file.layout
    roles = {role: name for role in ROLES if (name := layout.find(role, file.headings))}
    elections, undated = _elections(file, latest_year)
    is_history = bool(elections) or "election" in roles
    if is_history and not roles.keys() & {"born", "age", "registered"}:
        kept = {role: name for role, name in roles.items() if role in ("id", "election", "code")}
        return Columns(kept, elections, undated)
    for needed in (["registered"], ["born", "age"]):
        names = [name for role in needed for name in layout.columns.get(role, [])]
        if names and not roles.keys() & set(needed):
            raise BallotBookError(f"{file.source} has no column named {' or '.join(names)}.")
    return Columns(roles | {"district": _district(file, by, elections)}, elections, undated)


def _district(file: VoterFile, by: str, elections: dict[str, date]) -> str:
    if file.layout.is_personal(by):
        raise BallotBookError(f"{by} identifies people, so it is never read: give --by a district.")
    choices = {
        plain(heading): heading
        for heading in file.headings
        if plain(heading) and heading not in elections and not file.layout.is_personal(heading)
    }
    if plain(by) not in choices:
        nearest = difflib.get_close_matches(plain(by), choices, COLUMNS_NAMED, cutoff=0)
        raise BallotBookError(
            f"{file.source} has no column {by!r} for --by; the nearest are "
            f"{', '.join(choices[name] for name in nearest)}."
        )
    return choices[plain(by)]


def _elections(file: VoterFile, latest_year: int) -> tuple[dict[str, date], list[str]]:
    if file.layout.election_heading is None:
        return {}, []
    labels = rf"(?:[\W_]{{0,3}}(?:{file.layout.election_heading})){{0,2}}[\W_]{{0,3}}"
    pattern = re.compile(rf"{labels}(?P<day>.{{0,30}}\d){labels}", re.IGNORECASE)
    texts, days, undated = {}, {}, []
    for heading in file.headings:
        if not (match := pattern.fullmatch(heading)):
            continue
        if not re.fullmatch(r"(20)?\d\d", match["day"]):
            texts[heading] = match["day"]
        elif "general" in heading.lower():
            days[heading] = election_day(2000 + int(match["day"][-2:]))
        else:
            undated.append(heading)
    dates = read_dates(texts.values(), latest_year)
    undated += [name for name, text in texts.items() if not dates[text] and name != text]
    return days | {name: day for name, text in texts.items() if (day := dates[text])}, undated


def tidy(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Without padding, quotes that padding hid, or the `="007"` that keeps leading zeros."""
    cells = pc.utf8_trim(cells, " \t\xa0\ufeff\u200b\x1a")
    if pc.any(pc.ends_with(cells, '"')).as_py():
        cells = pc.replace_substring_regex(cells, '^=?"([^"]*)"$', r"\1")
    return cells


@dataclass
class Codes:
    """Tells votes from other entries, and keeps count so that the user can check."""

    layout: Layout
    counted: Counter[str] = field(default_factory=Counter)
    unknown: Counter[str] = field(default_factory=Counter)

    def are_votes(self, cells: pa.ChunkedArray) -> np.ndarray:
        encoded = cells.combine_chunks().dictionary_encode()
        indices = encoded.indices.to_numpy()
        voted = {code.lower() for code in self.layout.voted}
        not_voted = {*BLANKS, *(code.lower() for code in self.layout.not_voted)}
        is_vote = np.zeros(len(encoded.dictionary), bool)
        codes = tidy(encoded.dictionary).to_pylist()
        for index, (code, times) in enumerate(zip(codes, np.bincount(indices), strict=True)):
            if code.lower() not in not_voted:
                is_vote[index] = not voted or code.lower() in voted
                # Anything longer than a code may have slipped in from a personal column.
                label = code.upper() if len(code) <= 4 else "longer text"
                (self.counted if is_vote[index] else self.unknown)[label] += int(times)
        return is_vote[indices]
