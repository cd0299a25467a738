"""Who could have voted in each past election, and which elections are alike."""

from collections import defaultdict
from datetime import date, timedelta
from enum import StrEnum

import numpy as np

from ballotbook.calendar import election_day, is_midterm
from ballotbook.voters.gaps import Coverage
from ballotbook.voters.roll import YEAR, Roll, day_number

YEARS_OF_HISTORY = 12
# A spring primary is no guide to a November council race, though both are local.
SEASON_DAYS = 80
# Election days shift by up to a week from year to year.
WEEK = 7


class Kind(StrEnum):
    PRESIDENTIAL = "presidential"
    MIDTERM = "midterm"
    EVEN_LOCAL = "even-year local"
    ODD_LOCAL = "odd-year local"


type Slot = tuple[int, Kind]  # so many calendar years before, an election of this kind


def kind_of(day: date) -> Kind:
    """By date, since states' labels mislead. Primaries and specials count as local."""
    if day.year % 2:
        return Kind.ODD_LOCAL
    if day != election_day(day.year):
        return Kind.EVEN_LOCAL
    return Kind.MIDTERM if is_midterm(day.year) else Kind.PRESIDENTIAL


def is_november(day: date) -> bool:
    """Within a week of the day of general elections, in any year."""
    return abs((day - election_day(day.year)).days) <= WEEK


def meant_day(day: date) -> date:
    """A day so near an even year's general election is a slip for it."""
    return election_day(day.year) if day.year % 2 == 0 and is_november(day) else day


class History:
    """A roll's elections, each seen from `lead` days before it, as the coming one is.

    With a `party`, the thing to foresee is who takes that party's primary ballot.
    """

    def __init__(self, roll: Roll, lead: int = 0, party: int = 0) -> None:
        self.roll, self.lead, self.party = roll, lead, party
        days, places = sorted(roll.votes), len(roll.places)
        self.first_vote = np.full(len(roll), np.inf, np.float32)
        ballots = []
        for day in reversed(days):
            rows = np.flatnonzero(roll.voted(day))
            self.first_vote[rows] = day_number(day)
            ballots.append(roll.by_place(rows))
        # Rounded down, so that nobody is turned away on an eighteenth birthday.
        self.adult = roll.born + int(18 * YEAR)
        qualified = np.nan_to_num(np.fmax(self.adult, roll.registered), nan=-np.inf)
        # A recorded vote proves eligibility: a later date of registration is a renewal.
        self.eligible_from = np.minimum(qualified, self.first_vote)
        first = np.searchsorted(np.array([*map(day_number, days)], np.float32), self.eligible_from)
        joined = np.bincount(first * places + roll.place, minlength=(len(days) + 1) * places)
        eligible = joined.reshape(-1, places)[:-1].cumsum(axis=0)
        self.coverage = Coverage(roll, np.array(ballots[::-1]), eligible)
        self.held = {
            d: held for d, held in zip(days, self.coverage.held, strict=True) if held.any()
        }
        self.missing = dict(zip(days, self.coverage.missing, strict=True))
        self.sizes = dict(zip(days, self.coverage.ballots.sum(axis=1), strict=True))

    def is_known_by_party(self, day: date) -> bool:
        return not self.party or bool(self.roll.primaries.get(day))

    def outcome(self, day: date, rows: np.ndarray | None = None) -> np.ndarray:
        return self.roll.voted(day, rows, self.party)

    def last_known(self, day: date) -> date:
        """The last day whose votes a forecast of this election may see."""
        return day - timedelta(days=max(self.lead - WEEK, 1))

    def on_roll(self, day: date, lead: int) -> np.ndarray:
        """Known `lead` days ahead to be eligible. A vote on the day itself is no such knowledge."""
        number = day_number(day)
        qualified = ~(self.adult > number) & ~(self.roll.registered > number - lead)
        return qualified | (self.first_vote <= day_number(self.last_known(day)))

    def could_vote(self, day: date) -> np.ndarray:
        """The rows of those who were on the roll in time, and had something to vote on."""
        return np.flatnonzero(self.on_roll(day, self.lead) & self.held[day][self.roll.place])

    def ballots(self, day: date) -> np.ndarray:
        """The rows of those who voted, in precincts that held the election."""
        return np.flatnonzero(self.outcome(day) & self.held[day][self.roll.place])

    def slots(self, day: date) -> dict[Slot, list[date]]:
        """The elections that make up a voter's record before this one."""
        slots = defaultdict(list)
        for past in self.held:
            years = day.year - past.year
            # This year's primary is telling, but a special election in one town is no stand-in.
            widespread = years > 0 or (self.held[past] | self.missing[past]).mean() > 0.5
            if past <= self.last_known(day) and years <= YEARS_OF_HISTORY and widespread:
                slots[years, kind_of(past)].append(past)
        return dict(slots)

    def comparable(self, day: date) -> list[date]:
        """For each earlier year, its largest election of the same kind, season and stage."""
        years = defaultdict(list)
        for past in filter(self.is_known_by_party, self.held):
            apart = abs(past.timetuple().tm_yday - day.timetuple().tm_yday)
            # In an odd year, September's primary is in the same season as November's election.
            same_stage = is_november(past) == is_november(day)
            alike = kind_of(past) == kind_of(day) and apart <= SEASON_DAYS and same_stage
            if alike and past.year < day.year and past <= self.last_known(day):
                years[past.year].append(past)
        return [max(days, key=self.sizes.__getitem__) for days in years.values()]
