"""A design of one's own, set against the published one on equal terms."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date

import pandas as pd

from ballotbook import SEED
from ballotbook.calendar import cycle_of
from ballotbook.election.campaigns import campaign_and_past
from ballotbook.election.ledger import QUICK_BACKTEST, rule_losses, walk
from ballotbook.election.run import load_cycle, run_cycle
from ballotbook.election.walk import campaign_days
from ballotbook.errors import BallotBookError
from ballotbook.history.view import View
from ballotbook.races.design import PUBLISHED
from ballotbook.races.fits import known, learn_quickly
from ballotbook.races.result import Forecast
from ballotbook.stats.design import Design
from ballotbook.stats.ledger import paired_gap
from ballotbook.stats.scores import score
from ballotbook.store import Tables


@dataclass(frozen=True)
class Experiment:
    """`before` is the published design and `after` the new one. Both have quick fits, one seed."""

    scores: pd.DataFrame  # `before` and `after`, over Congress and governors
    gap: pd.Series  # the rule's gap, with its paired 80% interval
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
    as_of: date,
    design: Design,
    columns: pd.DataFrame,
    cycles: Iterable[int],
    horizons: list[str],
    sims: int,
) -> Experiment:
    def days(cycle: int) -> dict[str, date]:
        return {name: day for name, day in campaign_days(cycle).items() if name in horizons}

    cycles = sorted(cycles)
    runs = {
        "before": {
            name: table[table["cycle"].isin(cycles) & table["horizon"].isin(horizons)]
            for name, table in QUICK_BACKTEST.load().items()
        },
        "after": walk(design, cycles, lambda year: _joined(campaign_and_past(year), columns), days),
    }
    gap = paired_gap(rule_losses(runs["after"]), rule_losses(runs["before"]))
    relative = {"before": 1.0, "after": 1 + gap["gap"]}
    scores = {
        name: {"score": relative[name], **score(run["races"].query("office != 'president'"))}
        for name, run in runs.items()
    }
    return Experiment(
        scores=pd.DataFrame(scores),
        gap=gap,
        backtest_before=runs["before"]["races"],
        backtest_after=runs["after"]["races"],
        forecast_before=quick_forecast(as_of, PUBLISHED, columns, sims),
        forecast_after=quick_forecast(as_of, design, columns, sims),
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
