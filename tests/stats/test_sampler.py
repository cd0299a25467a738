import numpy as np
import pymc as pm
import pytensor.tensor as pt
import pytest

from ballotbook.stats.sampler import Sampler


def grouped_model(groups):
    """With a bounded parameter, so that a lost Jacobian or transform would show."""
    counts = np.random.default_rng(0).normal(np.arange(groups), 2, size=(3, groups))
    with pm.Model(coords={"group": list("abcd")[:groups]}) as model:
        mean = pm.Normal("mean", 0, 3, dims="group")
        spread = pm.HalfNormal("spread", 3)
        pm.Deterministic("gap", mean[1] - mean[0])
        pm.Normal("seen", mean, spread, observed=pm.Data("counts", counts))
    return model


def test_it_draws_the_posterior_that_pymc_draws():
    model, settings = grouped_model(2), {"draws": 3000, "tune": 400, "chains": 2}
    ours = Sampler(model).sample(seed=1, **settings)["posterior"].to_dataset()
    trace = pm.sample(model=model, random_seed=2, cores=1, progressbar=False, **settings)
    theirs, draws = trace["posterior"].to_dataset(), ["chain", "draw"]
    assert list(ours["group"]) == list(theirs["group"])
    for name in ("mean", "spread", "gap"):
        gaps = (ours[name] - theirs[name]).mean(draws) / theirs[name].std(draws)
        assert abs(gaps).max() < 0.12
        assert ours[name].std(draws).values == pytest.approx(theirs[name].std(draws).values, 0.12)


def test_one_build_serves_models_of_any_size_and_each_keeps_its_own_data():
    small, large = Sampler(grouped_model(2)), Sampler(grouped_model(3))
    assert small.density is large.density
    for sampler in (large, small):
        means = sampler.model["counts"].get_value().mean(axis=0)
        assert sampler.mode()["mean"].values.ravel() == pytest.approx(means, abs=0.4)


def test_a_step_that_overflows_a_covariance_does_not_end_the_fit():
    with pm.Model() as model:
        log_variance = pm.Normal("log_variance", 0, 1)
        covariance = pm.math.exp(2000 * pm.math.maximum(log_variance - 1, 0)) * np.eye(2) + 0.5
        pm.Potential("density", -pt.linalg.slogdet(covariance)[1] - pt.linalg.inv(covariance).sum())
    trace = Sampler(model).sample(draws=200, tune=100, chains=2, seed=1)
    assert trace["posterior"]["log_variance"].max() < 1.1
