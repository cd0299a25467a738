"""Limits of good sense on the live model, tried with made-up polls."""

from dataclasses import replace
from datetime import date, timedelta

import pandas as pd
import pytest

from ballotbook.election.run import load_cycle
from ballotbook.history.view import View
from ballotbook.races.inputs import day_polls
from ballotbook.races.simulate import simulate


@pytest.fixture
def forecast(folder):
    def forecast(day, race="generic", polls=(), taken=None):
        cycle, path = load_cycle(View(day)), folder.parent / "polls.csv"
        rows = [
            f"{race},Firm {n},{(taken or day) - timedelta(days=2 + n)},{1000 + n},{dem},{rep}"
            for n, (dem, rep) in enumerate(polls)
        ]
        path.write_text("\n".join(["race_id,pollster,end_date,n,dem_pct,rep_pct", *rows]))
        added = day_polls(cycle.races, day, [path] if polls else [])
        return simulate(replace(cycle, polls=added.polls), None, 20_000, 0)

    return forecast


def odds(forecast):
    return forecast.chambers.set_index("office")["dem_control_prob"]


@pytest.mark.parametrize("poll", [(50, 40), (45, 45)])
def test_one_early_generic_poll_hardly_moves_the_presidency(forecast, poll):
    day = date(2027, 3, 15)
    assert abs(odds(forecast(day, polls=[poll])) - odds(forecast(day)))["president"] < 0.12


def test_more_of_the_generic_ballot_reaches_the_presidency_as_the_day_nears(forecast):
    def reaches(day):
        low, high = (forecast(day, polls=[(dem, 92 - dem)] * 20).national for dem in (47, 50))
        return (high - low)["popular_vote"].mean() / (3 / 92)

    assert 0 < reaches(date(2027, 4, 7)) < 0.45 < reaches(date(2028, 11, 6))


def test_with_no_news_old_polls_never_fall_off_a_cliff(forecast):
    taken = date(2027, 3, 15)
    days = [taken + timedelta(days=n) for n in (0, 235, 245, 600)]
    found = pd.DataFrame(odds(forecast(day, polls=[(52, 40)] * 3, taken=taken)) for day in days)
    assert (found.max() - found.min()).max() < 0.01


def test_an_odd_years_clear_leader_is_favoured_and_says_little_of_the_presidency(forecast):
    day, race = date(2027, 11, 1), "2027-governor-KY"
    before, after = forecast(day), forecast(day, race, [(49, 44), (50, 45)] * 3)
    chances = [f.races.set_index("race_id").at[race, "dem_win_prob"] for f in (before, after)]
    assert chances[0] < 0.3 and chances[1] > 0.6
    assert abs(odds(after) - odds(before))["president"] < 0.04


def test_states_move_with_states_like_them(forecast):
    together = forecast(date(2027, 1, 1)).shares.filter(like="president").corr()
    with_pennsylvania = together["2028-president-PA"].rename(lambda race: race[15:])
    assert with_pennsylvania[["MI", "WI"]].min() > with_pennsylvania[["AK", "AZ", "HI"]].max()
