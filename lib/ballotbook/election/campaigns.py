"""What a past cycle looked like on each day of the backtest, and how it came out."""

from datetime import date
from functools import partial

import pandas as pd

from ballotbook.calendar import LAST_SOURCED_CYCLE, closed_cycles, fitting_day
from ballotbook.election.predictions import outcomes
from ballotbook.election.run import FIRST_FITTED, day_tables
from ballotbook.election.walk import campaign_days
from ballotbook.fingerprint import hash_code
from ballotbook.history.view import View
from ballotbook.races.ballots import ballot_tables
from ballotbook.races.fits import known, past
from ballotbook.races.inputs import day_polls, known_ratings
from ballotbook.sources.download import fetch
from ballotbook.store import Artifact, Tables

# The folder of 2026 holds only its nominees' polls, and none of the generic ballot before May.
EARLY_LISTS = {2026: ("nyt_house_polls_2026_05", "nyt_senate_polls_2026_05")}


def walked_cycles() -> list[int]:
    return [*range(FIRST_FITTED, LAST_SOURCED_CYCLE + 1, 2), *closed_cycles()]


def campaign(cycle: int) -> Tables:
    """Each day's tables, as `run.tables_on` takes them, and the cycle's `outcomes`."""
    build = partial(_campaign, cycle)
    name = f"campaign-{hash_code(build)}"
    return Artifact(name, build=build, needs=campaign_needs(cycle), committed=False).load()


def campaign_needs(cycle: int) -> tuple[Artifact, ...]:
    return (past(cycle),) if cycle > LAST_SOURCED_CYCLE else ()


def campaign_and_past(cycle: int) -> Tables:
    """With the tables that its model learns from."""
    return campaign(cycle) | known(cycle)


def _campaign(cycle: int, _: Tables) -> Tables:
    days = campaign_days(cycle).values()
    tables = {f"{day} {name}": table for day in days for name, table in _known_on(day).items()}
    return tables | {"outcomes": outcomes(cycle)}


def _known_on(day: date) -> dict[str, pd.DataFrame]:
    """A closed folder may not date its nominees, so until they count, its ballot is history's."""
    view = View(day)
    if view.cycle > LAST_SOURCED_CYCLE and day >= fitting_day(view.cycle):
        return day_tables(view)
    tables = ballot_tables(view) | {"ratings": known_ratings(view, view.cycle)}
    added = [fetch(source) for source in EARLY_LISTS.get(view.cycle, ())]
    polls = day_polls(tables["races"], day, added).polls
    # A fetched list is named by its path, which must not reach a key that other machines check.
    names = {str(path): path.name for path in added}
    return tables | {"polls": polls.replace({"source": names})}
