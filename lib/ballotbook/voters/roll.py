"""The little that is kept about each voter."""

import re
from dataclasses import dataclass, field
from datetime import date

import numpy as np
import pandas as pd

YEAR = 365.25
EPOCH = date(1970, 1, 1)
PARTIES = {1: "Democratic", 2: "Republican", 3: "Libertarian", 4: "Green"}
# Alone, or beside the way of voting: DE is early, and RA or AR absentee.
PARTY_WORDS = {
    1: r"d[ae]?|ad|dem|demo\w*|dfl",
    2: r"r[ae]?|ar|rep|repub\w*|gop",
    3: r"l|lib|libertarians?",
    4: r"g|gre|grn|greens?",
}


def day_number(day: date) -> int:
    return (day - EPOCH).days


def party_number(text: str) -> int:
    """1 for `D`, `Dem.` or `Democratic - Absentee`, and 0 for no party or another."""
    found = (n for n, words in PARTY_WORDS.items() if re.search(rf"(?i)\b({words})\b", text))
    return next(found, 0)


@dataclass(frozen=True)
class Roll:
    """An entry for each voter. Days are counted from 1970, and are NaN where unknown."""

    ids: pd.Series
    born: np.ndarray
    registered: np.ndarray
    place: np.ndarray  # a row of `places`
    places: pd.DataFrame  # `district` (missing if none), `precinct`, `county`, and any `doubt`
    votes: dict[date, np.ndarray]  # from np.packbits, so that ten million voters fit in memory
    as_of: date
    party: np.ndarray  # of registration, numbered as in PARTIES
    # The party primaries, with each party's ballots where the file tells them apart.
    primaries: dict[date, dict[int, np.ndarray]] = field(default_factory=dict)
    unlabelled: list[date] = field(default_factory=list)  # may be primaries, for all the file says
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.born)

    @property
    def districts(self) -> pd.Index:
        return self.places["district"].cat.categories

    def district(self, rows: np.ndarray) -> np.ndarray:
        """The number of each voter's district, or -1."""
        return self.places["district"].cat.codes.to_numpy()[self.place[rows]]

    def voted(self, day: date, rows: np.ndarray | None = None, party: int = 0) -> np.ndarray:
        """Whether everyone, or those in these ascending rows, took a ballot, or this party's."""
        bits = self.votes[day]
        if party:
            bits = self.primaries[day].get(party, np.zeros_like(bits))
        if rows is None or not len(rows):
            return np.unpackbits(bits, count=len(self) if rows is None else 0).view(bool)
        start = rows[0] // 8
        return np.unpackbits(bits[start : rows[-1] // 8 + 1]).view(bool).take(rows - 8 * start)

    def by_place(self, rows: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """The number of these voters in each place, or the sum of their weights."""
        return np.bincount(self.place[rows], weights, len(self.places))

    def by_district(self, rows: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        return self.pooled(self.by_place(rows, weights))

    def pooled(self, by_place: np.ndarray) -> np.ndarray:
        """Places' figures, summed into districts'."""
        codes = self.places["district"].cat.codes.to_numpy(np.int32) + 1
        return np.bincount(codes, by_place, len(self.districts) + 1)[1:]
