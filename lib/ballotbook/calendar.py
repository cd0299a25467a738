"""The dates of a cycle, and the cycles that have a folder in data/."""

from datetime import date, timedelta

from ballotbook.reads import data_file, data_files
from ballotbook.settings import cycle_setting
from ballotbook.store import remembered
from ballotbook.uploads.reading import read_table
from ballotbook.uploads.results import ALIASES

# Version 1 forecast this election blind, so the book replays its campaign day by day.
REPLAY_CYCLE = 2026
# Pinned sources reach this far. Each later cycle is described by its folder.
LAST_SOURCED_CYCLE = 2024
BACKTEST_CYCLES = tuple(range(2010, LAST_SOURCED_CYCLE + 1, 2))
PRESIDENTIAL_CYCLES = tuple(range(2000, LAST_SOURCED_CYCLE + 1, 4))


def described_cycles() -> list[int]:
    return [int(name[:4]) for name in data_files("[0-9][0-9][0-9][0-9]/cycle.toml")]


def closed_cycles() -> list[int]:
    """The folders that are history. The newest never is, so nothing in it can reach a fit."""
    return [cycle for cycle in described_cycles()[:-1] if has_results(cycle)]


def live_cycle() -> int:
    """The first with no results. Until there is such a folder, the newest still leads."""
    return next(cycle for cycle in described_cycles() if cycle not in closed_cycles())


def last_finished_cycle() -> int:
    return max(filter(has_results, forecast_cycles()))


def default_day() -> date:
    """The live cycle's `as_of`, or once its results are in, its election eve."""
    cycle = live_cycle()
    if has_results(cycle):
        return election_eve(cycle)
    return min(cycle_setting(cycle, "as_of"), election_eve(cycle))


def forecast_cycles() -> list[int]:
    return [*BACKTEST_CYCLES, *closed_cycles(), live_cycle()]


@remembered
def has_results(cycle: int) -> bool:
    """Of its general election. Those of the odd year, or of a special election, are only news."""
    if cycle <= LAST_SOURCED_CYCLE:
        return True
    path = data_file(f"{cycle}/results.csv")
    if not path.exists():
        return False
    table = read_table(path, ["race_id winner_party"], ALIASES, may_be_empty=True)
    called = table.text("race_id")[table.text("winner_party") != ""]
    return bool(called.str.match(rf"(?i){cycle}(?!.*special)").any())


def cycle_of(day: date) -> int:
    """A cycle runs from 1 January after the last election."""
    return day.year + day.year % 2


def cycle_start(cycle: int) -> date:
    return date(cycle - 1, 1, 1)


def first_day(cycle: int) -> date:
    """The first that can be forecast."""
    return date(cycle, 5, 1) if cycle <= LAST_SOURCED_CYCLE else cycle_setting(cycle, "first_day")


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
    if year > LAST_SOURCED_CYCLE:
        midterm_of_the_term = (year - 1) // 4 * 4 + 2
        return {"D": 1, "R": -1}[cycle_setting(midterm_of_the_term, "president_party")]
    changes = (1953, 1961, 1969, 1977, 1981, 1993, 2001, 2009, 2017, 2021)
    return (-1) ** sum(year >= change for change in changes)
