import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logit
from turnout_world import TRUTH, first_pass, make_prior

from ballotbook.turnout.simulate import MOST_DRAWS, apportion, simulate_turnout


def run(prior=None, races=None, sims=MOST_DRAWS, seed=1, **known):
    races = first_pass(OH=0.1) if races is None else races
    return simulate_turnout(
        prior or make_prior(), races, sims, np.random.default_rng(seed), **known
    )


def ballots_by_county(turnout):
    return turnout.county_draws * turnout.counties["cvap"].to_numpy()


@given(st.integers(0, 1000), st.integers(1, 200), st.floats(0.1, 0.9))
def test_apportioning_meets_the_total_by_one_shift_of_every_logit(seed, count, rate):
    rng = np.random.default_rng(seed)
    logits, people = rng.normal(0, 0.6, (count, 3)), np.exp(rng.normal(10, 2, count))
    turnout = apportion(logits, people, np.full(3, rate * people.sum()))
    assert people @ turnout == pytest.approx(rate * people.sum())
    assert np.ptp(logit(turnout) - logits, axis=0).max() < 1e-3


def test_counties_sum_to_states_and_states_to_the_nation_in_every_draw():
    turnout = run()
    summed = ballots_by_county(turnout).T.groupby(turnout.counties["state"].to_numpy()).sum().T
    np.testing.assert_allclose(summed, turnout.state_ballots, rtol=1e-5)
    nation = turnout.national * turnout.counties["cvap"].sum()
    np.testing.assert_allclose(turnout.state_ballots.sum(axis="columns"), nation, rtol=1e-9)


@pytest.mark.parametrize("sims", [1, 7, 2 * MOST_DRAWS + 1])
def test_the_tables_add_up_whatever_the_number_of_draws(sims):
    turnout = run(sims=sims)
    states = turnout.states.set_index("state")["ballots"]
    summed = turnout.counties.groupby("state")["ballots"].sum()
    np.testing.assert_allclose(summed, states.drop("US"), atol=30)
    assert states["US"] == pytest.approx(summed.sum(), abs=50)
    assert turnout.lean_shift.shape == (sims, 3) and np.isfinite(turnout.lean_shift).all(axis=None)


def test_the_nation_is_its_level_less_the_drop_give_or_take_one_standard_deviation():
    logits = logit(run().national)
    assert np.median(logits) == pytest.approx(0.15 - 0.6 * TRUTH["midterm_drop"] + 0.02, abs=1e-3)
    assert logits.std() == pytest.approx(TRUTH["national_error"], rel=0.03)


def test_a_states_error_is_a_standard_deviation():
    steady = dict.fromkeys(["history_drift", "usual_drift", "trait_drift"], 0.0)
    ballots = run(make_prior(**steady), first_pass()).state_ballots
    logits = logit(ballots / make_prior().states["cvap"].to_numpy())
    assert (logits["OH"] - logits["TX"]).std() == pytest.approx(2**0.5 * TRUTH["state_error"], 0.05)


def test_a_state_of_one_county_has_the_same_figures_in_both_tables():
    turnout = run(sims=2 * MOST_DRAWS)
    county, state = (table.query("state == 'AK'") for table in (turnout.counties, turnout.states))
    pd.testing.assert_frame_equal(county[state.columns], state, check_exact=True)


def test_races_move_no_turnout_in_a_presidential_year():
    prior = make_prior(cycle=2028)
    with_races, without = run(prior, first_pass("president", OH=0.0)), run(prior, first_pass())
    pd.testing.assert_frame_equal(with_races.counties, without.counties)


def test_a_known_national_total_is_met_in_every_draw():
    total = 0.3 * make_prior().states["cvap"].sum()
    assert run(national_ballots=total).national == pytest.approx(0.3)


def test_a_race_on_the_ballot_raises_turnout_and_a_close_one_raises_it_more():
    def gain(races):
        rates = run(races=races).states.set_index("state")["turnout"]
        return logit(rates["OH"]) - logit(rates["TX"])

    assert gain(first_pass(AK=0.0)) == pytest.approx(0, abs=0.015)
    assert gain(first_pass(OH=2.0)) == pytest.approx(0.12, abs=0.015)
    assert gain(first_pass(OH=0.0)) == pytest.approx(0.34, abs=0.015)


def test_a_surge_in_democratic_counties_moves_the_lean_their_way():
    # The president's party has just become Republican, so a negative slope favours Democrats.
    calm, surge = run(make_prior(lean=0.0)), run(make_prior(lean=-0.2))
    assert surge.lean_shift["TX"].mean() > calm.lean_shift["TX"].mean() + 0.02
    assert surge.lean_shift["AK"].abs().max() < 1e-5


def test_the_lean_shift_reweights_the_last_presidential_vote_by_the_drawn_ballots():
    prior, turnout = make_prior(), run()
    texas = prior.counties.query("state == 'TX'")
    after = np.average(texas["dem_share"], weights=ballots_by_county(turnout).loc[5, texas["fips"]])
    before = np.average(texas["dem_share"], weights=texas["presidential_ballots"])
    assert turnout.lean_shift.at[5, "TX"] == pytest.approx(logit(after) - logit(before), abs=1e-5)


@pytest.mark.parametrize("size", [name for name in TRUTH if name.endswith(("_error", "_drift"))])
def test_every_fitted_size_widens_the_forecast(size):
    def variance(**changed):
        return run(make_prior(**changed)).county_draws.var().mean()

    assert variance(**{size: 0.5}) > 1.1 * variance(**{size: 0.0})


def test_a_seed_fixes_the_draws():
    pd.testing.assert_frame_equal(run().counties, run().counties)
    assert not run().counties.equals(run(seed=2).counties)
