"""A cycle's folder as people edit it, and as history once it has results, which are made up."""

from datetime import date

import pandas as pd
import pytest
from editing import edit

from ballotbook.errors import BallotBookError
from ballotbook.history.folder.files import folder_approval, folder_special_elections
from ballotbook.history.folder.lines import folder_leans
from ballotbook.history.folder.races import folder_races, folder_seats_not_up
from ballotbook.history.folder.ratings import folder_ratings
from ballotbook.history.folder.results import folder_results
from ballotbook.history.races import races, results
from ballotbook.history.view import View
from ballotbook.intake.files import folder_polls

RESULTS = """\
race_id,winner_party,dem_votes,rep_votes,dem_share,total_votes,unfit,provisional
2026-senate-NC,D,2200000,1800000,,5000000,,yes
2026-senate-ne,I,,,0.52,,,
2026-house-AL-01,R,60000,140000,,,,
2026-house-AL-02,D,120000,80000,,,a recount is under way,
2026-governor-GA,,,,,,,
"""


def leans(cycle):
    before = pd.DataFrame({"race_id": ["2024-house-AK-01"], "election": 2020, "dem_share": 0.5})
    return folder_leans(cycle, None, before)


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
def test_a_folder_that_a_later_one_follows_is_history():
    known = [View(date(2026, 12, day))(results) for day in (30, 31)]
    assert [(table["cycle"] == 2026).any() for table in known] == [False, True]
    assert races()["cycle"].max() == 2026


def test_an_edit_to_the_ballot_is_seen_at_once(data):
    assert (folder_races(2026)["rule"] == "legislature").any()
    edit(data / "2026" / "races.csv", "majority_legislature", "plurality")
    assert not (folder_races(2026)["rule"] == "legislature").any()


def test_a_folder_may_have_no_nominees_and_no_polls(folder):
    (folder / "race_polls.csv").write_text(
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
        leans,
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
        ("house_polls", "dem_pct", "blue", folder_polls, "needs the columns"),
        ("races", "2026-senate-AK,AK", "2026-senate-AK,AL", folder_races, "row 3: state"),
        ("house_districts", "AL-02", "AL-01", folder_races, "row 4: .* twice"),
        ("house_districts", "0.4315", "43.15", leans, "row 2: pres24_dem_2p"),
        ("expert_ratings", "Safe R", "Sure", folder_ratings, "row 2: rating 'Sure'"),
        ("special_elections", "10.0", "ten", folder_special_elections, "row 2: median_swing"),
        ("seats_not_up", "R,R", "R,Whig", folder_seats_not_up, "row 2: caucus"),
    ],
)
def test_a_slip_in_a_folder_is_named(data, file, old, new, reader, cause):
    edit(data / "2026" / f"{file}.csv", old, new)
    with pytest.raises(BallotBookError, match=cause):
        reader(2026)
