import numpy as np
import pandas as pd
import pytest
from synthetic import VALUES, make_races

from ballotbook.election.checks import histograms, made_up_misses
from ballotbook.races.design import PUBLISHED, RACE_ERRORS
from ballotbook.races.likeness import with_likeness
from ballotbook.stats.errors import errors_of, in_use


def test_made_up_misses_share_errors_within_a_cycle_and_not_between_cycles():
    rng = np.random.default_rng(0)
    races = pd.concat(make_races(rng, cycle, "senate", 1) for cycle in (2020, 2020, 2022))
    races = with_likeness(races.reset_index())
    races = races.assign(case=races["cycle"], expected=0.0, safety=0.0, polled=False, known=0.09)
    priors, values = in_use(RACE_ERRORS, PUBLISHED), VALUES.copy()
    values["senate_level"] = 0.5
    errors, cycle = errors_of(races, priors, values), races["cycle"].to_numpy()
    expected = errors.shared_covariance * np.equal.outer(cycle, cycle)
    expected += np.diag(errors.own_variance + 0.09)
    misses = [made_up_misses(races, priors, values, rng) for _ in range(200)]
    assert np.cov(np.transpose(misses)) == pytest.approx(expected, abs=0.1)


def test_the_bands_hold_the_true_model_and_not_one_that_is_too_narrow():
    rng = np.random.default_rng(0)
    real, made_up = pd.Series(rng.normal(size=2000)), rng.normal(size=(100, 2000))

    def held(draws):
        table = histograms(real, draws, pd.Series(1.0, real.index))
        assert table["real"].sum() == pytest.approx(1)
        return table["real"].between(table["lo80"], table["hi80"]).mean()

    assert held(made_up) > 0.65 and held(0.6 * made_up) < 0.3
