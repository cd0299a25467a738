"""Every variant of the race model, scored walk-forward."""

from dataclasses import replace
from functools import partial

import pandas as pd

from ballotbook.calendar import BACKTEST_CYCLES, backtest_dates, fitting_day, is_midterm
from ballotbook.evaluate.ledger import START, chosen_design, summed_scores, variants, verdicts
from ballotbook.evaluate.predictions import race_predictions, seat_predictions
from ballotbook.fingerprint import with_imports
from ballotbook.forecast.cycle import Cycle
from ballotbook.forecast.simulate import simulate
from ballotbook.history.view import View
from ballotbook.models.design import Design
from ballotbook.pipeline import race_fits
from ballotbook.pipeline.forecast import (
    FORECAST_CODE,
    SEED,
    forecast_inputs,
    load_cycle,
    shared_turnout,
    turnout_artifacts,
)
from ballotbook.pipeline.variant_fits import FIT_CODE, variant_fits
from ballotbook.store import Artifact, Tables

SIMS = 4000
LAST_EARLY_CYCLE = 2016
SCORING_CODE = with_imports("ballotbook.evaluate.predictions")


def outcomes(year: int) -> pd.DataFrame:
    """A finished cycle's results, for scoring only."""
    from ballotbook.history.races import results

    table = results().set_index("race_id")
    return table.loc[table["cycle"] == year, ["dem_share", "dem_won", "winner_party", "clean"]]


def backtest_inputs(year: int) -> Tables:
    first, last = backtest_dates(year)
    return forecast_inputs(first) | forecast_inputs(last) | {"outcomes": outcomes(year)}


def variant_inputs(year: int) -> Tables:
    view = View(fitting_day(year))
    training = {
        "races": race_fits.finished_races(view, Design()),
        "raw votes": race_fits.finished_cycles(view, Design(("imputed_vote",))),
        "imputed votes": race_fits.finished_cycles(view, Design()),
    }
    return backtest_inputs(year) | training


def variant_scores() -> pd.DataFrame:
    return pd.concat([study.load()["scores"] for study in STUDIES], ignore_index=True)


def race_ledger() -> pd.DataFrame:
    scores = variant_scores()
    early = verdicts(scores[scores["cycle"] <= LAST_EARLY_CYCLE])
    return verdicts(scores).assign(kept_2016=early["kept"])


def early_design() -> Design:
    scores = variant_scores()
    return chosen_design(scores[scores["cycle"] <= LAST_EARLY_CYCLE])


def _score_variants(year: int, inputs: Tables) -> Tables:
    designs = variants()
    fits = dict(zip(designs, variant_fits(year, list(designs.values())), strict=True))
    scores = []
    for day in backtest_dates(year):
        start = load_cycle(View(day), Design(), fits[START])
        turnout = shared_turnout(start, SIMS)
        for name in filter(partial(_can_be_tested, start), designs):
            cycle = replace(start, design=designs[name], fits=fits[name])
            if cycle.design.national_column != start.design.national_column:
                cycle = load_cycle(View(day), designs[name], fits[name])
            forecast = simulate(cycle, turnout, SIMS, SEED)
            sums = summed_scores(
                race_predictions(forecast, inputs["outcomes"]),
                seat_predictions(forecast, inputs["outcomes"]),
            )
            scores.append(sums.assign(variant=name, cycle=year, as_of=str(day)))
    table = pd.concat(scores, ignore_index=True)
    # A candidate is tested in a cycle only if its data was known on both dates.
    return {"scores": table[table.groupby("variant")["as_of"].transform("nunique") == 2]}


def _can_be_tested(cycle: Cycle, name: str) -> bool:
    has_data = {
        "turnout_weighting": is_midterm(cycle.as_of.year),
        "money": cycle.races["money"].any(),
        "specials": cycle.nation["specials"].any(),
        "ratings": not (cycle.ratings.empty or cycle.rating_sizes.empty),
    }
    return bool(has_data.get(name, True))


STUDIES = tuple(
    Artifact(
        name=f"ledger/{year}",
        inputs=partial(variant_inputs, year),
        build=partial(_score_variants, year),
        code=tuple(sorted({*FORECAST_CODE, *FIT_CODE, *SCORING_CODE})),
        settings=SIMS,
        needs=(race_fits.poll_fit(year), *turnout_artifacts(year)),
    )
    for year in BACKTEST_CYCLES
)
