"""The little that is kept about each voter."""

from dataclasses import dataclass, field
from datetime import date

import numpy as np
import pandas as pd

YEAR = 365.25
EPOCH = date(1970, 1, 1)


def day_number(day: date) -> int:
    return (day - EPOCH).days


@dataclass(frozen=True)
class Roll:
    """An entry for each voter. Days are counted from 1970, and are NaN where unknown."""

    ids: pd.Series
    born: np.ndarray
    registered: np.ndarray
    precinct: np.ndarray  # numbered from 0
    district: pd.Categorical  # missing for those who live in none
    votes: dict[date, np.ndarray]  # from np.packbits, so that ten million voters fit in memory
    as_of: date
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.born)

    def voted(self, day: date) -> np.ndarray:
        return np.unpackbits(self.votes[day], count=len(self)).view(bool)

    def by_district(self, rows: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        """The number of these voters in each district, or the sum of their weights."""
        size = len(self.district.categories) + 1
        return np.bincount(self.district.codes[rows].astype(np.int32) + 1, weights, size)[1:]
