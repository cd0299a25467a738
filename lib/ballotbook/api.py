"""What `import ballotbook` offers. docs/python.md is its manual."""

import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from pathlib import Path

import pandas as pd
import xarray as xr

from ballotbook import SEED, SIMS
from ballotbook.calendar import BACKTEST_CYCLES, REPLAY_CYCLE, election_eve
from ballotbook.election.experiment import Experiment, compare, quick_forecast
from ballotbook.election.run import load_cycle, race_cycles, run
from ballotbook.election.tables import write_forecast
from ballotbook.errors import BallotBookError
from ballotbook.history.view import View
from ballotbook.polls.design import NOISE, POLL_ERRORS, SHIFTS
from ballotbook.publish.registry import BY_NAME
from ballotbook.races.design import FUNDAMENTALS, INPUTS, NATIONAL, PUBLISHED, RACE_ERRORS, RATINGS
from ballotbook.races.fits import known
from ballotbook.races.result import Forecast
from ballotbook.scorecard.card import Scorecard
from ballotbook.scorecard.files import score_files
from ballotbook.stats.design import Design, Prior
from ballotbook.stats.inference import inference_data
from ballotbook.votes.swing import Swing, swung

EVE = election_eve(REPLAY_CYCLE)
_GROUPS = (
    NATIONAL,
    FUNDAMENTALS,
    *RACE_ERRORS.values(),
    SHIFTS,
    NOISE,
    *POLL_ERRORS.values(),
    RATINGS,
)
_PRIORS = {name: prior for group in _GROUPS for name, prior in group.items()}
# A new predictor's prior: about two points of vote share for each unit, either way.
PREDICTOR_SPREAD = 0.08


def forecast(
    as_of: date | str = EVE,
    design: Design | None = None,
    columns: pd.DataFrame | None = None,
    sims: int = SIMS,
    seed: int = SEED,
) -> Forecast:
    """The published forecast for a day, or that of a `design`, which is refitted in memory."""
    day = date.fromisoformat(str(as_of))
    if design is None:
        return run(day, sims, seed)
    return quick_forecast(day, design, pd.DataFrame() if columns is None else columns, sims, seed)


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
            f"{name!r} is not a sampled fit. Try races/{REPLAY_CYCLE}/race-errors."
        )
    return inference_data(tables)


def training_tables(cycle: int = REPLAY_CYCLE) -> dict[str, pd.DataFrame]:
    """The `races`, `nation`, `polls` and `ratings` from which a cycle's race model learns."""
    _check("cycle", [cycle], race_cycles())
    return {name: table.copy() for name, table in known(cycle).items()}


def score(forecast: Forecast, results: Path | str | None = None) -> Scorecard:
    """Against a file as `ballotbook score` takes it, or else the results that the project holds."""
    with tempfile.TemporaryDirectory() as folder:
        write_forecast(forecast, Path(folder), compact=True)
        return score_files(Path(folder), Path(results) if results else None, None).card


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
    as_of: date | str = EVE,
    cycles: Iterable[int] = BACKTEST_CYCLES,
    sims: int = SIMS,
) -> Experiment:
    """The backtest and the forecast, under the published design and under yours."""
    _check("cycle to walk forward over", cycles := list(cycles), BACKTEST_CYCLES)
    columns = pd.DataFrame() if columns is None else columns
    return compare(date.fromisoformat(str(as_of)), design, columns, cycles, sims)


def _check(kind: str, given: Iterable[object], known: Iterable[object]) -> None:
    choices = list(known)
    if unknown := [name for name in given if name not in choices]:
        raise BallotBookError(
            f"{unknown[0]!r} is no {kind}. Choose from {', '.join(map(str, choices))}."
        )
