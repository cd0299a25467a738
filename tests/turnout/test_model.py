"""The simulation invents the past and the fit must recover it, which holds the two together."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from turnout_world import TRUTH, first_pass, make_prior

from ballotbook.stats.design import Prior
from ballotbook.stats.sampling import Sampling, fit
from ballotbook.turnout.design import (
    BALLOT,
    HISTORY,
    NATIONAL_PRIORS,
    PLACE_PRIORS,
    PUBLISHED_TURNOUT,
)
from ballotbook.turnout.fits import by_prior
from ballotbook.turnout.model import KEEP, national_model, places_model
from ballotbook.turnout.simulate import national_surprise, simulate_turnout
from ballotbook.turnout.terms import closeness, history_terms


def assert_recovers(model, priors):
    draws = by_prior(fit(model, KEEP, Sampling(600, 200, 0.8))["draws"])
    assert set(draws) == set(PUBLISHED_TURNOUT.priors(priors))
    for name, drawn in draws.items():
        prior = priors[name]
        # The data must do the work: the prior alone is wider than this.
        width = prior.spread * (prior.centre if prior.size else 1)
        assert abs(drawn.mean() - TRUTH[name]) < max(3 * drawn.std(), 0.05 * width), name
        assert drawn.std() < width / 2, name


def invented_nations(count):
    rng, terms = np.random.default_rng(0), ["national_two_ago", "national_four_ago", "odd_year"]
    nations = pd.DataFrame(rng.normal(0, 0.2, (count, 3)), columns=terms)
    draws = pd.DataFrame([TRUTH] * 500)
    surprises = [national_surprise(nation, draws, rng)[0] for _, nation in nations.iterrows()]
    return {"nation": nations.assign(surprise=surprises)}


def invented_cycle(number):
    rng, sizes = np.random.default_rng(number), {f"S{state:02}": 30 for state in range(25)}
    cycle = 1902 + 4 * number
    prior = make_prior(sizes, number, cycle, party_change=number % 3 - 1)
    columns = prior.states.filter(regex="|".join([*HISTORY, "college"])).columns
    prior.states[columns] = rng.normal(0, 0.3, (len(sizes), len(columns)))
    means = pd.Series(rng.normal(0, 0.5, 18), rng.permutation(list(sizes))[:18])
    total = prior.states["cvap"].sum() * rng.uniform(0.33, 0.55)
    turnout = simulate_turnout(prior, first_pass(**means), 1, rng, total)

    def outcome(places, rates):
        return places.assign(cycle=cycle, surprise=logit(np.array(rates)) - places["usual"])

    states = outcome(prior.states, turnout.states["turnout"][:-1])
    states[BALLOT[0]] = states["state"].isin(means.index) * 1.0
    states[BALLOT[1]] = states["state"].map(closeness(means)).fillna(0)
    nation = outcome(prior.nation, turnout.national)
    return {
        "counties": outcome(prior.counties, turnout.counties["turnout"]).assign(estimated=False),
        "states": states,
        "nation": nation.assign(surprise=nation["surprise"] - nation["offset"]),
    }


def test_the_national_model_recovers_what_the_simulation_was_given():
    assert_recovers(national_model(invented_nations(200), PUBLISHED_TURNOUT), NATIONAL_PRIORS)


def test_the_places_model_recovers_what_the_simulation_was_given_and_skips_estimates():
    cycles = [invented_cycle(number) for number in range(24)]
    past = {name: pd.concat([c[name] for c in cycles], ignore_index=True) for name in cycles[0]}
    past["counties"].loc[::20, ["surprise", "estimated"]] = 5.0, True
    assert_recovers(places_model(past, PUBLISHED_TURNOUT), PLACE_PRIORS)


def test_an_input_that_is_off_is_absent_and_a_changed_prior_is_used():
    past, changed = invented_nations(5), (("odd_year", Prior("", 3.0, 0.1)),)
    off = replace(PUBLISHED_TURNOUT, inputs=())
    on = replace(off.flipped("odd_year"), changed_priors=changed)
    assert "odd_year" not in national_model(past, off).coords["effect_term"]
    model = national_model(past, on)
    assert model["effect_centre"].get_value()[model.coords["effect_term"].index("odd_year")] == 3


def test_history_fades_and_passes_over_a_missing_election():
    past = pd.DataFrame([[1.0, 5, 4, 8], [1, 5, 4, np.nan]], columns=[2018, 2020, 2022, 2024])
    terms = history_terms(past, 2026, memory=0.5)
    assert terms.iloc[0, :4].tolist() == pytest.approx([3, 4, 1, 1])
    assert terms.iloc[1, :4].tolist() == pytest.approx([3, 2, 0, 1])
    assert terms["surprise"].isna().all()
