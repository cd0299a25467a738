"""The published models recover known truths, and what is sampled is what is forecast with."""

import numpy as np
import pandas as pd
import pymc as pm
import pytest
from scipy import stats
from scipy.special import expit
from synthetic import VALUES, make_polls, make_races

from ballotbook.polls.average import read_polls
from ballotbook.polls.design import POLL_DRIFT
from ballotbook.polls.evidence import drifts, pairs
from ballotbook.polls.model import noise_model
from ballotbook.races.cycle import with_features
from ballotbook.races.design import FUNDAMENTALS, PUBLISHED, RACE_ERRORS
from ballotbook.races.likeness import with_likeness
from ballotbook.races.model import errors_model
from ballotbook.stats import sampling
from ballotbook.stats.design import columns
from ballotbook.stats.errors import errors_of, in_use
from ballotbook.stats.posterior import Posterior
from ballotbook.stats.regression import TAILS, regress
from ballotbook.stats.sampler import Sampler

PRIORS = in_use(RACE_ERRORS, PUBLISHED)
TRUTH = VALUES.copy()
TRUTH[["state", "own_house", "open_seat", "polled_pull"]] = 0.08, 0.06, 0.4, -0.2


def covariance(races, values):
    errors = errors_of(races, PRIORS, values)
    return errors.bias, errors.shared_covariance + np.diag(errors.own_variance + races["known"])


@pytest.fixture(scope="module")
def misses():
    rng, tables = np.random.default_rng(1), []
    for cycle in range(2014, 2026, 2):
        counts = {"senate": 20, "governor": 10, "house": cycle - 1900}
        races = pd.concat(make_races(rng, cycle, office, n) for office, n in counts.items())
        races = with_likeness(races).assign(
            case=cycle, expected=races["lean"], safety=races["lean"].abs(),
            polled=rng.random(len(races)) < 0.3,
            known=rng.random(len(races)) / 1000, weight=1.0,
        )  # fmt: skip
        tables.append(races.assign(miss=rng.multivariate_normal(*covariance(races, TRUTH))))
    return pd.concat(tables)


def test_the_density_that_is_sampled_is_that_of_the_errors_that_are_forecast(misses):
    misses = misses.assign(weight=(misses["cycle"] - 2010) / 14)
    sampler = Sampler(errors_model(misses, PRIORS))
    priors = {name: prior for its in PRIORS.values() for name, prior in its.items()}

    def gap(values):
        point = [np.log(values[n]) if p.size else values[n] for n, p in priors.items()]
        centres = [np.log(p.centre) if p.size else p.centre for p in priors.values()]
        plain = stats.norm.logpdf(point, centres, [p.spread for p in priors.values()]).sum()
        for _, races in misses.groupby("cycle"):
            density = stats.multivariate_normal(*covariance(races, values)).logpdf(races["miss"])
            plain += races["weight"].iloc[0] * density
        return sampler._density_and_gradient(np.array(point))[0] - plain

    assert gap(TRUTH) == pytest.approx(gap(VALUES * 1.3), abs=1e-6)


def test_the_sizes_of_errors_are_recovered_by_the_sampler_and_at_the_mode(misses):
    model = errors_model(misses, PRIORS)
    fit = sampling.fit(model, sampling=sampling.QUICK)
    found = Posterior(fit["draws"]).summary().set_index("label")
    assert ((found["mean"] - TRUTH[found.index]).abs() < 3.5 * found["sd"]).all()
    assert found.at["own_house", "sd"] < 0.01 and found.at["state", "sd"] < 0.015
    assert ((sampling.mode(model) - found["mean"]).abs() < 0.7 * found["sd"]).all()


def test_pairs_of_polls_give_back_the_sponsors_shift_and_the_firms_effects():
    rng = np.random.default_rng(2)
    race, firm, side = (
        rng.integers(400, size=6000),
        rng.integers(60, size=6000),
        rng.integers(-1, 2, 6000),
    )
    habits = rng.normal(0, 0.06, 60)[firm] + rng.normal(0, 0.06, (400, 60))[race, firm]
    logits = rng.normal(0, 0.3, 400)[race] + 0.12 * side + habits + rng.normal(0, 0.075, 6000)
    ids = [f"2024-house-S0-{n}" for n in race]
    polls = make_polls(
        ids, expit(logits), firm.astype(str), rng.integers(1, 99, 6000), partisan=side
    )
    found = sampling.mode(noise_model(pairs(read_polls(polls)), PUBLISHED))
    assert found["sponsor"] == pytest.approx(0.12, abs=0.01)
    assert found["firm"] == pytest.approx(0.06, abs=0.012) and found["race_drift"] < 0.008


def test_early_polls_give_back_the_size_of_a_races_walk():
    rng, days = np.random.default_rng(4), np.array([10, 60, 150, 300, 500])
    races = pd.concat(make_races(rng, cycle, "senate", 40) for cycle in range(2014, 2026, 2))
    steps = rng.normal(0, 0.11 * np.sqrt(np.diff(days, prepend=0) / 100), (len(races), len(days)))
    logits = steps.cumsum(axis=1).ravel() + rng.normal(0, 0.1, steps.size)
    polls = make_polls(races.index.repeat(len(days)), expit(logits), "", np.tile(days, len(races)))
    polls = read_polls(polls)
    facts = polls.groupby("race_id")[["cycle", "year", "office", "state"]].first()
    rows = drifts(polls, VALUES).join(facts).reset_index()
    rows = with_features(rows, races, pd.DataFrame({"out_party": 0}, range(2014, 2026)))
    cases = rows.assign(case=rows.groupby(["year", "stretch"]).ngroup(), weight=0.5)
    found = sampling.mode(errors_model(cases, POLL_DRIFT))
    assert np.hypot(found["race_walk"], found["state_walk"]) == pytest.approx(0.11, abs=0.015)
    assert found["national_walk"] < 0.025


def test_the_regression_recovers_effects_despite_outliers_and_agrees_with_pymc():
    rng, priors = np.random.default_rng(3), PUBLISHED.priors(FUNDAMENTALS)
    races = make_races(rng, 2024, "house", 800)
    share = 0.7 * races["lean"] + 0.2 * races["incumbency"] + 0.05 * rng.standard_t(TAILS, 800)
    share.iloc[:8] += 3
    found = regress(races, share, pd.Series(1.0, races.index), priors).drop("spread")
    assert found.loc[["lean", "incumbency"], "mean"].tolist() == pytest.approx([0.7, 0.2], abs=0.02)
    with pm.Model() as model:
        expected = columns(races, priors).to_numpy() @ sampling.variable("effect", priors)
        pm.StudentT("share", nu=TAILS, mu=expected, sigma=pm.HalfNormal("scale"), observed=share)
    assert ((sampling.mode(model)[found.index] - found["mean"]).abs() < 0.1 * found["sd"]).all()
