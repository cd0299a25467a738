from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest

import ballotbook as bb
from ballotbook import BallotBookError
from ballotbook.manifest import hashes
from ballotbook.paths import fitted_folder

NOTEBOOK = Path(__file__).parents[1] / "docs" / "experiment.ipynb"


def test_a_posterior_has_its_chains_and_statistics_and_no_data():
    fit = bb.posterior("races/2026/race-errors")
    assert set(fit.children) == {"posterior", "sample_stats"}
    assert fit["posterior"]["shared"].shape[:2] == fit["sample_stats"]["energy"].shape == (4, 100)


def test_a_forecast_is_scored_against_the_results_that_are_held():
    forecast = bb.forecast("2026-10-22", sims=500)
    race = bb.score(forecast).by_race.set_index("race_id").loc["2026-senate-NE"]
    chance = forecast.races.set_index("race_id").at["2026-senate-NE", "dem_win_prob"]
    assert race["winner_party"] == "R" and race["brier"] == pytest.approx(chance**2, abs=1e-5)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"priors": {"staet": (1, 1)}}, "Choose from .* state"),
        ({"priors": {"money": (0, 1)}}, "no prior that is on"),
        ({"priors": {"state": (0, 1)}}, "above 0"),
        ({"predictors": {"lean": "college"}}, "already has"),
        ({"priors": {"state": 0.1}}, "a centre and a spread"),
        ({"priors": {"state": (float("nan"), 0.1)}}, "a centre and a spread"),
        ({"inputs": ["tarot"]}, "is no input"),
    ],
)
def test_a_design_that_would_change_nothing_or_cannot_be_fitted_is_refused(changes, cause):
    with pytest.raises(BallotBookError, match=cause):
        bb.design(**changes)


def test_a_day_and_a_number_are_taken_as_pandas_and_people_give_them():
    forecast = bb.forecast(pd.Timestamp("2026-10-22 09:30"), sims=1e2)
    assert (str(forecast.as_of), len(forecast.shares)) == ("2026-10-22", 100)


def test_a_release_is_scored_against_a_table():
    results = pd.DataFrame({"winner_party": "R", "dem_share": 0.485}, index=["2026-senate-TX"])
    for table in (results.rename_axis("race_id"), results.reset_index(names="race_id")):
        assert bb.score("v1", table).by_race["actual_share"].tolist() == [0.485]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: bb.forecast("22 October"), "is not a day"),
        (lambda: bb.forecast(sims=0), "sims must be a whole number"),
        (lambda: bb.forecast(sims="many"), "sims must be a whole number"),
        (lambda: bb.forecast(seed=-1), "seed must be a whole number"),
        (lambda: bb.forecast("2026-10-22", 1000), "as in sims=1000"),
        (lambda: bb.forecast(columns=pd.DataFrame()), "without a design"),
        (lambda: bb.score("v0"), "holds no forecast"),
        (lambda: bb.score(pd.DataFrame()), "must be a forecast or its folder"),
        (lambda: bb.experiment(bb.design(), cycles=[]), "at least one cycle"),
    ],
)
def test_a_wrong_argument_is_named(call, cause):
    with pytest.raises(BallotBookError, match=cause):
        call()


def with_predictor(expression, columns=None):
    design = bb.design(predictors={"mine": expression}, priors={"mine": (0.5, 0.001)})
    return bb.forecast("2026-10-22", design, columns, sims=200).races.set_index("race_id")


@pytest.mark.sources
@pytest.mark.parametrize(
    ("expression", "columns", "cause"),
    [
        ("college / open", None, "'mine', which is college / open, is infinite or not a number"),
        ("colege", None, "'colege', which is no column. The nearest are college"),
        ("college *", None, "cannot be worked out"),
        ("x", pd.DataFrame({"x": [1]}), "'0' is no race"),
        ("x", pd.DataFrame({"x": 1}, ["2026-senate-TX", "2026-senat-NC"]), "2026-senate-NC"),
        ("x", pd.DataFrame({"x": 1}, ["2026-senate-TX", "2026 Senate tx"]), "twice"),
        ("x", pd.DataFrame({"x": "high"}, ["2026-senate-TX"]), "must hold numbers"),
        ("lean", pd.DataFrame({"lean": 1}, ["2026-senate-TX"]), "already have"),
    ],
)
def test_a_predictor_that_cannot_be_had_is_an_error(expression, columns, cause):
    with pytest.raises(BallotBookError, match=cause):
        with_predictor(expression, columns)


@pytest.mark.sources
def test_columns_reach_their_race_however_its_id_is_given():
    typed = pd.DataFrame({"race_id": ["2026-house-wy", "1976-senate-TX"], "x": 1})
    moved = with_predictor("x", typed)["dem_share"] - with_predictor("0 * lean")["dem_share"]
    assert moved.idxmax() == "2026-house-WY-01" and moved.max() > 0.03


@pytest.mark.sources
def test_a_predictor_that_knows_the_result_wins_and_nothing_is_stored():
    before = hashes(fitted_folder().rglob("*.*"), fitted_folder())
    races = bb.training_tables(2026)["races"]
    noise = np.random.default_rng(0).normal(0, 0.05, len(races))
    cheat = pd.DataFrame({"peek": races["actual"] - races["national"] - races["lean"] + noise})
    design = bb.design(predictors={"peek": "peek"}, priors={"peek": (0, 1)})
    result = bb.experiment(design, cheat, "2022-10-01", cycles=[2022], sims=500)
    assert result.gap["gap"] < -0.15 and len(result.backtest_after) == len(result.backtest_before)
    assert result.gap["gap"] == pytest.approx(result.scores.diff(axis=1).at["score", "after"])
    assert not result.forecast_after.races.equals(result.forecast_before.races)
    assert hashes(fitted_folder().rglob("*.*"), fitted_folder()) == before


@pytest.mark.sources
def test_the_notebook_runs_and_draws():
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    notebook.cells[1].source = "cycles, sims = [2024], 500"
    outputs = [o for cell in nbclient.execute(notebook).cells for o in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert "president" in outputs[-1]["data"]["text/plain"]
