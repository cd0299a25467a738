"""Made-up rivals and results against version 1, whose days are 22 October and 2 November."""

import made_up_returns as made_up
import numpy as np
import pandas as pd
import pytest

from ballotbook.errors import BallotBookError
from ballotbook.scorecard.against import NATIONAL_MISS, gap_interval, league_table
from ballotbook.scorecard.folders import forecast_folders
from ballotbook.scorecard.verdict import BLIND_RELEASE

RESULTS = pd.DataFrame({"race_id": ["2026-senate-TX", "2026-senate-OH-special"]}).assign(
    winner_party=["D", "R"], actual_share=[0.52, 0.49], provisional=False, unfit=""
)
DATED = "peer,as_of,race_id,dem_win_prob"


@pytest.fixture
def league(tmp_path):
    def league(*lines):
        (tmp_path / "rival.csv").write_text("\n".join(lines))
        table, _, skipped = league_table(
            tmp_path / "rival.csv", forecast_folders(BLIND_RELEASE), RESULTS
        )
        return table.query("office == 'senate'").set_index("peer"), skipped

    return league


@pytest.mark.parametrize(
    ("theirs", "ours", "apart"),
    [
        ("2026-10-19", "2026-10-22", 3),
        ("25 Oct 2026", "2026-10-22", 3),
        ("2026-11-03", "2026-11-02", 1),
    ],
)
def test_a_rival_meets_our_nearest_day_on_its_own_races(league, theirs, ours, apart):
    row = league(DATED, f"A,{theirs},2026-senate-TX,0.9")[0].loc["A"]
    said = pd.read_csv(BLIND_RELEASE / ours / "races.csv", index_col=0)["dem_win_prob"]
    assert (row["races"], row["days_apart"]) == (1, apart)
    assert row["brier"] == pytest.approx(0.01)
    assert row["our_brier"] == pytest.approx((1 - said["2026-senate-TX"]) ** 2)


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("2026-10-26,2026-senate-TX,0.9", "over 3 days"),
        ("2026-11-04,2026-senate-TX,1", "after the election"),
        ("2026-11-02,2022-senate-TX,0.9", "not a race"),
        ("2026-11-02,2026-senate-TX,", "no dem_win_prob"),
        ("2026-11-02,2026-senate-NC,0.9", "no winner"),
    ],
)
def test_one_rival_is_skipped_with_its_reason_and_the_rest_are_scored(league, row, reason):
    table, (skipped,) = league(DATED, f"A,{row}", "B,2026-11-02,2026-senate-TX,0.9")
    assert table.index.tolist() == ["B"]
    assert "'A'" in skipped and reason in skipped


def test_a_run_of_days_counts_once_at_the_nearest_to_our_latest(league):
    days = {"10-22": 0.1, "10-31": 0.2, "11-01": 0.9, "11-05": 1}
    row = league(DATED, *(f"A,2026-{d},2026-senate-TX,{p}" for d, p in days.items()))[0].loc["A"]
    assert row[["races", "brier"]].tolist() == pytest.approx([1, 0.01])


@pytest.mark.parametrize("chances", ["0,9 0,3", "90% 30%", "90 30"])
def test_chances_as_people_type_them_score_alike(league, chances):
    rows = map(";".join, zip(["2026 Senate tx", "2026-senate-OH"], chances.split(), strict=True))
    row = league("Our odds", "", "Race ID;Dem win prob", *rows)[0].loc["rival"]
    assert row["brier"] == pytest.approx(0.05) and pd.isna(row["days_apart"])


@pytest.mark.parametrize(
    ("second", "cause"),
    [("2026-senate-OH,30", "row 3.*not from 0 to 1"), ("2026-senate-TX,0.3", "given twice")],
)
def test_an_ambiguous_file_is_refused(league, second, cause):
    with pytest.raises(BallotBookError, match=cause):
        league("race_id,dem_win_prob", "2026-senate-TX,0.9", second)


def test_a_state_stands_for_its_only_race_of_an_office(league):
    by_id = league("race_id,dem_win_prob", "2026-senate-TX,0.9", "2026-senate-OH,0.3")[0]
    rows = "Texas,U.S. Senate,0.9", "oh,senate,0.3", "US,senate,0.5"
    pd.testing.assert_frame_equal(league("State,office,dem_win_prob", *rows)[0], by_id)


def test_a_state_with_several_races_is_not_guessed(league):
    with pytest.raises(BallotBookError, match=r"row 3: state 'TX' has several races.*governor-TX"):
        league("state,dem_win_prob", "NC,0.8", "TX,0.9")


def test_a_state_and_its_electors_districts_are_told_apart(tmp_path):
    ids = [made_up.RACE, f"{made_up.RACE}-01", f"{made_up.RACE}-02"]
    made_up.write_forecast(tmp_path, more=[(race, "", "") for race in ids[1:]])
    results = pd.DataFrame({"race_id": ids, "winner_party": ["R", "R", "D"]})
    results = results.assign(actual_share=[0.4, 0.45, 0.52], provisional=False, unfit="")
    (tmp_path / "rival.csv").write_text("state,dem_win_prob\nNebraska,0\nNE-1,0\nNebraska CD2,1")
    table = league_table(tmp_path / "rival.csv", forecast_folders(tmp_path), results)[0]
    assert table.iloc[0][["races", "brier"]].tolist() == [3, 0]


def test_a_rival_that_only_leaned_with_the_wave_is_not_clearly_better():
    """However many races there are, they share the one miss."""
    share = np.linspace(0.45, 0.55, 500)
    pairs = pd.DataFrame({"actual_share": share, "dem_won": share > 0.5}).assign(
        state=np.arange(500) % 50,
        dem_win_prob=np.clip(0.5 + 20 * (share - 0.5), 0, 1),
        our_dem_win_prob=np.clip(0.5 + 20 * (share - 0.515), 0, 1),
    )
    low, high = gap_interval(pairs)
    assert low < 0 < gap_interval(pairs, national_miss=0)[0] < high


def test_the_national_miss_is_that_of_version_1s_backtests():
    races = pd.read_csv(BLIND_RELEASE / "backtest" / "backtest_races.csv")
    races = races[(races["model"] == "final") & ~races["race_id"].str.contains("president")]
    misses = (races["actual_share"] - races["dem_share"]).groupby(races["as_of"]).mean()
    eves = misses[misses.index.str[5:7] == "11"]
    assert np.sqrt((eves**2).mean()) == pytest.approx(NATIONAL_MISS, abs=0.0005)
