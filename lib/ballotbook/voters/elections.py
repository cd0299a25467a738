"""Who could have voted in each past election, and which elections are alike."""

from collections import defaultdict
from datetime import date, timedelta
from enum import StrEnum

import numpy as np

from ballotbook.calendar import election_day, is_midterm
from ballotbook.voters.roll import YEAR, Roll, day_number

YEARS_OF_HISTORY = 12
# People who move bring their votes with them, so one ballot does not show that a precinct held an
# election. Its turnout must reach this, and this part of the turnout where most ballots were cast.
LEAST_TURNOUT, LEAST_PART = 0.02, 0.15
# A November with a lower turnout than this has been recorded only in part.
LEAST_NOVEMBER_TURNOUT = 0.1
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


class History:
    """A roll's elections, each seen from `lead` days before it, as the coming one is."""

    def __init__(self, roll: Roll, lead: int = 0) -> None:
        self.roll, self.lead = roll, lead
        self.first_vote = np.full(len(roll), np.inf, np.float32)
        for day in sorted(roll.votes, reverse=True):
            self.first_vote[roll.voted(day)] = day_number(day)
        # Rounded down, so that nobody is turned away on an eighteenth birthday.
        self.adult = roll.born + int(18 * YEAR)
        qualified = np.nan_to_num(np.fmax(self.adult, roll.registered), nan=-np.inf)
        # A recorded vote proves eligibility: a later date of registration is a renewal.
        self.eligible_from = np.minimum(qualified, self.first_vote)
        held = {day: self._precincts_voting(day) for day in sorted(roll.votes)}
        self.held = {day: precincts for day, precincts in held.items() if precincts.any()}

    def _precincts_voting(self, day: date) -> np.ndarray:
        precinct, size = self.roll.precinct, self.roll.precinct.max() + 1
        ballots = np.bincount(precinct[self.roll.voted(day)], minlength=size)
        eligible = np.bincount(precinct[self.eligible_from <= day_number(day)], minlength=size)
        if kind_of(day) in (Kind.PRESIDENTIAL, Kind.MIDTERM):
            return np.full(size, ballots.sum() > LEAST_NOVEMBER_TURNOUT * eligible.sum())
        turnout = ballots / np.maximum(eligible, 1)
        typical = float(turnout @ ballots) / max(int(ballots.sum()), 1)
        return turnout >= max(LEAST_TURNOUT, LEAST_PART * typical)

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
        return np.flatnonzero(self.on_roll(day, self.lead) & self.held[day][self.roll.precinct])

    def ballots(self, day: date) -> np.ndarray:
        """The rows of those who voted, in precincts that held the election."""
        return np.flatnonzero(self.roll.voted(day) & self.held[day][self.roll.precinct])

    def slots(self, day: date) -> dict[Slot, list[date]]:
        """The elections that make up a voter's record before this one."""
        slots = defaultdict(list)
        for past in self.held:
            years = day.year - past.year
            # This year's primary is telling, but a special election in one town is no stand-in.
            widespread = years > 0 or self.held[past].mean() > 0.5
            if past <= self.last_known(day) and years <= YEARS_OF_HISTORY and widespread:
                slots[years, kind_of(past)].append(past)
        return dict(slots)

    def comparable(self, day: date) -> list[date]:
        """For each earlier year, its largest election of the same kind and season."""
        years = defaultdict(list)
        for past in self.held:
            apart = abs(past.timetuple().tm_yday - day.timetuple().tm_yday)
            alike = kind_of(past) == kind_of(day) and apart <= SEASON_DAYS
            if alike and past.year < day.year and past <= self.last_known(day):
                years[past.year].append(past)
        return [max(days, key=lambda d: self.roll.voted(d).sum()) for days in years.values()]
