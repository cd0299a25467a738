"""The published race model and its baselines, walked forward over every finished cycle."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import partial

import pandas as pd
from scipy.special import expit

from ballotbook import SEED
from ballotbook.calendar import BACKTEST_CYCLES, backtest_dates
from ballotbook.election.predictions import baseline_predictions, judged, outcomes
from ballotbook.election.run import (
    forecast_artifacts,
    make_cycle,
    race_cycles,
    run_cycle,
    tables_by_day,
    tables_on,
)
from ballotbook.election.walk import compact, walk_forward, widened
from ballotbook.history.national import national_vote
from ballotbook.races.design import WITHOUT_POLLS
from ballotbook.races.simulate import simulate
from ballotbook.store import Artifact, Tables

FEWER_SIMS = 5000


def backtest(table: str) -> pd.DataFrame:
    """`races`, `seats` or `national`, of every office and finished cycle. `final` is the model."""
    return widened(pd.concat([part.load()[table] for part in ARTIFACTS], ignore_index=True))


def chosen_on(table: str) -> pd.DataFrame:
    """The rows on which the design was chosen: Congress and governors, from 2010 to 2024."""
    rows = backtest(table)
    return rows[rows["cycle"].isin(BACKTEST_CYCLES) & (rows["office"] != "president")]


def backtest_inputs(year: int) -> Tables:
    vote = national_vote().query(f"cycle == {year}")[["imputed_share"]].reset_index(drop=True)
    return tables_by_day(backtest_dates(year)) | {"outcomes": outcomes(year), "vote": vote}


def _walk(year: int, inputs: Tables) -> Tables:
    return compact(walk_forward([year], partial(_forecaster, inputs)))


def _forecaster(inputs: Tables, _: int) -> Callable[[date], Tables]:
    def judge(day: date) -> Tables:
        cycle, results = make_cycle(day, tables_on(day, inputs)), inputs["outcomes"]
        final = run_cycle(cycle)
        alone = simulate(replace(cycle, design=WITHOUT_POLLS), None, FEWER_SIMS, SEED)
        parts = [judged(final, results, "final"), judged(alone, results, "fundamentals")]
        low, middle, high = final.national["house_vote"].quantile([0.1, 0.5, 0.9])
        vote = {"office": "house", "share": middle, "lo80": low, "hi80": high}
        vote |= {
            "before_polls": expit(cycle.prior.mean.iloc[0]),
            "actual": inputs["vote"].iat[0, 0],
        }
        return {
            "races": pd.concat(
                [*(p["races"] for p in parts), baseline_predictions(cycle, results)]
            ),
            "seats": pd.concat(part["seats"] for part in parts),
            "national": pd.DataFrame([vote]),
        }

    return judge


ARTIFACTS = tuple(
    Artifact(
        f"backtest/{year}",
        partial(backtest_inputs, year),
        partial(_walk, year),
        forecast_artifacts(year),
    )
    for year in race_cycles()[:-1]
)
