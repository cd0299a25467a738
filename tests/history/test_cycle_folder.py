"""A cycle's folder as people edit it, and as history once it has results, which are made up."""

import shutil
from datetime import date

import pandas as pd
import pytest

from ballotbook import reads
from ballotbook.errors import BallotBookError
from ballotbook.history import races as ballots
from ballotbook.history.folder.files import (
    folder_approval,
    folder_leans,
    folder_seats_not_up,
    folder_special_elections,
)
from ballotbook.history.folder.races import folder_races
from ballotbook.history.folder.results import folder_results
from ballotbook.history.races import races, results
from ballotbook.history.view import View
from ballotbook.intake.folder import folder_polls, folder_ratings
from ballotbook.paths import DATA

RESULTS = """\
race_id,winner_party,dem_votes,rep_votes,dem_share,total_votes,unfit,provisional
2026-senate-NC,D,2200000,1800000,,5000000,,yes
2026-senate-ne,I,,,0.52,,,
2026-house-AL-01,R,60000,140000,,,,
2026-house-AL-02,D,120000,80000,,,a recount is under way,
2026-governor-GA,,,,,,,
"""


@pytest.fixture
def data(tmp_path, monkeypatch):
    for part in ("2026", "corrections"):
        shutil.copytree(DATA / part, tmp_path / part)
    shutil.copy(DATA / "sources.toml", tmp_path)
    monkeypatch.setattr(reads, "DATA", tmp_path)
    return tmp_path


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def open_2028(data):
    """Blank nominees but for one, a presidential race, and no polls or ratings yet."""
    shutil.copytree(data / "2026", data / "2028", ignore=shutil.ignore_patterns("results.csv"))
    for path in (data / "2028").glob("*.csv"):
        path.write_text(path.read_text(encoding="utf-8").splitlines()[0] + "\n")
    edit(data / "2028" / "cycle.toml", '"house"]', '"house", "president"]')
    for name, rows in {
        "races": "2028-senate-NC,NC,senate,,,,,,,,,plurality\n",
        "house_districts": "2028-house-AL-02,AL,,,Shomari Figures,D,Shomari Figures,,,dem_v_rep,\n",
    }.items():
        with (data / "2028" / f"{name}.csv").open("a") as file:
            file.write(rows)
    (data / "2028" / "electors.csv").write_text(
        "race_id,state,electors\n2028-president-ME-02,ME,1\n"
    )


def test_results_are_in_the_layout_of_past_years(data):
    (data / "2026" / "results.csv").write_text(RESULTS)
    table = folder_results(2026).set_index("race_id")
    assert table["dem_share"].fillna(-1).to_dict() == {
        "2026-house-AL-01": 0.3, "2026-house-AL-02": -1, "2026-senate-NC": 0.55,
        "2026-senate-NE": 0.52,
    }  # fmt: skip
    assert table["clean"].tolist() == [True, False, True, False]
    assert table["dem_won"].tolist() == [False, True, True, True]
    assert table["dem_votes"].tolist() == [60_000, 120_000, 2_200_000, 0]
    assert table.at["2026-senate-NC", "other_share"] == pytest.approx(0.2)


@pytest.mark.sources
def test_a_folder_with_results_is_history_for_the_next(data, monkeypatch):
    (data / "2026" / "results.csv").write_text(RESULTS)
    open_2028(data)
    with (data / "2028" / "house_districts.csv").open("a") as file:
        file.write("2028-house-NE-02,NE,False,0.5,,,,,Daniel Osborn,dem_v_rep,\n")
    # Past the cache, which is to hold no made-up result.
    monkeypatch.setattr(ballots, "_described", ballots._described.__wrapped__)
    known = [View(date(2026, 12, day))(results.__wrapped__) for day in (30, 31)]
    assert [(table["cycle"] == 2026).sum() for table in known] == [0, 4]
    ballot = races.__wrapped__().set_index("race_id")
    assert ballot.at["2028-house-NE-02", "dem_id"] == ballot.at["2026-senate-NE", "dem_id"]
    # Figures won in 2024, and here again in 2026.
    assert ballot.loc[["2026-house-AL-02", "2028-house-AL-02"], "first_term"].tolist() == [
        True,
        False,
    ]


def test_an_edit_to_the_ballot_is_seen_at_once(data):
    assert (folder_races(2026)["rule"] == "legislature").any()
    edit(data / "2026" / "races.csv", "majority_legislature", "plurality")
    assert not (folder_races(2026)["rule"] == "legislature").any()


def test_a_folder_may_have_no_nominees_and_no_polls(data):
    open_2028(data)
    assert folder_races(2028)["district"].tolist() == [0, 2, 2]
    assert folder_polls(2028).empty and folder_ratings(2028).empty
    (data / "2028" / "race_polls.csv").write_text(
        "race_id,end_date,dem_pct,rep_pct\n"
        "2028-president-US,2028-06-01,48,46\n2028-president-me-2,2028-06-01,44,50\n"
    )
    polled = folder_polls(2028)["race_id"].tolist()
    assert polled == ["2028-president-ME-02", "2028-president-US"]


def test_a_folder_saved_by_a_spreadsheet_reads_the_same(data):
    readers = [
        folder_races,
        folder_polls,
        folder_ratings,
        folder_leans,
        folder_seats_not_up,
        folder_approval,
    ]
    before = [read(2026) for read in readers]
    for path in (data / "2026").glob("*.csv"):
        table = pd.read_csv(path, dtype=str, keep_default_na=False)
        table = table.replace(
            {r"^(\d{4})-(\d\d)-(\d\d)$": r"\2/\3/\1", "^True$": "TRUE"}, regex=True
        )
        if "race_id" in table:
            table["race_id"] = table["race_id"].str.lower()
        if "as_of" in table:
            table["as_of"] = pd.to_datetime(table["as_of"]).dt.strftime("%b %d, %Y")
        table.to_csv(path, sep=";", index=False, encoding="utf-8-sig")
    for read, table in zip(readers, before, strict=True):
        pd.testing.assert_frame_equal(read(2026), table)


@pytest.mark.parametrize(
    ("file", "old", "new", "reader", "cause"),
    [
        ("race_polls", "2026-governor-AK", "2026-governor-DC", folder_polls, "row 2: race_id"),
        (
            "generic_ballot_polls",
            "05-05,2200",
            "55,2200",
            folder_polls,
            "row 2: listed_date '2026-55'",
        ),
        ("house_polls", "dem_pct", "dem", folder_polls, "needs the columns"),
        ("races", "2026-senate-AK,AK", "2026-senate-AK,AL", folder_races, "row 3: state"),
        ("house_districts", "AL-02", "AL-01", folder_races, "row 4: .* twice"),
        ("house_districts", "0.4315", "43.15", folder_leans, "row 2: pres24_dem_2p"),
        ("expert_ratings", "Safe R", "Sure", folder_ratings, "row 2: rating 'Sure'"),
        ("special_elections", "10.0", "ten", folder_special_elections, "row 2: median_swing"),
        ("seats_not_up", "R,R", "R,Whig", folder_seats_not_up, "row 2: caucus"),
    ],
)
def test_a_slip_in_a_folder_is_named(data, file, old, new, reader, cause):
    edit(data / "2026" / f"{file}.csv", old, new)
    with pytest.raises(BallotBookError, match=cause):
        reader(2026)
