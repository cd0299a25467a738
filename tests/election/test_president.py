from datetime import date

import pandas as pd
import pytest
from corruption import corrupted

from ballotbook.book.backtests import in_autumn
from ballotbook.election.president import offices_asked, only
from ballotbook.election.run import load_cycle, run, run_cycle
from ballotbook.errors import BallotBookError
from ballotbook.history.view import View
from ballotbook.rivals.binomial.fits import BINOMIAL, PUBLISHED_FIGURES, PUBLISHED_MISSES_2016
from ballotbook.rivals.binomial.inputs import binomial_history


@pytest.mark.sources
def test_corrupting_later_data_changes_nothing():
    def shares(view):
        return run_cycle(load_cycle(view), sims=200).shares

    day = date(2020, 10, 1)
    honest = shares(View(day))
    pd.testing.assert_frame_equal(shares(corrupted(day, day)), honest)
    pd.testing.assert_frame_equal(
        binomial_history(corrupted(day, day)), binomial_history(View(day))
    )
    assert not shares(corrupted(day, date(2020, 9, 1))).equals(honest)


@pytest.mark.sources
@pytest.mark.parametrize("day", [date(2000, 6, 1), date(2024, 7, 21), date(2024, 11, 4)])
def test_a_replay_gives_whole_tables(day):
    forecast = only(run(day, sims=500, seed=1), offices_asked("president", day))
    races, college = forecast.races, forecast.chambers.iloc[0]
    assert len(races) == 56 and races["electors"].sum() == 538
    assert races.notna().all().all()
    assert list(forecast.shares) == list(races["race_id"])
    assert college["dem_seats_mean"] == pytest.approx(races["dem_win_prob"] @ races["electors"])
    assert races["tipping_prob"].sum() + college["tie_prob"] == pytest.approx(1)
    assert len(forecast.states) == 52
    maine = forecast.shares.filter(like="-ME")
    assert (maine.iloc[:, 0] - maine.iloc[:, 1:].mean(axis="columns")).abs().max() < 1e-6


@pytest.mark.parametrize(
    ("office", "day", "cause"),
    [
        ("president", date(2026, 11, 2), "2000 to 2024"),
        ("president", date(2024, 7, 1), "from 2024-07-21"),
        ("president", date(2020, 11, 3), "election eve, 2020-11-02"),
        ("all", date(2004, 10, 1), "only --office president"),
    ],
)
def test_a_date_that_cannot_be_served_says_why(office, day, cause):
    with pytest.raises(BallotBookError, match=cause):
        offices_asked(office, day)


def test_the_backtest_covers_every_place_on_both_days():
    ours = in_autumn("races").query("office == 'president' and model != 'poll_average'")
    table = pd.concat([ours, BINOMIAL.load()["races"]])
    counts = table.groupby(["model", "as_of"]).size().unstack()
    assert counts.shape[1] == 14
    assert (counts.drop("binomial") == 56).all().all()
    assert (counts.loc["binomial"] == 50).all()
    assert table[["dem_win_prob", "dem_share", "actual_share"]].notna().all().all()


def test_the_binomial_replication_calls_what_the_original_called():
    table = BINOMIAL.load()["left_out"]
    missed = (table["dem_share"] > 0.5) != (table["actual_share"] > 0.5)
    assert 1 - missed.mean() == pytest.approx(PUBLISHED_FIGURES["called"], abs=0.02)
    assert tuple(table[missed & (table["cycle"] == 2016)]["state"]) == PUBLISHED_MISSES_2016
