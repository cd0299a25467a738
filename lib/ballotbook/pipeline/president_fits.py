"""The stored fits behind each presidential election, all made from earlier ones."""

from datetime import date

import pandas as pd

from ballotbook.forecast.polls import PollSizes
from ballotbook.forecast.president_prior import PresidentFits
from ballotbook.history.view import View
from ballotbook.models.poll_cells import pool_cells, read_polls
from ballotbook.models.posterior import Posterior
from ballotbook.models.president_terms import PresidentDesign
from ballotbook.store import Artifact, Tables

CYCLES = tuple(range(2000, 2025, 4))
# The verdicts of the selection rule, which a test checks against the ledger.
PUBLISHED = PresidentDesign(flipped=("growth", "home"))
# Older polls would double the time to fit, and say little more about drift.
TRAINING_DAYS = 100


def fitting_view(cycle: int) -> View:
    """The day before the first that can be replayed."""
    return View(date(cycle, 5, 31))


def finished_votes(view: View) -> pd.DataFrame:
    from ballotbook.history.president_inputs import national_history

    return national_history(view).dropna(subset="actual")


def finished_places(view: View) -> pd.DataFrame:
    from ballotbook.history.president_inputs import place_history

    return place_history(view).dropna(subset="lean")


def finished_turnout(view: View) -> pd.DataFrame:
    from ballotbook.history.president_inputs import turnout_history

    return turnout_history(view).dropna(subset="actual")


def finished_cells(view: View) -> pd.DataFrame:
    from ballotbook.history.president_inputs import polls_with_results

    polls = read_polls(polls_with_results(view))
    polls = polls[polls["days_left"] <= TRAINING_DAYS]
    return pool_cells(polls).assign(actual=polls.groupby("cell")["actual"].first())


def vote_fit(cycle: int) -> Artifact:
    def build(inputs: Tables) -> Tables:
        from ballotbook.models import president_vote, sampling

        model = president_vote.president_vote_model(inputs["votes"], PUBLISHED)
        return sampling.fit(model, president_vote.KEEP)

    return Artifact(
        name=f"president/{cycle}/vote",
        inputs=lambda: {"votes": finished_votes(fitting_view(cycle))},
        build=build,
        code=_code("president_vote", "president_terms"),
        settings=PUBLISHED.within("national"),
    )


def lean_fit(cycle: int) -> Artifact:
    def build(inputs: Tables) -> Tables:
        from ballotbook.models import president_leans, sampling

        model = president_leans.president_leans_model(inputs["places"], PUBLISHED)
        return sampling.fit(model, president_leans.KEEP)

    return Artifact(
        name=f"president/{cycle}/leans",
        inputs=lambda: {"places": finished_places(fitting_view(cycle))},
        build=build,
        code=_code("president_leans", "president_terms"),
        settings=PUBLISHED.within("leans"),
    )


def turnout_fit(cycle: int) -> Artifact:
    def build(inputs: Tables) -> Tables:
        from ballotbook.models import president_turnout, sampling

        model = president_turnout.president_turnout_model(inputs["turnout"])
        return sampling.fit(model, president_turnout.KEEP)

    return Artifact(
        name=f"president/{cycle}/turnout",
        inputs=lambda: {"turnout": finished_turnout(fitting_view(cycle))},
        build=build,
        code=_code("president_turnout"),
    )


def poll_fit(cycle: int) -> Artifact:
    def build(inputs: Tables) -> Tables:
        from ballotbook.models import president_polls, sampling

        model = president_polls.president_poll_model(inputs["cells"])
        settings = sampling.Sampling(draws=750, tune=250, target_accept=0.8)
        fit = sampling.fit(model, president_polls.kept(model), settings)
        summary = Posterior(fit["draws"].assign(office_miss=0.0)).summary()
        return {"summary": summary, "diagnostics": fit["diagnostics"]}

    return Artifact(
        name=f"president/{cycle}/polls",
        inputs=lambda: {"cells": finished_cells(fitting_view(cycle))},
        build=build,
        code=_code("president_polls", "polls", "evidence"),
    )


def load_fits(cycle: int) -> PresidentFits:
    return PresidentFits(
        *(Posterior(fit(cycle).load()["draws"]) for fit in (vote_fit, lean_fit, turnout_fit))
    )


def load_poll_sizes(cycle: int) -> PollSizes:
    return PollSizes.from_summary(poll_fit(cycle).load()["summary"])


def _code(*models: str) -> tuple[str, ...]:
    return tuple(f"ballotbook.models.{name}" for name in models)


FITS = tuple(fit(cycle) for fit in (vote_fit, lean_fit, turnout_fit, poll_fit) for cycle in CYCLES)
