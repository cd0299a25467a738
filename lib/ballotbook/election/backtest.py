"""The published race model and its baselines, walked forward over every closed cycle."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial

import pandas as pd

from ballotbook import SEED, SIMS
from ballotbook.calendar import fitting_day
from ballotbook.election.baselines import certain_calls, poll_average
from ballotbook.election.campaigns import campaign, walked_cycles
from ballotbook.election.predictions import judged, seat_predictions
from ballotbook.election.run import (
    make_cycle,
    race_artifacts,
    tables_on,
    turnout_artifacts,
    turnout_simulator,
)
from ballotbook.election.walk import campaign_days, compact, walk_forward, widened
from ballotbook.races.design import WITHOUT_POLLS
from ballotbook.races.simulate import simulate
from ballotbook.store import Artifact, Tables

FEWER_SIMS = 5000


def backtest(table: str) -> pd.DataFrame:
    """`races`, `seats` or `national`, at every horizon. `final` is the model."""
    return widened(pd.concat([part.load()[table] for part in ARTIFACTS], ignore_index=True))


def _walk(year: int, inputs: Tables) -> Tables:
    return compact(walk_forward([year], partial(_forecaster, inputs), campaign_days))


def _forecaster(inputs: Tables, year: int) -> Callable[[date], Tables]:
    def judge(day: date) -> Tables:
        cycle, actual = make_cycle(day, tables_on(day, inputs)), inputs["outcomes"]
        # Earlier, the turnout model's surveys were not all out, and some races are not yet known.
        is_autumn = day >= fitting_day(year)
        turnout, sims = (turnout_simulator(year), SIMS) if is_autumn else (None, FEWER_SIMS)
        final = simulate(cycle, turnout, sims, SEED)
        unpolled = replace(cycle, polls=cycle.polls.head(0))
        parts = [
            judged(final, actual, "final"),
            judged(simulate(unpolled, None, FEWER_SIMS, SEED), actual, "no_polls"),
            poll_average(cycle, actual),
        ]
        if is_autumn:
            alone = simulate(replace(cycle, design=WITHOUT_POLLS), None, FEWER_SIMS, SEED)
            parts += [
                {"races": judged(alone, actual, "fundamentals")["races"]},
                {"races": certain_calls(cycle, actual)},
                {"seats": seat_predictions(final, actual).assign(model="final")},
                {"seats": seat_predictions(alone, actual).assign(model="fundamentals")},
            ]
        names = {name: None for part in parts for name in part}
        return {name: pd.concat(part.get(name) for part in parts) for name in names}

    return judge


ARTIFACTS = tuple(
    Artifact(
        f"backtest/{year}",
        partial(campaign, year),
        partial(_walk, year),
        (*race_artifacts(year), *turnout_artifacts(year)),
    )
    for year in walked_cycles()
)
