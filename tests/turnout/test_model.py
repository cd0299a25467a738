"""The simulation invents the past and the fit must recover it, which holds the two together."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from turnout_world import TRUTH, first_pass, make_prior

from ballotbook.stats.sampling import Sampling, fit
from ballotbook.turnout.design import (
    BALLOT,
    HISTORY,
    NATIONAL_PRIORS,
    PLACE_PRIORS,
)
from ballotbook.turnout.fits import by_prior
from ballotbook.turnout.model import KEEP, national_model, places_model
from ballotbook.turnout.simulate import national_logits, simulate_turnout
from ballotbook.turnout.terms import closeness, history_terms, national_mean, national_terms


def assert_recovers(model, priors):
    draws = by_prior(fit(model, KEEP, Sampling(600, 200, 0.8))["draws"])
    assert set(draws) == set(priors)
    for name, drawn in draws.items():
        prior = priors[name]
        # The data must do the work: the prior alone is wider than this.
        width = prior.spread * (prior.centre if prior.size else 1)
        assert abs(drawn.mean() - TRUTH[name]) < max(3 * drawn.std(), 0.05 * width), name
        assert drawn.std() < width / 2, name


def invented_nations(count):
    rng, draws = np.random.default_rng(0), pd.DataFrame([TRUTH] * 500)
    logits, rows = {1600: 0.3, 1602: -0.4}, []
    for cycle in range(1604, 1604 + 2 * count, 2):
        terms = national_terms(pd.Series(logits), cycle)
        logits[cycle] = national_logits(terms, draws, rng)[0]
        rows.append(terms | {"logit": logits[cycle]})
    return {"nation": pd.DataFrame(rows)}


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
    assert_recovers(national_model(invented_nations(200)), NATIONAL_PRIORS)


def test_the_places_model_recovers_what_the_simulation_was_given_and_skips_estimates():
    cycles = [invented_cycle(number) for number in range(24)]
    past = {name: pd.concat([c[name] for c in cycles], ignore_index=True) for name in cycles[0]}
    past["counties"].loc[::20, ["surprise", "estimated"]] = 5.0, True
    assert_recovers(places_model(past), PLACE_PRIORS)


def test_one_level_serves_both_kinds_of_election_and_forgets_an_old_one():
    def expected(past, cycle):
        return national_mean(**national_terms(past, cycle), midterm_drop=0.6)

    steady = pd.Series({year: 0.3 - 0.6 * (year % 4 == 2) for year in range(1972, 2028, 2)})
    assert [expected(steady, 2026), expected(steady, 2028)] == pytest.approx([-0.3, 0.3])
    gains = {year: expected(steady + (steady.index == year), 2028) - 0.3 for year in steady.index}
    assert gains[2026] > gains[2024] == pytest.approx(2 * gains[2020])
    assert sum(gains.values()) == pytest.approx(1)
    assert expected(steady + (steady.index == 2026), 2026) == pytest.approx(-0.3)


def test_history_fades_and_passes_over_a_missing_election():
    past = pd.DataFrame([[1.0, 5, 4, 8], [1, 5, 4, np.nan]], columns=[2018, 2020, 2022, 2024])
    terms = history_terms(past, 2026)
    assert terms.iloc[0, :4].tolist() == pytest.approx([3, 4, 1, 1])
    assert terms.iloc[1, :4].tolist() == pytest.approx([3, 2, 0, 1])
    assert terms["surprise"].isna().all()
