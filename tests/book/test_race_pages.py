"""What races' pages say at each stage of a campaign."""

import json
from dataclasses import replace
from datetime import date, timedelta

import pandas as pd
import pytest
from book.campaign import campaign, record
from editing import append

from ballotbook.calendar import election_eve
from ballotbook.display import odds
from ballotbook.election.run import run
from ballotbook.explorers.explorer import rows_by
from ballotbook.explorers.race_pages import Pages
from ballotbook.explorers.race_trends import Trends
from ballotbook.live.record import odds_of

RACE = "2028-senate-NC"


@pytest.fixture
def said(invented):
    def text(race_id):
        return (invented / f"races/pages/{race_id}.json").read_text("utf-8")

    return text


@pytest.mark.parametrize(
    ("race_id", "present", "absent"),
    [
        (RACE, ["They are trial heats", "likely voters, trial heat"], ["no recent poll"]),
        ("2028-senate-WI", ["The seat is open", "not running again", "1 April 2027"], []),
        ("2028-senate-GA", ["and is running again", "example.org"], ["such holders"]),
        ("2028-senate-PA", ["such holders run again"], ["Not yet known", "News"]),
        ("2028-senate-NJ-special", ["special election", "fell vacant", "Bergen County"], []),
        ("2028-house-MD-01", ["has a new map", "D+20 for president in 2024"], ["may be redrawn"]),
        ("2028-house-MS-02", ["favour Republicans, and this seat is a target"], ["a new map"]),
        ("2028-house-MS-01", ["may be redrawn", "Win number"], ["target", "election night"]),
        ("2027-governor-LA", ["9 October 2027", "we hold no result"], [" won"]),
        ("2027-governor-KY", ["Cy Cedar (D) won", "is provisional", "D+4.0"], ["one party"]),
        ("2027-governor-MS", ["The Republican won", "R+10.0"], ["provisional", "Win number"]),
        ("2028-president-AK", ["worth 3 electors", "Win number"], ["each county"]),
    ],
)
def test_a_page_says_what_is_so_on_its_day(said, race_id, present, absent):
    assert [words for words in present if words not in said(race_id)] == []
    assert [words for words in absent if words in said(race_id)] == []


def test_a_decided_race_shows_the_last_forecast_that_was_published_before_its_vote(said):
    """The record has a replay of 1 November, and a day published after the vote."""
    assert "published 31 October 2027" in said("2027-governor-KY")


def test_a_holder_whom_only_the_news_names_can_be_found(invented):
    assert "Nan Nutmeg" in (invented / "races/names.json").read_text("utf-8")


def test_what_the_counties_need_adds_up_to_a_tie(said):
    blocks = json.loads(said(RACE))[RACE]["blocks"]
    (sheet,) = (block for block in blocks if "sheet" in block)
    needs = pd.DataFrame(sheet["rows"])[[2, 3]].map(lambda c: int(c.split()[0].replace(",", "")))
    (totals,) = (block["rows"][0] for block in blocks if "Win number" in block.get("columns", []))
    votes = int(totals[0].split()[0].replace(",", ""))
    assert len(needs) == 100 and needs.sum().tolist() == pytest.approx([votes / 2] * 2, rel=0.005)


def test_a_race_won_by_neither_side_names_its_winner():
    race = {"dem_win_prob": 0.0, "rep_win_prob": 0.0, "rep_side": "R", "status": "decided"}
    races = odds.with_favourite(pd.DataFrame([race | {"dem_side": side} for side in "DI"]))
    assert list(map(odds.label, races.itertuples())) == ["I won", "D won"]


@pytest.fixture
def eve(tmp_path):
    with campaign(tmp_path) as folder:
        yield folder, run(election_eve(2028), sims=1000)


def test_a_long_record_is_thinned_and_keeps_replays_apart(eve):
    _, forecast = eve
    (race,) = forecast.races.query("race_id == @RACE").itertuples()
    said, start = odds_of(forecast).loc[[RACE]], date(2027, 1, 1)
    record(start, said, days_late=3)
    assert Trends(forecast).blocks(race, []) == []
    for n in range(1, 600):
        record(
            start + timedelta(n), said.assign(dem_win_prob=n / 1000), "new" if n > 300 else "one"
        )

    chart, _ = Trends(forecast).blocks(race, [])
    published, replayed = chart["data"]["path"]
    first = (start - date(1970, 1, 1)).days
    assert (replayed["model"], replayed["day"]) == ("Worked out later", [first])
    assert published["chance"] == [(day - first) / 10 for day in published["day"]]
    assert published["day"][0] == first + 1 and published["day"][-2:] == [first + 598, first + 599]
    assert len(published["day"]) <= 64 and chart["data"]["changes"] == [{"day": first + 301}]
    earlier, _ = Trends(replace(forecast, as_of=start + timedelta(9))).blocks(race, [])
    assert earlier["data"]["path"][0]["day"][-1] == first + 9


def test_the_cycles_results_appear_as_they_arrive(eve):
    folder, forecast = eve
    record(date(2028, 11, 1), odds_of(forecast))
    append(folder / "results.csv", f"{RACE},R,470,530,provisional", "2028-senate-GA,D,51,49,final")
    listing = Pages(2028, forecast).listing(rows_by(forecast.races, "state"))
    pages = {entry.id: entry for entry in listing.entries}
    assert pages[RACE].summary == "The Republican won. The result is provisional."
    assert [pages[key].cells[-1] for key in (RACE, "2028-senate-GA")] == ["R won*", "D won"]
    assert [row[0] for row in pages[RACE].blocks[0]["rows"]] == [
        "Result\nprovisional",
        "Our last forecast\npublished 1 November 2028",
        "Replay\nworked out after the vote",
    ]
    assert pages["2028-senate-WI"].summary == "We hold no final result for this race."
