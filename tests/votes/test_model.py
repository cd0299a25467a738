"""The fits, on counties and races of known truth."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit

from ballotbook.election.votes_backtest import county_scores
from ballotbook.stats.regression import TAILS
from ballotbook.votes.design import ALIKE, OFFICES, PUBLISHED_VOTES
from ballotbook.votes.model import fit_counties, fit_races, levelled

TRUTH = {
    "midterm": -0.4,
    "senate": 0.3,
    "county_error": 0.05,
    "small_error": 0.25,
    "far_error": 0.08,
}


@pytest.fixture(scope="module")
def counties():
    rng = np.random.default_rng(0)
    levels = [range(2006, 2016, 2), OFFICES, range(10), range(60)]
    rows = pd.MultiIndex.from_product(levels, names=["cycle", "office", "state", "county"])
    rows = rows.to_frame(index=False)
    size, race = len(rows), rows.groupby(["cycle", "office", "state"]).ngroup()
    ballots = pd.Series(rng.lognormal(10, 1.5, size))
    part = ballots / ballots.groupby(race).transform("sum")
    for name, spread in {"lean": 0.6, "change": 0.2, "senate_gap": 0.2}.items():
        drawn = pd.Series(rng.normal(0, spread, size))
        rows[name] = drawn - (drawn * part).groupby(race).transform("sum")
    midterm = rows["cycle"] % 4 == 2
    variance = TRUTH["county_error"] ** 2 + TRUTH["small_error"] ** 2 * 1000 / ballots
    variance += (TRUTH["far_error"] * rows["lean"]) ** 2
    logits = rows["lean"] + rng.normal(0, 0.3, race.max() + 1)[race]
    logits += TRUTH["midterm"] * midterm * rows["change"] + TRUTH["senate"] * rows["senate_gap"]
    logits += np.sqrt(variance) * rng.standard_t(TAILS, size)
    return rows.assign(
        race_id=race, ballots=ballots, votes=ballots, part=part, midterm=midterm,
        independent=False, actual=expit(logits),
    )  # fmt: skip


def test_the_county_fit_recovers_known_effects_and_sizes(counties, monkeypatch):
    monkeypatch.setattr("ballotbook.votes.design.COUNTIES_TO_ONE", 1)  # These are independent.
    fit = fit_counties(counties, 2016, PUBLISHED_VOTES)["mean"].groupby("term").mean()
    assert fit[list(TRUTH)].to_dict() == pytest.approx(TRUTH, rel=0.2)


def test_on_its_own_world_the_model_beats_the_baseline_and_its_intervals_hold(counties):
    ours, alike = (county_scores(counties, design).sum() for design in (PUBLISHED_VOTES, ALIKE))
    assert ours["crps"] < 0.85 * alike["crps"] and ours["crps"] < ours["error"]
    assert ours["inside"] / ours["counties"] == pytest.approx(0.8, abs=0.03)


def test_a_backtest_learns_nothing_from_later_cycles(counties):
    spoilt = counties.assign(actual=counties["actual"].mask(counties["cycle"] == 2014, 0.5))
    clean, changed = (county_scores(rows, PUBLISHED_VOTES) for rows in (counties, spoilt))
    pd.testing.assert_frame_equal(changed.loc[:2012], clean.loc[:2012])
    assert not changed.loc[2014].equals(clean.loc[2014])


def test_the_race_fit_recovers_skipping_and_the_cost_of_an_equal_part():
    rng, size = np.random.default_rng(0), 6000
    contested, equal = rng.random(size) < 0.8, rng.random(size) < 0.3
    scale = np.sqrt(0.04**2 + 0.2**2 * equal + 0.1**2 * ~contested)
    kept = -0.08 - 0.4 * ~contested + scale * rng.standard_t(TAILS, size)
    off = ["senate_or_governor", "below_president", "same_party", "independent", "odd_year"]
    rows = pd.DataFrame({"votes": 1e5 * np.exp(kept), "contested": contested, "equal_part": equal})
    rows = rows.assign(cycle=2020, office="house", ballots=1e5, part=0.1, no_precedent=False)
    fit = fit_races(rows.assign(**dict.fromkeys(off, False)), 2022)["mean"]
    truth = {"house": -0.08, "one_party": -0.4, "equal_error": 0.2, "one_party_error": 0.1}
    assert fit[list(truth)].to_dict() == pytest.approx(truth, rel=0.1)


@given(
    st.lists(st.tuples(st.floats(-3, 3), st.floats(1, 1e6)), min_size=1, max_size=30),
    st.floats(0.02, 0.98),
)
def test_counties_are_moved_alike_until_they_add_up(places, share):
    offset, votes = np.transpose(places)
    rows = pd.DataFrame({"race_id": "one", "offset": offset, "part": votes / votes.sum()})
    logits = levelled(rows, pd.Series(share, rows.index))
    assert logit(rows["part"] @ expit(logits)) == pytest.approx(logit(share), abs=1e-6)
    assert np.ptp(logits - offset) < 1e-9
