from datetime import date

import numpy as np
import pandas as pd
import pytest

import ballotbook as bb
from ballotbook.election.run import load_cycle, run_cycle
from ballotbook.errors import BallotBookError
from ballotbook.history.view import View
from ballotbook.votes.swing import swung


@pytest.fixture(scope="module", params=[date(2026, 11, 2), date(2027, 1, 1)])
def cycle(request):
    return load_cycle(View(request.param))


@pytest.fixture(scope="module")
def forecast(cycle):
    return run_cycle(cycle, 2000)


def test_no_swing_is_the_forecast_with_its_runoffs_and_three_way_races(forecast):
    same = bb.swing(forecast)
    pd.testing.assert_frame_equal(same.chambers, forecast.chambers[same.chambers.columns])
    for name in ("dem_share", "dem_win_prob"):
        np.testing.assert_allclose(same.races[name], same.races[f"{name}_before"], atol=1e-6)


def test_a_race_moves_by_the_swing_times_the_groups_part(cycle, forecast):
    races = swung(forecast, cycle.races, {"hispanic": -10, "college": 4}).races.set_index("race_id")
    ballot = cycle.races.loc[races.index]
    lead = 200 * (races["dem_share"] - races["dem_share_before"])
    wanted = 4 * ballot["college_share"] - 10 * ballot["hispanic_share"]
    np.testing.assert_allclose(lead, wanted, rtol=0.05, atol=0.01)
    assert (np.sign(wanted) * (races["dem_win_prob"] - races["dem_win_prob_before"]) >= 0).all()
    assert ballot.loc[ballot["state"] == "NM", "hispanic_share"].between(0.35, 0.65).all()


@pytest.mark.parametrize(("points", "party"), [(100, "dem"), (-100, "rep")])
def test_the_widest_swings_carry_the_chambers_and_leave_shares_possible(forecast, points, party):
    moved = bb.swing(forecast, hispanic=points, black=points, college=points)
    assert moved.chambers.set_index("office").at["house", f"{party}_control_prob"] == 1
    assert moved.races["dem_share"].between(0, 1).all()


@pytest.mark.parametrize("points", [101, float("nan")])
def test_an_impossible_swing_is_refused(forecast, points):
    with pytest.raises(BallotBookError, match="black: give a swing"):
        bb.swing(forecast, black=points)
