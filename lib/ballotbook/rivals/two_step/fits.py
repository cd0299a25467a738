"""The two-step House model: as published for 2022, walked forward, and as a second opinion."""

from datetime import date
from functools import partial

import numpy as np
import pandas as pd

from ballotbook import SEED
from ballotbook.calendar import BACKTEST_CYCLES, REPLAY_CYCLE, backtest_dates, fitting_day
from ballotbook.election.run import tables_on
from ballotbook.election.walk import walk_forward
from ballotbook.history.folder.ratings import folder_ratings
from ballotbook.history.races import results
from ballotbook.history.view import View
from ballotbook.intake.files import folder_polls
from ballotbook.rivals.two_step.inputs import (
    district_table,
    generic_polls,
    national_table,
    with_generic_lead,
    with_polls_and_ratings,
)
from ballotbook.rivals.two_step.simulate import TwoStepForecast, simulate_two_step
from ballotbook.store import Artifact, Tables

SIMS = 5000
PUBLISHED_ON = date(2022, 11, 5)
HOLD_OUTS, HOLD_OUT_ROUNDS = {"nation": 8, "unpolled": 100, "polled": 30}, 1000
HELD_OUT_CYCLE = 2018
# What its author reported.
PUBLISHED_FIGURES = {
    "midterm": -1.34, "lead": 0.25, "nation_adjusted_r2": 0.805, "nation_rmse": 1.45,
    "held_out_error": 1.0, "vote": 48.52, "vote_lo95": 45.36, "vote_hi95": 51.68,
    "unpolled_adjusted_r2": 0.775, "unpolled_rmse": 0.23,
    "polled_adjusted_r2": 0.892, "polled_rmse": 0.05,
    "dem_seats": 198, "majorities": 427,
}  # fmt: skip
# By model, whether one-party seats help to fit step 2. Only with them is its error as reported.
MODELS = {"two_step": True, "two_step_contested": False}
# 2010 has no rated midterm before it.
CYCLES = BACKTEST_CYCLES[1:]
DATES = tuple(day for cycle in CYCLES for day in backtest_dates(cycle))


def second_opinion(as_of: date, model: str = "two_step") -> TwoStepForecast:
    """The 2026 forecast, from the stored fit and from the polls and ratings known on the day."""
    view, stored = View(as_of), FIT_2026.load()
    polls = view(partial(folder_polls, REPLAY_CYCLE))
    ratings = view(partial(folder_ratings, REPLAY_CYCLE))
    nation = with_generic_lead(stored["nation"], polls)
    districts = with_polls_and_ratings(stored["districts"], polls, ratings)
    return simulate_two_step(nation, districts, stored[model], SIMS, np.random.default_rng(SEED))


def beside(ours: pd.DataFrame) -> pd.DataFrame:
    """The backtest's rows and those of another backtest, on the races and dates that both have."""
    theirs, key = BACKTEST.load()["races"], ["race_id", "as_of"]
    shared = theirs[key].drop_duplicates().merge(ours[key].drop_duplicates())
    return pd.concat([ours, theirs], ignore_index=True)[theirs.columns].merge(shared)


def known_tables(view: View) -> Tables:
    return {"nation": national_table(view), "districts": district_table(view)}


def _coefficients(known: Tables, model: str) -> pd.DataFrame:
    from ballotbook.rivals.two_step.model import coefficients, regressions

    districts = known["districts"]
    training = districts[districts["contested"] | MODELS[model]]
    return coefficients(regressions(known["nation"], training))


def _ahead(known: Tables) -> Tables:
    nation, districts = known["nation"].tail(1), known["districts"]
    return {"nation": nation, "districts": districts[districts["cycle"] == nation.index.item()]}


def _forecast(known: Tables, model: str) -> TwoStepForecast:
    ahead, rng = _ahead(known), np.random.default_rng(SEED)
    fit = _coefficients(known, model)
    return simulate_two_step(ahead["nation"], ahead["districts"], fit, SIMS, rng)


def _inputs_2026() -> Tables:
    return known_tables(View(fitting_day(REPLAY_CYCLE)))


def _fit_2026(known: Tables) -> Tables:
    return _ahead(known) | {model: _coefficients(known, model) for model in MODELS}


def _replication_inputs() -> Tables:
    view = View(PUBLISHED_ON)
    known, polls = known_tables(view), view(generic_polls)
    swapped = polls["swapped"]
    polls.loc[swapped, ["dem_pct", "rep_pct"]] = polls.loc[swapped, ["rep_pct", "dem_pct"]].values
    return known | {"nation_as_filed": with_generic_lead(known["nation"], polls)}


def _replicate(known: Tables) -> Tables:
    from ballotbook.rivals.two_step.model import cross_validate, regressions

    fits, rng = regressions(known["nation"], known["districts"]), np.random.default_rng(SEED)
    checks = {
        name: {"size": size, **cross_validate(fits[name], size, HOLD_OUT_ROUNDS, rng)}
        for name, size in HOLD_OUTS.items()
    }
    readings = {
        "as_described": _figures(known, "two_step"),
        "contested": _figures(known, "two_step_contested"),
        "polls_as_filed": _figures(known | {"nation": known["nation_as_filed"]}, "two_step"),
    }
    return {
        "figures": pd.DataFrame(readings),
        "regressions": _coefficients(known, "two_step").join(pd.DataFrame(checks).T),
    }


def _figures(known: Tables, model: str) -> dict[str, float]:
    """Our value for each of `PUBLISHED_FIGURES`."""
    from ballotbook.rivals.two_step.model import held_out_errors, regressions

    step_one = regressions(known["nation"], known["districts"])["nation"]
    ahead = known["nation"].tail(1).assign(intercept=1.0)[step_one.params.index]
    vote = step_one.get_prediction(ahead).summary_frame().iloc[0]
    held_out = np.flatnonzero(step_one.resid.index == HELD_OUT_CYCLE)
    quality = _coefficients(known, model)[["adjusted_r2", "rmse"]].stack()
    summary = _forecast(known, model).summary
    return {
        **step_one.params[["midterm", "lead"]],
        **{f"{equation}_{measure}": value for (equation, measure), value in quality.items()},
        "held_out_error": abs(held_out_errors(step_one, held_out).item()),
        "vote": vote["mean"],
        "vote_lo95": vote["obs_ci_lower"],
        "vote_hi95": vote["obs_ci_upper"],
        "dem_seats": summary["dem_seats"],
        "majorities": round(SIMS * summary["dem_control_prob"]),
    }


def _backtest_inputs() -> Tables:
    tables = {f"{day} {name}": t for day in DATES for name, t in known_tables(View(day)).items()}
    return tables | {"results": results().query("race_id.str.contains('-house-')")}


def _walk(inputs: Tables) -> Tables:
    return walk_forward(CYCLES, lambda _: partial(_judge, inputs))


def _judge(inputs: Tables, day: date) -> Tables:
    """A day is passed over if the sources hold no rating that is known to be so early."""
    known, actual = tables_on(day, inputs), inputs["results"].set_index("race_id")
    if not _ahead(known)["districts"]["rated"].any():
        return {}
    outcomes = actual[["dem_share", "dem_won"]].rename(columns={"dem_share": "actual_share"})
    races, seats = [], []
    for model in MODELS:
        forecast = _forecast(known, model)
        figures = forecast.races[["dem_win_prob", "dem_share", "share_lo80", "share_hi80"]]
        races.append(figures.join(outcomes).dropna().round(4).assign(model=model))
        won = actual["winner_party"].reindex(figures.index) == "D"
        seats.append({"model": model, **forecast.summary, "actual_seats": won.sum()})
    table = pd.concat(races).astype({"dem_won": int}).reset_index()
    return {"races": table, "seats": pd.DataFrame(seats)}


REPLICATION = Artifact("rivals/two-step-2022", _replication_inputs, _replicate)
BACKTEST = Artifact("rivals/two-step-backtest", _backtest_inputs, _walk)
FIT_2026 = Artifact(f"rivals/two-step-{REPLAY_CYCLE}", _inputs_2026, _fit_2026)
ARTIFACTS = (REPLICATION, BACKTEST, FIT_2026)
