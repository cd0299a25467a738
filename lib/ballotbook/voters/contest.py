"""The votes that win a contest, given its ballots."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ballotbook.errors import BallotBookError

MOST_SEATS = 100


@dataclass(frozen=True)
class Contest:
    seats: int = 1
    votes_each: int = 1
    roll_off: float = 0  # the share of ballots that leave this contest blank

    def __post_init__(self) -> None:
        if not 1 <= self.seats <= MOST_SEATS:
            raise BallotBookError(f"--seats must be from 1 to {MOST_SEATS}.")
        if not 1 <= self.votes_each <= self.seats:
            raise BallotBookError("--votes-each must be from 1 to the number of seats.")
        if not 0 <= self.roll_off < 1:
            raise BallotBookError("--roll-off must be at least 0 and under 1: write 15% as 0.15.")

    def win_number(self, ballots: pd.Series) -> pd.Series:
        """Enough backers that the other voters, however they combine, cannot fill every seat.

        With as many votes each as there are seats, one included, it is floor(N / 2) + 1.
        """
        voting = np.ceil((ballots * (1 - self.roll_off)).round(6)).astype(int)
        return voting * self.votes_each // (self.votes_each + self.seats) + 1
