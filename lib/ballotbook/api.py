"""What `import ballotbook` offers. docs/python.md is its manual."""

import math
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date, datetime
from numbers import Real
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from ballotbook import SEED, SIMS
from ballotbook.calendar import BACKTEST_CYCLES, default_day, live_cycle
from ballotbook.election.campaigns import walked_cycles
from ballotbook.election.experiment import Experiment, compare, quick_forecast
from ballotbook.election.run import load_cycle, race_cycles, run
from ballotbook.election.tables import write_forecast
from ballotbook.election.walk import AUTUMN, campaign_days
from ballotbook.errors import BallotBookError
from ballotbook.history.folder.races import folder_races
from ballotbook.history.president_results import contests
from ballotbook.history.races import races
from ballotbook.history.view import View
from ballotbook.polls.design import NOISE, POLL_DRIFT, POLL_ERRORS, SHIFTS
from ballotbook.publish.registry import BY_NAME
from ballotbook.races.design import (
    FUNDAMENTALS,
    INPUTS,
    NATIONAL,
    ODD_YEAR,
    PRESIDENTIAL,
    PUBLISHED,
    RACE_ERRORS,
    RATINGS,
)
from ballotbook.races.fits import known
from ballotbook.races.result import Forecast
from ballotbook.scorecard.card import Scorecard
from ballotbook.scorecard.files import score_files
from ballotbook.stats.design import Design, Prior
from ballotbook.stats.inference import inference_data
from ballotbook.uploads.places import nearest_races, race_ids, spelt_id
from ballotbook.votes.swing import Swing, swung

_GROUPS = (
    NATIONAL,
    PRESIDENTIAL,
    ODD_YEAR,
    FUNDAMENTALS,
    *RACE_ERRORS.values(),
    SHIFTS,
    NOISE,
    *POLL_DRIFT.values(),
    *POLL_ERRORS.values(),
    RATINGS,
)
_PRIORS = {name: prior for group in _GROUPS for name, prior in group.items()}
# A new predictor's prior: about two points of vote share for each unit, either way.
PREDICTOR_SPREAD = 0.08
LEAST_SIMS = 1


def forecast(
    as_of: date | str | None = None,
    design: Design | None = None,
    columns: pd.DataFrame | None = None,
    sims: int = SIMS,
    seed: int = SEED,
) -> Forecast:
    """The published forecast for a day, or that of a `design`, which is refitted in memory."""
    day, sims, seed = _day(as_of), _whole("sims", sims, LEAST_SIMS), _whole("seed", seed, 0)
    if design is None:
        if columns is not None:
            raise BallotBookError(
                "columns change nothing without a design whose predictors use them."
            )
        return run(day, sims, seed)
    return quick_forecast(day, _design(design), _by_race(columns), sims, seed)


def swing(
    forecast: Forecast, *, hispanic: float = 0, black: float = 0, college: float = 0
) -> Swing:
    """The races and chambers, if each group moved so many points of lead towards the Democrats."""
    points = {"hispanic": hispanic, "black": black, "college": college}
    return swung(forecast, load_cycle(View(forecast.as_of)).races, points)


def posterior(name: str) -> xr.DataTree:
    """A stored fit, such as `races/2026/race-errors`, as ArviZ takes it."""
    tables = BY_NAME[name].load() if name in BY_NAME else {}
    if "statistics" not in tables:
        raise BallotBookError(
            f"{name!r} is not a sampled fit. Try races/{live_cycle()}/race-errors."
        )
    return inference_data(tables)


def training_tables(cycle: int | None = None) -> dict[str, pd.DataFrame]:
    """The `races`, `nation`, `polls` and `ratings` from which a cycle's race model learns."""
    cycle = live_cycle() if cycle is None else cycle
    _check("cycle", [cycle], race_cycles())
    return {name: table.copy() for name, table in known(cycle).items()}


def score(
    forecast: Forecast | Path | str, results: pd.DataFrame | Path | str | None = None
) -> Scorecard:
    """A forecast, its folder or a release, against a table or file as `ballotbook score` takes it,
    or else the results that the project holds."""
    with tempfile.TemporaryDirectory() as scratch:
        if isinstance(forecast, Forecast):
            write_forecast(forecast, Path(scratch), compact=True)
            forecast = scratch
        if isinstance(results, pd.DataFrame):
            results.to_csv(saved := Path(scratch) / "results.csv", index=any(results.index.names))
            results = saved
        path = None if results is None else _path("results", results, "a table or a file")
        return score_files(_path("forecast", forecast, "a forecast or its folder"), path).card


def priors() -> pd.DataFrame:
    """Every prior of the races and polls, by the name that `design` takes."""
    return pd.DataFrame(map(vars, _PRIORS.values()), index=list(_PRIORS))


def design(
    priors: Mapping[str, tuple[float, float]] | None = None,
    predictors: Mapping[str, str] | None = None,
    inputs: Iterable[str] = PUBLISHED.inputs,
) -> Design:
    """The published design, with other `priors` (a centre and a spread, by name), more
    `predictors` (Python expressions in the races' columns, by name), or other `inputs`."""
    base, priors, predictors = Design(tuple(inputs)), priors or {}, predictors or {}
    _check("input", base.inputs, INPUTS)
    for name, pair in priors.items():
        if not (np.shape(pair) == (2,) and all(map(_is_number, pair))):
            raise BallotBookError(f"{name}: give a centre and a spread, as in (0.08, 0.1).")
    _check("prior that is on", priors, [*base.priors(_PRIORS), *predictors])
    if taken := predictors.keys() & {*_PRIORS, "spread"}:
        raise BallotBookError(f"The model already has a term named {taken.pop()!r}.")
    extras = {name: Prior(name, 0, PREDICTOR_SPREAD, column=c) for name, c in predictors.items()}
    changed = {
        n: replace((_PRIORS | extras)[n], centre=c, spread=s) for n, (c, s) in priors.items()
    }
    for name, prior in changed.items():
        if prior.spread <= 0 or (prior.size and prior.centre <= 0):
            raise BallotBookError(f"{name}: a spread, and the centre of a size, must be above 0.")
    extras = {name: changed.pop(name, prior) for name, prior in extras.items()}
    return replace(base, changed_priors=tuple(changed.items()), extra_terms=tuple(extras.items()))


def experiment(
    design: Design,
    columns: pd.DataFrame | None = None,
    as_of: date | str | None = None,
    cycles: Iterable[int] | None = None,
    sims: int = SIMS,
    whole_campaign: bool = False,
) -> Experiment:
    """The backtest and the forecast, under the published design and under yours.

    It walks 1 October and the eve or, for the `whole_campaign`, all that the rule scores.
    """
    if cycles is None:
        cycles = walked_cycles() if whole_campaign else BACKTEST_CYCLES
    horizons = list(campaign_days(live_cycle())) if whole_campaign else AUTUMN
    cycles = list(dict.fromkeys(cycles)) if isinstance(cycles, Iterable) else [cycles]
    if not cycles:
        raise BallotBookError(f"Give at least one cycle, as in cycles=[{BACKTEST_CYCLES[-1]}].")
    _check("cycle to walk forward over", cycles, walked_cycles())
    day, sims = _day(as_of), _whole("sims", sims, LEAST_SIMS)
    return compare(day, _design(design), _by_race(columns), cycles, horizons, sims)


def _day(as_of: object) -> date:
    if as_of is None:
        return default_day()
    try:
        return datetime.fromisoformat(str(as_of)).date()
    except ValueError as error:
        raise BallotBookError(f"{as_of!r} is not a day: write it as '{default_day()}'.") from error


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and math.isfinite(value)


def _whole(name: str, value: float, least: int) -> int:
    if not _is_number(value) or value % 1 or value < least:
        raise BallotBookError(f"{name} must be a whole number, {least} or more, and is {value!r}.")
    return int(value)


def _path(name: str, given: object, wanted: str) -> Path:
    if not isinstance(given, str | PathLike):
        raise BallotBookError(f"{name} must be {wanted}, and is of type {type(given).__name__}.")
    return Path(given)


def _design(given: object) -> Design:
    if not isinstance(given, Design):
        raise BallotBookError(
            f"design must come from ballotbook.design(), and is of type {type(given).__name__}. "
            "Give other arguments by name, as in sims=1000."
        )
    return given


def _by_race(columns: pd.DataFrame | None) -> pd.DataFrame:
    """Under our spelling of each id, since a race that is not found would be given nought."""
    if columns is None:
        return pd.DataFrame()
    table = pd.DataFrame(columns)
    table = table.set_index("race_id") if "race_id" in table else table
    typed = pd.Series(table.index.map(str), dtype=str)
    ours = pd.concat([races(), contests(), folder_races(live_cycle())])["race_id"]
    ids = race_ids(typed, ours)
    # A table may well reach beyond the elections that can be forecast.
    year = typed.map(spelt_id).astype(str).str[:4].astype(float)
    is_beyond = (year < min(race_cycles())) | (year > max(race_cycles()))
    if len(unknown := typed[ids.isna() & (~is_beyond | ids.isna().all())]):
        raise BallotBookError(
            f"columns must be by race id, and {unknown.iloc[0]!r} is no race"
            f"{nearest_races(unknown, ours).iloc[0]}."
        )
    table = table.set_axis(ids)[ids.notna().to_numpy()]
    if table.index.has_duplicates:
        raise BallotBookError(f"columns gives {table.index[table.index.duplicated()][0]} twice.")
    if len(text := table.select_dtypes(exclude=["number", "bool"]).columns):
        raise BallotBookError(f"columns must hold numbers, and {text[0]!r} does not.")
    return table.astype(float)


def _check(kind: str, given: Iterable[object], known: Iterable[object]) -> None:
    choices = list(known)
    if unknown := [name for name in given if name not in choices]:
        raise BallotBookError(
            f"{unknown[0]!r} is no {kind}. Choose from {', '.join(map(str, choices))}."
        )
