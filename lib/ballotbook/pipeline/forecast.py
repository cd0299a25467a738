"""The forecast for any day. A backtest is the same call with an earlier date."""

from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from ballotbook.calendar import BACKTEST_CYCLES, CYCLE, election_eve, fitting_day, is_midterm
from ballotbook.errors import BallotBookError
from ballotbook.fingerprint import with_imports
from ballotbook.forecast.cycle import Cycle
from ballotbook.forecast.prior import Fits
from ballotbook.forecast.result import Forecast
from ballotbook.forecast.simulate import DrawTurnout, simulate
from ballotbook.history.view import View
from ballotbook.models.design import Design
from ballotbook.models.poll_cells import PERIOD_ENDS
from ballotbook.models.ratings import rating_sizes
from ballotbook.paths import DATA
from ballotbook.pipeline import race_fits
from ballotbook.pipeline.published import PUBLISHED
from ballotbook.store import Artifact, Tables

SIMS = 20_000
SEED = 2026
FIRST_MONTH = 5
CAMPAIGN_FILES = (*DATA.glob("2026/*polls.csv"), DATA / "2026" / "expert_ratings.csv")
FORECAST_CODE = with_imports("ballotbook.forecast.simulate", "ballotbook.forecast.turnout")


def run(as_of: date, sims: int = SIMS, seed: int = SEED, design: Design = PUBLISHED) -> Forecast:
    """2026 needs only the project's own files; earlier cycles fetch their polls."""
    return run_cycle(load_cycle(View(as_of), design), sims, seed)


def run_cycle(cycle: Cycle, sims: int = SIMS, seed: int = SEED) -> Forecast:
    return simulate(cycle, turnout_simulator(cycle.as_of.year), sims, seed)


def first_pass(as_of: date) -> pd.DataFrame:
    return load_cycle(View(as_of)).first_pass()


def load_cycle(view: View, design: Design = PUBLISHED, fits: Fits | None = None) -> Cycle:
    """`design` may differ from the published one in its polls and errors; else pass its `fits`."""
    _check_day(view.as_of)
    tables = BALLOT.load() if view.cycle == CYCLE else _ballot(view, design)
    return Cycle(
        as_of=view.as_of,
        design=design,
        races=tables["races"],
        nation=tables["nation"],
        seats_not_up=tables["seats_not_up"],
        runoffs=tables["runoffs"],
        rating_sizes=tables["rating_sizes"],
        fits=fits or race_fits.load_fits(view.cycle, PUBLISHED),
        poll_fit=race_fits.load_poll_sizes(view.cycle),
        **campaign(view),
    )


def campaign(view: View) -> Tables:
    """The polls and ratings of the view's own cycle."""
    if view.cycle == CYCLE:
        from ballotbook.history.polls_2026 import polls_2026 as polls
        from ballotbook.history.ratings_2026 import ratings_2026 as ratings
    else:
        from ballotbook.history.polls import past_polls as polls
        from ballotbook.history.ratings import ratings
    tables = {"polls": view(polls), "ratings": view(ratings)}
    return {name: table[table["cycle"] == view.cycle] for name, table in tables.items()}


def with_user_polls(cycle: Cycle, path: Path) -> tuple[Cycle, list[str]]:
    """The cycle with a reader's polls added, and a note for each row that was left out."""
    from ballotbook.history.user_polls import add_user_polls

    # A reader's district polls always count, whether or not the design reads the book's own.
    held = cycle.polls[(cycle.polls["office"] != "house") | cycle.design.uses("house_polls")]
    races = cycle.races.reset_index()
    added, notes = add_user_polls(path, races, held, cycle.as_of, PERIOD_ENDS[-1])
    polls = pd.concat([held, added], ignore_index=True)
    return replace(cycle, polls=polls, design=cycle.design.setting("house_polls", True)), notes


def turnout_simulator(year: int) -> DrawTurnout | None:
    from ballotbook.forecast.turnout import simulate_turnout
    from ballotbook.pipeline.turnout import turnout_prior

    return partial(simulate_turnout, turnout_prior(year)) if is_midterm(year) else None


def shared_turnout(cycle: Cycle, sims: int) -> DrawTurnout | None:
    """One set of turnout draws, to serve many runs of the races."""
    draw = turnout_simulator(cycle.as_of.year)
    if draw is None:
        return None
    turnout = draw(cycle.first_pass(), sims, np.random.default_rng(SEED))
    return lambda *_: turnout


def race_artifacts(year: int) -> tuple[Artifact, ...]:
    """What the first pass of a cycle's races is read from."""
    return (*race_fits.cycle_artifacts(year, PUBLISHED), *([BALLOT] if year == CYCLE else []))


def turnout_artifacts(year: int) -> tuple[Artifact, ...]:
    from ballotbook.pipeline.turnout import prior_artifact

    return (prior_artifact(year),) if is_midterm(year) else ()


def forecast_artifacts(year: int) -> tuple[Artifact, ...]:
    return *race_artifacts(year), *turnout_artifacts(year)


def forecast_inputs(as_of: date) -> Tables:
    """Everything but the fits that a forecast reads, for the key of an artifact made from one."""
    view = View(as_of)
    ballot = {} if view.cycle == CYCLE else _ballot(view, PUBLISHED)
    return {f"{name} {as_of}": table for name, table in (ballot | campaign(view)).items()}


def _ballot(view: View, design: Design) -> Tables:
    from ballotbook.history.cycle_tables import cycle_tables

    tables = cycle_tables(view, design.national_column)
    tables["rating_sizes"] = rating_sizes(tables.pop("past_ratings"))
    return tables


def _check_day(as_of: date) -> None:
    cycles = (*BACKTEST_CYCLES, CYCLE)
    if as_of.year not in cycles:
        raise BallotBookError(
            f"No forecast for {as_of.year}: choose an even year from {cycles[0]} to {CYCLE}."
        )
    first, last = date(as_of.year, FIRST_MONTH, 1), election_eve(as_of.year)
    if not first <= as_of <= last:
        raise BallotBookError(
            f"{as_of} is outside the campaign: choose a day from {first} to {last}."
        )


BALLOT = Artifact(
    name=f"races/{CYCLE}/ballot",
    inputs=lambda: _ballot(View(fitting_day(CYCLE)), PUBLISHED),
    build=lambda tables: tables,
    code=("ballotbook.models.ratings",),
    settings=PUBLISHED.national_column,
)
ARTIFACTS = tuple(a for year in (*BACKTEST_CYCLES, CYCLE) for a in race_artifacts(year))
