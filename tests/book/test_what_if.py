import shutil

import numpy as np
import pytest
from book.scenarios import compared

from ballotbook.calendar import REPLAY_CYCLE, described_cycles
from ballotbook.explorers import what_if
from ballotbook.publish import edition

SIMS = 200_000


@pytest.mark.skipif(not shutil.which("deno"), reason="the what-if's arithmetic needs `deno`")
@pytest.mark.parametrize("year", described_cycles())
def test_a_what_if_gives_the_odds_that_sifting_simulations_does(year, tmp_path):
    """To 2 in 100, beyond the luck of the sifting. The benchmark sifts many more."""
    table = compared(year, 30, SIMS, tmp_path)
    assert table["error"].head(30).notna().all(), "an ordinary scenario was declined"
    table = table[table["matches"] >= 400]
    assert len(table) >= 20
    assert (table["error"] < 0.02 + 1 / np.sqrt(table["matches"])).all()
    assert ((table["chance"] * SIMS / table["matches"] - 1).abs() < 0.2).all()


@pytest.mark.skipif(not shutil.which("deno"), reason="the what-if's arithmetic needs `deno`")
def test_one_choice_is_as_likely_as_the_list_of_races_says(tmp_path):
    forecast = edition.forecast(edition.day(REPLAY_CYCLE))
    races = forecast.races.query("0.05 < rep_win_prob < 0.95 and office == 'senate'")
    what_if.write(forecast, tmp_path)
    found = what_if.answers(forecast, list(races["race_id"] + "=R"), tmp_path)
    assert len(races) > 3 and found["chance"].tolist() == races["rep_win_prob"].tolist()
