"""The live cycle's folder as a newsroom edits it. All the news here is made up."""

import shutil
from datetime import date
from pathlib import Path

import pandas as pd
import pytest
from editing import append, drop, edit

from ballotbook.calendar import default_day, has_results, live_cycle
from ballotbook.election.run import day_tables, load_cycle
from ballotbook.errors import BallotBookError
from ballotbook.history.view import View
from ballotbook.publish.registry import BY_NAME
from ballotbook.publish.releases import release_days
from ballotbook.races.inputs import day_polls
from ballotbook.races.simulate import simulate
from ballotbook.sources.download import fetch

EARLY, LATE, EVE = date(2027, 2, 28), date(2027, 12, 1), date(2028, 11, 6)
NEWS = [
    "2027-03-01,2028-senate-IA,incumbent_running,no",
    "2027-03-01,2028-senate-WI,Incumbent running,Yes",
    "2027-03-01,2028-house-PA-07,dem_candidate,Made Up",
    "2027-03-01,2028-senate-AZ,dem_candidate,Mark E. Kelly",
    "2027-03-01,2028-house-MT-01,pres24_dem_2p,0.55",
    "2027-03-01,2028-house-MT-02,pres24_dem_2p,0.25",
    "2027-03-01,2028-senate-WY-special,incumbent,An Appointee",
    "2027-03-01,2028-senate-WY-special,vacancy,R",
    "2027-03-01,2028-house-MA-07,contest,one_party",
    "2027-03-01,2028-house-MA-07,dem_candidate,Ayanna Pressley",
    "2027-03-01,2028-president-US,dem_home,Georgia",
]
KENTUCKY = "race_id,winner_party,dem_share,known_on\n2027-governor-KY,D,0.52,2027-11-04\n"


def races(day):
    return day_tables(View(day))["races"]


def test_news_counts_from_its_day_and_refits_nothing(folder):
    before = races(EARLY)
    append(folder / "news.csv", *NEWS)
    (folder / "results.csv").write_text(KENTUCKY)
    pd.testing.assert_frame_equal(races(EARLY), before)
    after = races(date(2027, 3, 1))
    holders = ["2028-senate-IA", "2028-senate-WI", "2028-house-PA-07", "2028-senate-AZ"]
    assert before.loc[holders, "incumbency"].abs().between(0.5, 0.95).all()
    assert after.loc[holders, "incumbency"].tolist() == [0, -1, 0, 1]
    redrawn = after.loc[["2028-house-MT-01", "2028-house-MT-02"]]
    assert redrawn["presidential_share"].tolist() == [0.55, 0.25]
    assert redrawn["new_lines"].all() and (redrawn["older_lean"] == 0).all()
    assert after.at["2028-senate-WY-special", "appointed"] == 1
    assert after.at["2028-house-MA-07", "certain_party"] == "D"
    assert after.at["2028-president-GA", "home"] == 1
    for day in (EARLY, LATE):
        sizes = simulate(load_cycle(View(day)), None, 100, 0).chamber_rules["size"]
        assert sizes.to_dict() == {"senate": 100, "governor": 50, "house": 435, "president": 538}
    assert all(artifact.is_current() for artifact in BY_NAME.values())


def test_an_odd_years_race_is_forecast_then_awaited_then_decided(folder):
    (folder / "results.csv").write_text(KENTUCKY)
    days = [date(2027, 11, day) for day in (1, 3, 4)]
    found = [races(day).at["2027-governor-KY", "status"] for day in days]
    assert found == ["forecast", "awaiting result", "decided"]
    table = simulate(load_cycle(View(LATE)), None, 100, 0).races.set_index("race_id")
    assert table.loc["2027-governor-KY", ["dem_win_prob", "dem_share"]].tolist() == [1, 0.52]
    assert table.at["2027-governor-LA", "status"] == "awaiting result"
    assert not has_results(2028)


def test_the_even_years_results_end_the_cycle_and_refit_nothing(folder):
    (folder / "results.csv").write_text(f"{KENTUCKY}2028-senate-GA,D,0.51,\n")
    assert has_results(2028) and (live_cycle(), default_day()) == (2028, EVE)
    assert races(EVE).at["2028-senate-GA", "status"] == "forecast"
    assert all(artifact.is_current() for artifact in BY_NAME.values())


def test_a_folder_edited_as_the_manual_of_2_0_said_still_opens(folder):
    (folder / "news.csv").unlink()
    append(folder / "race_polls.csv", "2027-governor-KY,,,Firm,,2027-10-20,,,,,50,,45")
    append(folder / "expert_ratings.csv", "2027-governor-KY,governor,Rater,Solid R,2027-10-01")
    drop(folder / "races.csv", "2027-governor-KY")
    (folder / "results.csv").write_text(KENTUCKY)
    append(folder / "seats_not_up.csv", "governor,KY,,D,D")
    edit(folder / "races.csv", "Ron Johnson,R,,", "Ron Johnson,R,True,")
    edit(folder / "house_districts.csv", "Nick Begich III,R", ",R")
    table = day_tables(View(LATE))
    assert table["polls"].empty and table["ratings"]["step"].tolist() == [-3]
    assert table["races"].loc[["2028-senate-WI", "2028-house-AK-01"], "incumbency"].tolist() == [
        -1,
        0,
    ]


def test_the_folder_that_version_2_shipped_opens_whole(folder):
    shutil.rmtree(folder)
    shutil.unpack_archive(
        Path(__file__).parents[1] / "format1" / "cycle-2028.tar.xz", folder, filter="data"
    )
    forecast = simulate(load_cycle(View(EARLY)), None, 100, 0)
    assert forecast.chamber_rules["size"].tolist() == [100, 50, 435, 538]
    assert "2028-senate-MN-special" in forecast.shares


def test_settings_as_people_type_them_change_nothing(folder):
    before = races(EARLY)
    shutil.copytree(folder, folder.with_name("2028-backup"))
    settings = folder / "cycle.toml"
    edit(settings, '"senate"', '"Senate"')
    edit(settings, '"R"', '"r"')
    edit(settings, "first_day = 2027-01-01", 'first_day = "2027-01-01"')
    edit(settings, "GA =", "ga =")
    settings.write_text(settings.read_text(encoding="utf-8"), encoding="utf-8-sig")
    pd.testing.assert_frame_equal(load_cycle(View(EARLY)).races, before)


def appended(*rows):
    return lambda path: append(path, *rows)


def changed(old, new):
    return lambda path: edit(path, old, new)


def dropped(text):
    return lambda path: drop(path, text)


@pytest.mark.parametrize(
    ("file", "slip", "sentence"),
    [
        ("electors.csv", dropped("-TX"), "lacks 2028-president-TX"),
        ("electors.csv", dropped("-ME,"), "lacks 2028-president-ME"),
        ("electors.csv", changed("CA,54", "CA,45"), "California 45 electors"),
        ("electors.csv", changed("CA,54", "CA,"), "row 6: electors"),
        ("seats_not_up.csv", appended("senate,IA,3,R,R"), "Iowa 3 senate seats.* 101"),
        ("seats_not_up.csv", appended("governor,UT,,R,R"), "Utah 2 governor seats.* 51"),
        ("races.csv", dropped("senate-IA"), "Iowa 1 senate seats.* 99"),
        ("house_districts.csv", dropped("AL-07"), "lacks 2028-house-AL-07"),
        ("house_districts.csv", changed("AL-07", "AL-70"), "AL-70, which is no district"),
        ("cycle.toml", changed("[house_rules]", "[house_rule]"), "nearest: house_rules"),
        ("cycle.toml", changed('"senate"', '"senat"'), "'senat' is not one of"),
        ("cycle.toml", changed('"rcv"', '"coin"'), "ME the voting rule 'coin'"),
        ("cycle.toml", changed('"R"', '"D"'), "president_party"),
        ("cycle.toml", changed("redrawn = []", 'redrawn = ["tx"]'), "share for 2028-house-TX-01"),
        ("races.csv", changed("incumbent_running", "incumbent_runing"), "did you mean"),
        ("news.csv", appended("2027-09-01,2028-senate-IA,rep_candidate,Pat Grassley"), "whether"),
        (
            "news.csv",
            appended("2027-09-01,2028-senate-WI,dem_candidate,Ron Johnson"),
            "other party",
        ),
        ("news.csv", appended("2027-09-01,2028-governor-MT,incumbent_running,yes"), "remove one"),
        ("rase_polls.csv", appended("race_id"), "nearest: race_polls.csv"),
        ("race_polls.csv", appended("2028-senate-ZZ,,,A,,2027-02-20,,,,,50,,45"), "not a race"),
        (
            "race_polls.csv",
            appended("2028-senate-AZ,,,A,,2072-02-20,,,,,50,,45"),
            "row 2: it is dated after",
        ),
        (
            "news.csv",
            appended("2027-09-01,2028-senate-TX,incumbent_running,no"),
            "not on the ballot",
        ),
        ("news.csv", appended("2027-09-01,2028-senate-IA,retires,yes"), "'retires' is not one of"),
        ("news.csv", appended(",2028-senate-IA,incumbent_running,no"), "known_on '' is blank"),
        (
            "news.csv",
            appended("2027-09-01,2028-house-MT-01,pres24_dem_2p,0.5"),
            "each of its districts",
        ),
        (
            "news.csv",
            appended("2027-09-01,2028-senate-WY-special,vacancy,D"),
            "no senate seat in WY",
        ),
        (
            "news.csv",
            appended("2027-09-01,2028-house-MA-07,contest,one_party"),
            "MA-07 is unfought",
        ),
    ],
)
def test_a_slip_is_named_and_stops_the_forecast(folder, file, slip, sentence):
    slip(folder / file)
    with pytest.raises(BallotBookError, match=sentence):
        races(EARLY)


def test_an_independent_takes_a_side_only_when_that_is_meant(folder):
    append(folder / "news.csv", "2027-02-01,2028-senate-UT,main_independent,Jo Made Up")
    assert races(EARLY).at["2028-senate-UT", "dem_side"] == "I"
    append(folder / "news.csv", "2027-02-01,2028-senate-PA,main_independent,Al Made Up")
    with pytest.raises(BallotBookError, match="PA has a Democrat running again"):
        races(EARLY)
    edit(folder / "news.csv", "PA,main_independent", "IA,ind_candidate")
    with pytest.raises(BallotBookError, match="Minor candidates need no row"):
        races(EARLY)


@pytest.mark.parametrize("result", ["KY,I,0.17", "LA,R,0.15"])
def test_a_freak_result_in_an_odd_year_says_little_of_the_next(folder, result):
    before = load_cycle(View(LATE)).national.mean
    (folder / "results.csv").write_text(f"race_id,winner_party,dem_share\n2027-governor-{result}")
    assert (load_cycle(View(LATE)).national.mean - before)["popular vote"] > -0.012


@pytest.mark.parametrize(
    ("said", "nominee", "incumbency"),
    [
        ("no", "Ron Johnson", -1),
        ("no", "Zed Johnson", 0),
        ("yes", "Ron Jonson", -1),
        ("yes", "TBD", -1),
    ],
)
def test_the_latest_word_on_a_holder_stands(folder, said, nominee, incumbency):
    rows = (
        f"01,2028-senate-WI,incumbent_running,{said}",
        f"02,2028-senate-WI,rep_candidate,{nominee}",
    )
    append(folder / "news.csv", *(f"2027-02-{row}" for row in rows))
    assert races(EARLY).at["2028-senate-WI", "incumbency"] == incumbency


def test_an_early_special_election_does_not_end_the_campaign(folder):
    (folder / "results.csv").write_text("race_id,winner_party\n2028-senate-TN-special,R")
    assert not has_results(2028)


def test_a_poll_of_49_to_4_is_left_out_of_a_folder_too(folder):
    append(folder / "race_polls.csv", "2028-senate-AZ,,,A,,2027-02-20,,,,,49,,4.5")
    taken = day_polls(races(EARLY), EARLY)
    assert taken.polls.empty and "likely slip" in taken.fates["cause"].item()


def test_a_release_freezes_the_day_that_the_folder_describes(folder):
    edit(folder / "cycle.toml", f"as_of = {default_day()}", "as_of = 2028-02-03")
    assert release_days() == [date(2028, 2, 3)]


@pytest.mark.sources
def test_the_timess_lists_give_the_same_polls_from_a_folder_as_from_a_user(data):
    day, paths = date(2026, 6, 1), [fetch(f"nyt_{n}_polls_2026_05") for n in ("house", "senate")]
    ballot = races(day)
    held, added = day_polls(ballot, day), day_polls(ballot, day, paths)
    (data / "2026" / "polls").mkdir()
    for path in paths:
        shutil.copy(path, data / "2026" / "polls")
    saved = day_polls(ballot, day)
    assert len(added.polls) > len(held.polls) + 100
    pd.testing.assert_frame_equal(*(t.polls.drop(columns="source") for t in (added, saved)))
    assert added.fates["fate"].tolist() == saved.fates["fate"].tolist()
