"""The forecast for any day. A backtest is the same call with an earlier date."""

from collections.abc import Iterable
from datetime import date
from functools import partial

import numpy as np
import pandas as pd

from ballotbook import SEED, SIMS
from ballotbook.calendar import (
    BACKTEST_CYCLES,
    LAST_SOURCED_CYCLE,
    PRESIDENTIAL_CYCLES,
    cycle_of,
    election_eve,
    first_day,
    forecast_cycles,
    live_cycle,
)
from ballotbook.errors import BallotBookError
from ballotbook.history.view import View
from ballotbook.races import simulate as races
from ballotbook.races.ballots import ballot_tables, folder_tables
from ballotbook.races.cycle import Cycle
from ballotbook.races.design import PUBLISHED
from ballotbook.races.fits import learned, past
from ballotbook.races.inputs import day_polls, known_ratings
from ballotbook.races.result import Forecast
from ballotbook.races.simulate import DrawTurnout, simulate
from ballotbook.stats.design import Design
from ballotbook.store import Artifact, Tables
from ballotbook.turnout.fits import prior_artifact, turnout_prior
from ballotbook.turnout.simulate import simulate_turnout
from ballotbook.votes.fits import votes_artifact
from ballotbook.votes.simulate import with_votes

FIRST_TURNOUT_FORECAST = BACKTEST_CYCLES[0]
# The national votes are scored from here.
FIRST_FITTED = 1996


def run(as_of: date, sims: int = SIMS, seed: int = SEED, design: Design = PUBLISHED) -> Forecast:
    """A cycle with a folder needs only the project's own files; earlier ones fetch their polls."""
    return run_cycle(load_cycle(View(as_of), design), sims, seed)


def run_cycle(cycle: Cycle, sims: int = SIMS, seed: int = SEED) -> Forecast:
    return with_votes(simulate(cycle, turnout_simulator(cycle.year), sims, seed), cycle.races)


def first_pass(as_of: date) -> pd.DataFrame:
    return races.first_pass(load_cycle(View(as_of)))


def load_cycle(view: View, design: Design = PUBLISHED, fit: Tables | None = None) -> Cycle:
    """`design` may leave out polls or ratings. Any other change needs its own `fit`."""
    check_day(view.as_of)
    return make_cycle(view.as_of, day_tables(view), design, fit)


def day_tables(view: View) -> Tables:
    """All that a forecast reads, but for its fits."""
    tables = ballot_on(view)
    return tables | {"polls": day_polls(tables["races"], view.as_of).polls}


def ballot_on(view: View) -> Tables:
    """All of that but the polls."""
    if view.cycle > LAST_SOURCED_CYCLE:
        tables = folder_tables(view.cycle, view.as_of, past(view.cycle).load())
    else:
        tables = ballot_tables(view)
    return tables | {"ratings": known_ratings(view, view.cycle)}


def make_cycle(
    as_of: date, tables: Tables, design: Design = PUBLISHED, fit: Tables | None = None
) -> Cycle:
    fit = fit or learned(cycle_of(as_of)).load()
    learnt = {"effects": fit["effects"], "values": fit["values"]["mean"]}
    return Cycle(as_of=as_of, design=design, **tables, **learnt)


def tables_by_day(days: Iterable[date]) -> Tables:
    """`day_tables` for many days, as the inputs of an artifact."""
    return {f"{day} {name}": t for day in days for name, t in day_tables(View(day)).items()}


def tables_on(day: date, inputs: Tables) -> Tables:
    prefix = f"{day} "
    return {name.removeprefix(prefix): t for name, t in inputs.items() if name.startswith(prefix)}


def turnout_simulator(year: int) -> DrawTurnout | None:
    return (
        partial(simulate_turnout, turnout_prior(year)) if year >= FIRST_TURNOUT_FORECAST else None
    )


def shared_turnout(cycle: Cycle, sims: int) -> DrawTurnout | None:
    """One set of turnout draws, to serve many runs of the races."""
    draw = turnout_simulator(cycle.year)
    if draw is None:
        return None
    turnout = draw(races.first_pass(cycle), sims, np.random.default_rng(SEED))
    return lambda *_: turnout


def race_artifacts(year: int) -> tuple[Artifact, ...]:
    return (learned(year), past(year)) if year > LAST_SOURCED_CYCLE else (learned(year),)


def turnout_artifacts(year: int) -> tuple[Artifact, ...]:
    return (prior_artifact(year),) if year >= FIRST_TURNOUT_FORECAST else ()


def forecast_artifacts(year: int) -> tuple[Artifact, ...]:
    votes = (votes_artifact(year),) if year >= FIRST_TURNOUT_FORECAST else ()
    return *race_artifacts(year), *turnout_artifacts(year), *votes


def race_cycles() -> list[int]:
    """Before 2010 only the presidency can be replayed."""
    return sorted({*PRESIDENTIAL_CYCLES, *forecast_cycles()})


def check_day(as_of: date) -> None:
    cycle, cycles = cycle_of(as_of), forecast_cycles()
    if cycle not in race_cycles():
        raise BallotBookError(
            f"No forecast for {as_of.year}: choose an even year from {cycles[0]} to {cycles[-1]}."
        )
    first, last = first_day(cycle), election_eve(cycle)
    if not first <= as_of <= last:
        raise BallotBookError(
            f"{as_of} is outside the campaign: choose a day from {first} to {last}."
        )


ARTIFACTS = tuple(
    artifact
    for year in range(FIRST_FITTED, live_cycle() + 1, 2)
    for need in race_artifacts(year)
    for artifact in need.lineage().values()
)
