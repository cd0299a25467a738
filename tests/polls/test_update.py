"""Poll averages, and the ways of combining them with fundamentals, on synthetic races."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit
from synthetic import VALUES, make_cycle, make_polls, make_ratings

from ballotbook.polls.average import read_polls
from ballotbook.polls.update import joint_update
from ballotbook.rivals.combining import blend, precision_weight, stack

RACE, NEIGHBOUR, STRANGER = "2026-senate-S0-0", "2026-house-S0-0", "2026-house-S1-1"
PRIOR = make_cycle().prior


def ahead(by, count=1, **columns):
    return make_polls([RACE] * count, [expit(PRIOR.mean[RACE] + by)] * count, **columns)


def moved(polls, method=joint_update):
    return make_cycle(polls, combine=method).belief.mean - PRIOR.mean


def test_a_firms_habit_is_learned_in_one_race_and_taken_off_in_another():
    rows = [
        (f"2026-house-S{n}-{n}", 0.55 if f == "Blue" else 0.5, f)
        for n in range(20)
        for f in ("Blue", *"ABCD")
    ]
    ids, shares, firms = zip(*rows, (RACE, 0.55, "Blue"), strict=True)
    found = make_cycle(make_polls(ids, shares, list(firms))).averages
    assert found.races.at[RACE, "logit"] < logit(0.55) / 2
    assert np.allclose(found.polls.groupby("race_id")["part"].sum(), 1, atol=1e-3)


def test_an_odd_years_poll_is_timed_to_its_own_election():
    polls = make_polls(["2027-governor-KY"], [0.5], days_left=5, cycle=2028)
    assert read_polls(polls)["days_left"].item() == 5


def test_one_wild_poll_among_many_is_discounted():
    polls = make_polls([RACE] * 7, [0.5] * 6 + [0.1], list("ABCDEFG"))
    assert abs(make_cycle(polls).averages.races.at[RACE, "logit"]) < 0.04


def test_draws_have_the_mean_and_covariance_of_the_belief():
    belief = make_cycle(ahead(0.2)).belief
    draws = belief.draw(40_000, np.random.default_rng(0))
    assert np.allclose(draws.mean(), belief.mean, atol=0.008)
    assert np.allclose(draws.cov(), belief.covariance, atol=0.004)


@given(st.floats(-0.8, 0.8), st.integers(1, 150), st.sampled_from([-1, 0, 1]))
def test_a_new_poll_moves_its_race_towards_its_adjusted_value(by, days_left, sponsor):
    cycle = make_cycle(ahead(by, days_left=days_left, partisan=sponsor))
    gap = cycle.evidence.readings.item() - PRIOR.mean[RACE]
    bias = VALUES["sponsor"] * sponsor + VALUES["lean_bias"] * cycle.races.at[RACE, "lean"]
    assert gap == pytest.approx(by - bias, abs=1e-3)
    weight = cycle.combined.poll_weight[RACE]
    assert 0 < weight < 1
    assert cycle.belief.mean[RACE] - PRIOR.mean[RACE] == pytest.approx(weight * gap)


def test_a_lone_wild_poll_is_doubted_and_many_alike_are_believed():
    assert moved(ahead(1.5))[RACE] < 0.3 and moved(ahead(1.5, 12, pollster=""))[RACE] > 1.2
    assert moved(ahead(1.5, 12, pollster=""))[STRANGER] < 0.06


def test_unpolled_races_learn_from_polled_ones_only_in_the_joint_update():
    polls = ahead(0.3, 5, pollster=list("ABCDE"))
    assert moved(polls)[NEIGHBOUR] > moved(polls)[STRANGER] > 0.01
    assert moved(polls, blend)[NEIGHBOUR] == pytest.approx(0, abs=1e-6)


def test_a_hundred_polls_from_one_firm_do_not_swamp_five_from_others():
    flood = ahead(0.1, 100, pollster="Flood", days_left=np.arange(100) % 30 + 1)
    polls = make_cycle(pd.concat([flood, ahead(0.0, 5, pollster=list("ABCDE"))])).averages.polls
    assert polls.loc[polls["pollster"] == "Flood", "part"].sum() < 0.5


def test_no_number_of_polls_removes_the_shared_misses():
    assert make_cycle(ahead(0.0, 300, pollster="")).belief.sd[RACE] > 0.06


def test_older_smaller_and_more_undecided_polls_count_for_less():
    def weight(**columns):
        return make_cycle(ahead(0.0, **columns)).combined.poll_weight[RACE]

    vague = ahead(0.0)[["dem_pct", "rep_pct"]] * 0.7
    assert weight() > max(weight(days_left=90), weight(sample_size=200), weight(**vague))


def test_a_national_poll_for_president_reads_the_states_together():
    before = make_cycle(places=20).prior.mean.filter(like="president")
    polls = make_polls(["2026-president-US"] * 30, [expit(before).mean() + 0.03] * 30, "")
    after = make_cycle(polls, places=20).belief.mean[before.index]
    assert (after > before).all() and 0.015 < expit(after).mean() - expit(before).mean() < 0.03


def test_ratings_move_a_race_only_by_what_they_add():
    mean = make_cycle().belief.mean.filter(like="house")
    echo = 3 * np.tanh(0.5 * mean / 0.15)
    assert np.allclose(
        make_cycle(ratings=make_ratings(mean.index, echo)).belief.mean[mean.index], mean
    )
    echo[STRANGER] += 1
    gained = make_cycle(ratings=make_ratings(mean.index, echo)).belief.mean[mean.index] - mean
    assert gained[STRANGER] > 5 * gained.drop(STRANGER).abs().max()


def test_stacking_mixes_whole_draws_and_trusts_polls_more_near_the_day():
    assert precision_weight(15.0, 9.0) == pytest.approx(0.74, abs=0.005)
    late, early = (make_cycle(ahead(3.0, days_left=d), combine=stack) for d in (1, 200))
    assert late.combined.poll_weight[RACE] > early.combined.poll_weight[RACE]
    gap = early.belief.draw(20_000, np.random.default_rng(0))[RACE] - PRIOR.mean[RACE]
    assert (gap > 1.5).mean() == pytest.approx(early.combined.poll_weight[RACE], abs=0.02)
    assert gap.between(1.2, 1.8).mean() < 0.005


def test_with_no_polls_the_prior_stands():
    assert (moved(ahead(0.3).iloc[:0]) == 0).all()


def test_a_third_candidates_supporters_are_not_undecided():
    polls = make_polls([RACE], [0.5], dem_pct=30.0, rep_pct=45.0, third_pct=20.0)
    assert read_polls(polls)["undecided"].item() == pytest.approx(0.5)


def test_a_trial_heat_counts_for_less_than_a_poll_of_the_nominees():
    weights = [
        make_cycle(ahead(0.0, days_left=400, trial_heat=heat)).combined.poll_weight[RACE]
        for heat in (True, False)
    ]
    assert weights[0] < weights[1]


def test_firms_beyond_the_busiest_keep_their_doubt(monkeypatch):
    polls = ahead(0.1, 8, pollster=list("ABCDEFGH"))
    followed = make_cycle(polls).averages
    monkeypatch.setattr("ballotbook.polls.average.MOST_FIRMS", 2)
    assert make_cycle(polls).averages.covariance == pytest.approx(followed.covariance)
