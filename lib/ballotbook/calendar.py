"""The dates of a cycle."""

from datetime import date, timedelta

CYCLE = 2026
BACKTEST_CYCLES = tuple(range(2010, CYCLE, 2))


def election_day(year: int) -> date:
    """The Tuesday after the first Monday of November."""
    second = date(year, 11, 2)
    return second + timedelta(days=(1 - second.weekday()) % 7)


def election_eve(year: int) -> date:
    return election_day(year) - timedelta(days=1)


def fitting_day(year: int) -> date:
    """A cycle's models are fitted once, on what was known on this day."""
    return date(year, 9, 1)


def backtest_dates(year: int) -> tuple[date, date]:
    return date(year, 10, 1), election_eve(year)


def is_midterm(year: int) -> bool:
    return year % 4 == 2


def president_party(year: int) -> int:
    """+1 if a Democrat held the White House that November, and -1 if a Republican did."""
    changes = (1953, 1961, 1969, 1977, 1981, 1993, 2001, 2009, 2017, 2021, 2025)
    return (-1) ** sum(year >= change for change in changes)
