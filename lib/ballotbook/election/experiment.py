"""A design of one's own, set against the published one on equal terms."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date

import pandas as pd

from ballotbook import SEED
from ballotbook.calendar import BACKTEST_CYCLES, cycle_of
from ballotbook.election.ledger import race_losses, version_1_losses, walk, walk_inputs
from ballotbook.election.run import load_cycle, run_cycle, turnout_artifacts
from ballotbook.election.walk import compact
from ballotbook.errors import BallotBookError
from ballotbook.history.view import View
from ballotbook.races.design import PUBLISHED
from ballotbook.races.fits import known, learn_quickly
from ballotbook.races.result import Forecast
from ballotbook.stats.design import Design
from ballotbook.stats.ledger import paired_gap, relative_score
from ballotbook.stats.scores import score
from ballotbook.store import Artifact, Tables


@dataclass(frozen=True)
class Experiment:
    """`before` is the published design and `after` the new one. Both have quick fits, one seed."""

    scores: pd.DataFrame  # `before` and `after`, over Congress and governors
    gap: pd.Series  # the rule's score after less before, with its paired 80% interval
    backtest_before: pd.DataFrame
    backtest_after: pd.DataFrame
    forecast_before: Forecast
    forecast_after: Forecast


def quick_forecast(
    as_of: date, design: Design, columns: pd.DataFrame, sims: int, seed: int = SEED
) -> Forecast:
    """Refitted in memory. `columns`, by race id, join the features."""
    year = cycle_of(as_of)
    fit = learn_quickly(year, design, _joined(known(year), columns))
    cycle = load_cycle(View(as_of), design, fit)
    return run_cycle(replace(cycle, **_joined({"races": cycle.races}, columns)), sims, seed)


def compare(
    as_of: date, design: Design, columns: pd.DataFrame, cycles: Iterable[int], sims: int
) -> Experiment:
    cycles, first = sorted(cycles), version_1_losses()
    published = BASELINE.load()["races"]
    runs = {
        "before": published[published["cycle"].isin(cycles)],
        "after": compact(walk(design, _joined(walk_inputs(cycles), columns), cycles))["races"],
    }
    losses = {name: race_losses(races) for name, races in runs.items()}
    scores = {
        name: {
            "score": relative_score(losses[name], first),
            **score(races.query("office != 'president'")),
        }
        for name, races in runs.items()
    }
    return Experiment(
        pd.DataFrame(scores),
        paired_gap(losses["after"], losses["before"], first),
        *runs.values(),
        *(quick_forecast(as_of, its, columns, sims) for its in (PUBLISHED, design)),
    )


def _joined(tables: Tables, columns: pd.DataFrame) -> Tables:
    """A race that `columns` leaves out has nought in each."""
    joined = dict(tables)
    for name, table in tables.items():
        if "races" not in name.split():
            continue
        if len(taken := columns.columns.intersection(table.columns)):
            raise BallotBookError(f"The races already have a column named {taken[0]!r}.")
        joined[name] = table.join(columns.reindex(table.index).fillna(0.0))
    return joined


def _baseline(inputs: Tables) -> Tables:
    return compact({"races": walk(PUBLISHED, inputs)["races"]})


BASELINE = Artifact(
    "quick-backtest",
    walk_inputs,
    _baseline,
    tuple(a for year in BACKTEST_CYCLES for a in turnout_artifacts(year)),
)
STUDIES = (BASELINE,)
