"""The stored fits behind a cycle's races, each made from what was known on its fitting day."""

from functools import cache, partial

import pandas as pd

from ballotbook.calendar import fitting_day
from ballotbook.forecast.polls import PollSizes
from ballotbook.forecast.prior import Fits
from ballotbook.forecast.result import OFFICES
from ballotbook.history.view import View
from ballotbook.models.design import Design
from ballotbook.models.misses import race_misses
from ballotbook.models.poll_cells import pool_cells, read_polls
from ballotbook.models.posterior import Posterior
from ballotbook.models.race_terms import LIKENESS, TERMS
from ballotbook.store import Artifact, Tables

# What a fit reads of a race. Names and the like stay out, so that mending one refits nothing.
TRAINING = [
    "cycle", "office", "state", "region", "dem_side", "rep_side", "actual", "turnout_shift",
    *sorted({*TERMS, *LIKENESS} - {"level"}),
]  # fmt: skip


def finished_races(view: View, design: Design) -> pd.DataFrame:
    from ballotbook.history.race_features import race_features

    table = race_features(view, design.national_column)
    return table.loc[table["contested"] & table["actual"].notna(), TRAINING]


def finished_cycles(view: View, design: Design) -> pd.DataFrame:
    from ballotbook.history.cycle_inputs import national_history

    return national_history(view, design.national_column).dropna(subset="actual")


def finished_cells(view: View) -> pd.DataFrame:
    """The generic ballot asks everyone, so it is held to the vote with every seat contested."""
    from ballotbook.history.cycle_inputs import polls_with_results

    polls = read_polls(polls_with_results(view, "imputed_share"))
    return pool_cells(polls).assign(actual=polls.groupby("cell")["actual"].first())


def national_fit(cycle: int, design: Design) -> Artifact:
    def build(inputs: Tables) -> Tables:
        from ballotbook.models import national_vote, sampling

        model = national_vote.national_vote_model(inputs["cycles"], design)
        return sampling.fit(model, national_vote.KEEP)

    return Artifact(
        name=f"races/{cycle}/national",
        inputs=lambda: {"cycles": finished_cycles(View(fitting_day(cycle)), design)},
        build=build,
        code=_code("national_vote", "race_terms"),
        settings=design.within("national"),
    )


def office_fit(cycle: int, office: str, design: Design) -> Artifact:
    def inputs() -> Tables:
        races = _training(cycle, design)
        return {"races": races[races["office"] == office]}

    def build(inputs: Tables) -> Tables:
        from ballotbook.models import fundamentals, sampling

        model = fundamentals.fundamentals_model(inputs["races"], design, cycle)
        fit = sampling.fit(model, fundamentals.KEEP)
        draws = fit["draws"]
        history = draws.columns.str.startswith(("by_cycle", "step", "wobble"))
        return fit | {"draws": draws.loc[:, ~history], "summary": Posterior(draws).summary()}

    return Artifact(
        name=f"races/{cycle}/{office}",
        inputs=inputs,
        build=build,
        code=_code("fundamentals", "race_terms"),
        settings=design.within("fundamentals"),
    )


def shared_fit(cycle: int, design: Design) -> Artifact:
    offices = {office: office_fit(cycle, office, design) for office in OFFICES}

    def build(inputs: Tables) -> Tables:
        from ballotbook.models import sampling, shared_errors

        summaries = {office: fit.load()["summary"] for office, fit in offices.items()}
        misses = race_misses(inputs["races"], summaries, design, cycle)
        return sampling.fit(shared_errors.shared_errors_model(misses), shared_errors.KEEP)

    return Artifact(
        name=f"races/{cycle}/shared",
        inputs=lambda: {"races": _training(cycle, design)},
        build=build,
        code=_code("shared_errors", "misses", "evidence"),
        needs=tuple(offices.values()),
    )


def poll_fit(cycle: int) -> Artifact:
    return Artifact(
        name=f"races/{cycle}/polls",
        inputs=partial(_poll_inputs, cycle),
        build=_fit_polls,
        code=_code("polls", "evidence"),
    )


def cycle_artifacts(cycle: int, design: Design) -> tuple[Artifact, ...]:
    offices = (office_fit(cycle, office, design) for office in OFFICES)
    return national_fit(cycle, design), *offices, shared_fit(cycle, design), poll_fit(cycle)


def load_fits(cycle: int, design: Design) -> Fits:
    def posterior(artifact: Artifact) -> Posterior:
        return Posterior(artifact.load()["draws"])

    return Fits(
        national=posterior(national_fit(cycle, design)),
        offices={office: posterior(office_fit(cycle, office, design)) for office in OFFICES},
        shared=posterior(shared_fit(cycle, design)),
    )


def load_poll_sizes(cycle: int) -> PollSizes:
    return PollSizes.from_summary(poll_fit(cycle).load()["summary"])


@cache
def _training(cycle: int, design: Design) -> pd.DataFrame:
    return finished_races(View(fitting_day(cycle)), design)


def _poll_inputs(cycle: int) -> Tables:
    return {"cells": finished_cells(View(fitting_day(cycle)))}


def _fit_polls(inputs: Tables) -> Tables:
    from ballotbook.models import polls, sampling

    settings = sampling.Sampling(draws=900, tune=250, target_accept=0.8)
    fit = sampling.fit(polls.poll_model(inputs["cells"]), polls.KEEP, settings)
    return {"summary": Posterior(fit["draws"]).summary(), "diagnostics": fit["diagnostics"]}


def _code(*models: str) -> tuple[str, ...]:
    return tuple(f"ballotbook.models.{name}" for name in models)
