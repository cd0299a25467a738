import shutil
from datetime import date
from types import SimpleNamespace
from urllib.parse import urlencode

import numpy as np
import pytest
from book.campaign import DAY, campaign
from book.scenarios import compared

import ballotbook
from ballotbook.calendar import REPLAY_CYCLE
from ballotbook.election.run import run
from ballotbook.explorers import what_if
from ballotbook.publish import edition

SIMS = 200_000
pytestmark = pytest.mark.skipif(not shutil.which("deno"), reason="the arithmetic needs `deno`")


@pytest.mark.parametrize("day", [date(2026, 11, 2), DAY])
def test_a_what_if_gives_the_odds_that_sifting_simulations_does(day, tmp_path):
    """To 2 in 100, beyond the luck of the sifting. The benchmark sifts many more."""
    with campaign(tmp_path):
        table = compared(day, 30, SIMS, tmp_path)
    assert table["error"].head(30).notna().all(), "an ordinary scenario was declined"
    table = table[table["matches"] >= 400]
    assert len(table) >= 20
    assert (table["error"] < 0.02 + 1 / np.sqrt(table["matches"])).all()
    assert ((table["chance"] * SIMS / table["matches"] - 1).abs() < 0.2).all()


def test_a_swing_gives_the_odds_that_python_does(invented):
    """The first is too small to matter, so it holds the page's own draws to the forecast."""
    swings = [{"black": 0.001}, {"hispanic": -20}, {"black": 15}, {"college": -8, "hispanic": 30}]
    with campaign(invented.parents[1]):
        forecast = run(DAY)
        theirs = [ballotbook.swing(forecast, **points) for points in swings]
    queries, ids = list(map(urlencode, swings)), forecast.shares.columns
    ours = what_if.answers(forecast, queries, invented / "what-if", ids)
    for (_, found), swing in zip(ours.iterrows(), theirs, strict=True):
        races = swing.races.set_index("race_id")["dem_win_prob"]
        chambers = swing.chambers.set_index("office")["dem_control_prob"]
        assert (found[races.index] - races).abs().max() < 0.025
        assert (found[chambers.index] - chambers).abs().max() < 0.02
    assert ours["president"].iloc[1] < ours["president"].iloc[0] - 0.05


def test_a_chosen_winner_wins_whatever_the_swing(invented):
    race, forecast = "2028-president-AZ", SimpleNamespace(as_of=DAY)
    found = what_if.answers(
        forecast, [f"{race}=D", f"{race}=D&hispanic=-20"], invented / "what-if", [race]
    )
    assert found[race].min() > 0.999 and found["chance"].iloc[1] < found["chance"].iloc[0] - 0.1


def test_one_choice_is_as_likely_as_the_list_of_races_says(tmp_path):
    forecast = edition.forecast(edition.day(REPLAY_CYCLE))
    races = forecast.races.query("0.05 < rep_win_prob < 0.95 and office == 'senate'")
    what_if.write(forecast, tmp_path)
    found = what_if.answers(forecast, list(races["race_id"] + "=R"), tmp_path)
    assert len(races) > 3 and found["chance"].tolist() == races["rep_win_prob"].tolist()
