"""One road for every poll. The firms and figures typed here are made up."""

from datetime import date

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ballotbook.errors import BallotBookError
from ballotbook.history.folder.races import folder_races
from ballotbook.history.view import View
from ballotbook.intake import pinned
from ballotbook.intake.dating import LAG_DAYS
from ballotbook.intake.layout import PollList
from ballotbook.intake.nominees import pollable
from ballotbook.intake.readers.table import open_polls, read_answers
from ballotbook.intake.road import intake
from ballotbook.publish.audit import POLLS_AUDIT
from ballotbook.races.ballots import ballot_tables
from ballotbook.sources.download import fetch

DAY = date(2027, 1, 1)
FIGURES = ["race_id", "dem_pct", "rep_pct"]
BY_ANSWER = "poll_id,pollster,end_date,sample_size,population,office_type,state,question_id,party,"
BY_ANSWER += "candidate_name,pct"
TYPED = "race_id,pollster,end_date,sample_size,dem_candidate,rep_candidate,dem_pct,rep_pct"
MATCHUPS = [("Alder", "Rowan", 49, 44), ("Birch", "Rowan", 44, 46), ("Alder", "Spruce", 45, 48)]


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    path, ballot = tmp_path_factory.mktemp("polls") / "polls.csv", folder_races(2028, DAY)

    def take(*lines, office="", expected=None, **nominees):
        path.write_text("\n".join(lines), encoding="utf-8")
        races = pollable(ballot.assign(**nominees), 2028)
        answers = read_answers(open_polls(path), races, office)
        return intake([PollList("polls", answers, 0, DAY)], races, DAY, expected)

    return take


def figures(taken):
    return taken.polls[FIGURES].to_numpy().tolist()


def answer_rows(matchups, state=""):
    return [
        f"1,Lakeside,12/14/26,1000,lv,U.S. President,{state},{dem}{rep},{party},{name},{pct}"
        for dem, rep, *shares in matchups
        for party, name, pct in zip(("DEM", "REP"), (dem, rep), shares, strict=True)
    ]


def typed_rows(matchups):
    return [f"2028-president-US,Lakeside,2026-12-14,1000,{','.join(map(str, m))}" for m in matchups]


@given(st.permutations(answer_rows(MATCHUPS)) | st.permutations(typed_rows(MATCHUPS)))
def test_before_nominees_a_polls_matchups_count_once_at_their_mean(take, rows):
    taken = take(TYPED if rows[0].startswith("2028") else BY_ANSWER, *rows)
    assert figures(taken) == [["2028-president-US", 46, 46]]
    assert (taken.fates["fate"] == "used").all() and taken.polls["trial_heat"].all()


def test_as_nominees_are_named_only_their_matchups_count(take):
    rows = BY_ANSWER, *answer_rows(MATCHUPS)
    assert figures(take(*rows, dem_candidate="Ada Alder")) == [["2028-president-US", 47, 46]]
    both = take(*rows, dem_candidate="Ada Alder", rep_candidate="Rex Rowan")
    assert figures(both) == [["2028-president-US", 49, 44]]
    assert both.fates["fate"].tolist() == ["used"] * 2 + ["left out"] * 4


def test_the_president_prefers_the_head_to_head(take):
    crowded = [f"1,Lakeside,12/14/26,1000,lv,U.S. President,,2,{a}" for a in
               ("DEM,Alder,45", "REP,Rowan,42", "IND,Yew,6")]  # fmt: skip
    taken = take(BY_ANSWER, *crowded, *answer_rows(MATCHUPS[:1]))
    assert figures(taken) == [["2028-president-US", 49, 44]]


@pytest.mark.parametrize(
    ("typed", "place"),
    [
        ("NE-2", "NE-02"), ("Maine-2", "ME-02"), ("Maine CD-1", "ME-01"), ("ne 02", "NE-02"),
        ("Nebraska's 2nd district", "NE-02"), ("Nebraska", "NE"), ("District of Columbia", "DC"),
    ],
)  # fmt: skip
def test_an_electors_district_is_not_its_state(take, typed, place):
    taken = take(BY_ANSWER, *answer_rows(MATCHUPS[:1], typed))
    assert figures(taken) == [[f"2028-president-{place}", 49, 44]]


def test_a_file_with_no_office_needs_to_be_told_it(take):
    rows = (
        "state,pollster,end_date,dem,rep",
        "US,Lakeside,2026-12-14,47,44",
        "NV,Sage,2026-12-14,43,47",
    )
    assert figures(take(*rows, office="president")) == [
        ["2028-president-NV", 43, 47],
        ["2028-president-US", 47, 44],
    ]
    with pytest.raises(BallotBookError, match="which office"):
        take(*rows)


def test_several_firms_may_overrule_the_forecast_but_one_may_not(take):
    rows = [f"2028-senate-OK,Firm {n},2026-12-2{n},{500 + n},,,{58 + n},36" for n in range(3)]
    expected = pd.Series({"2028-senate-OK": 0.33})
    assert "likely slip" in take(TYPED, rows[0], expected=expected).fates["cause"].item()
    assert len(take(TYPED, *rows, expected=expected).polls) == 3


@pytest.mark.sources
def test_the_polls_of_2024_are_the_same_pinned_and_as_a_users_file(tmp_path):
    name, path, day = "pres_polls_2024_all", tmp_path / "polls.csv", date(2024, 11, 4)
    pd.read_parquet(fetch(name)).to_csv(path, index=False, sep=";")
    races = pollable(ballot_tables(View(day))["races"].reset_index(), 2024)
    held = intake(pinned.pinned_lists(2024), races, day)
    own = intake([PollList(name, read_answers(open_polls(path), races), 0, day)], races, day)
    assert len(own.polls) > 1000 and len(own.fates) == 16_727
    for table, column in (("polls", "source"), ("fates", "file")):
        ours = getattr(held, table).query(f"{column} == @name").reset_index(drop=True)
        pd.testing.assert_frame_equal(getattr(own, table), ours)


def test_the_usual_waits_are_those_that_the_files_show():
    lags = POLLS_AUDIT.load()["lags"].set_index(["partisan", "last_week"])["median_days"]
    assert (lags - pd.Series(LAG_DAYS)).abs().max() <= 1
