"""`ballotbook update`, against a local server alone. The news typed here is made up."""

import re
from dataclasses import replace
from datetime import date, timedelta

import pandas as pd
import pytest
from editing import append, drop, edit
from feeds import serving, times_list

from ballotbook.cli.update import update
from ballotbook.election.run import load_cycle
from ballotbook.errors import BallotBookError
from ballotbook.history.view import View
from ballotbook.live import feeds
from ballotbook.live import update as updating
from ballotbook.live.record import read_record, record_path, records, write_record
from ballotbook.publish.registry import BY_NAME
from ballotbook.reports import score_report
from ballotbook.scorecard.files import score_files

pytestmark = pytest.mark.sources
MAY, JUNE = date(2028, 5, 25), date(2028, 6, 1)


@pytest.fixture
def pages(folder):
    pages = {f"/polls/{office}.csv": times_list(office) for office in ("senate", "house")}
    with serving(pages) as server:
        settings, addresses = folder / "cycle.toml", [server + path for path in pages]
        text = re.sub(r"(?s)feeds = \[.*?\]", f"feeds = {addresses}", settings.read_text())
        settings.write_text(text)
        yield pages


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_update_explains_itself_and_follows_corrections(folder, pages, capsys):
    update(as_of=MAY)
    before = contents(folder)
    update(as_of=MAY)
    assert (
        contents(folder) == before and "as_of = 2028-05-25" in (folder / "cycle.toml").read_text()
    )

    house = pages["/polls/house.csv"]
    generic = house.query("state == 'US' and stage == 'general' and population == 'lv'")
    withdrawn, corrected = generic["poll_id"].unique()[:2]
    house.loc[(house["poll_id"] == corrected) & (house["party"] == "DEM"), "pct"] = "40"
    pages["/polls/house.csv"] = house[house["poll_id"] != withdrawn]
    append(folder / "news.csv", "2028-05-20,2028-senate-GA,incumbent_running,no")
    append(folder / "race_polls.csv", "2028-senate-NC,,,=Made Up,,2028-05-30,900,,,,52,,41")
    capsys.readouterr()
    update(as_of=JUNE)
    first, second = records(2028)
    assert record_path(MAY).read_bytes() == before[record_path(MAY)]
    assert second.is_replay and second.since == MAY
    retires, national, local = second.parts
    assert retires == "Georgia Senate: Raphael G. Warnock is not running"
    assert "1 corrected poll" in national and "1 withdrawn poll" in national
    assert second.parts.at["2028-senate-GA", retires] < -0.01
    assert second.parts.at["2028-senate-NC", local] > 0.01
    change = (second.odds["dem_win_prob"] - first.odds["dem_win_prob"]).dropna()
    assert (second.parts.sum(axis="columns")[change.index] - change).abs().max() < 1e-9
    assert retires in capsys.readouterr().out
    assert record_path(JUNE).stat().st_size < 50_000
    assert all(artifact.is_current() for artifact in BY_NAME.values())


def test_a_record_is_added_to_only_on_the_day_it_was_written(folder, monkeypatch):
    for day in (MAY, JUNE):
        updating.publish(day)
    assert read_record(record_path(JUNE)).parts.empty
    append(folder / "news.csv", "2028-05-30,2028-senate-IA,incumbent_running,no")
    record, is_new = updating.publish(JUNE)
    assert is_new and record.since == MAY and record.parts.shape[1] == 1

    drop(folder / "news.csv", "senate-IA")
    with monkeypatch.context() as later:
        later.setattr(updating, "model_name", lambda _: "another")
        assert not updating.publish(JUNE)[1]
        assert updating.publish(JUNE + timedelta(days=1))[0].parts.columns[0] == "A change of model"
    write_record(replace(record, written=record.written - timedelta(days=1)))
    assert not updating.publish(JUNE)[1]


def test_a_sound_feed_with_no_poll_of_the_cycle_is_no_fault(folder, pages):
    pages.update(
        {f"/polls/{office}.csv": times_list(office, 2026) for office in ("senate", "house")}
    )
    updating.take_feeds(MAY, accept_shorter=False)
    assert pd.read_csv(folder / "polls" / "feed-polls-senate.csv").empty


def test_a_feed_that_fails_is_named_and_loses_nothing(folder, pages, monkeypatch):
    monkeypatch.setattr(feeds, "SECONDS", 2)
    updating.take_feeds(MAY, accept_shorter=False)
    before, sound = contents(folder), pages["/polls/senate.csv"]
    faults = [
        (503, "answered 503"),
        ("slow", "over 2 seconds"),
        ("", "needs the columns"),
        ("<html><body>Sorry, try later</body></html>", "needs the columns"),
        (sound.head(0), "no rows"),
        (sound.rename(columns={"state": "place"}), "no column state"),
        (sound.drop(columns="sample_size"), "lost the column sample_size"),
        (sound.assign(end_date="1779000000"), "cannot be read"),
        (sound.assign(stage="general_election"), "polls would be lost"),
        (sound.assign(party=""), "polls would be lost"),
        (sound.head(700), "700 rows where it had 1,473"),
    ]
    for page, cause in faults:
        pages["/polls/senate.csv"] = page
        with pytest.raises(BallotBookError, match=f"senate.csv failed: .*{cause}"):
            update(as_of=JUNE)
        assert contents(folder) == before
    updating.take_feeds(JUNE, accept_shorter=True)
    assert 0 < len(pd.read_csv(folder / "polls" / "feed-polls-senate.csv")) <= 700


def test_the_first_poll_of_a_cycle_is_dated_as_the_rest_of_its_list_is(folder, pages):
    old = times_list("house", 2026)
    first = old[old["question_id"] == old["question_id"][0]].assign(
        cycle="2028", election_date="2028-11-07", start_date="1/2/27", end_date="1/5/27",
        created_at="1/6/27 10:00", poll_id="first", question_id="first",
    )  # fmt: skip
    pages["/polls/house.csv"] = pd.concat([first, old])
    updating.take_feeds(date(2027, 1, 7), accept_shorter=False)
    polls = load_cycle(View(date(2027, 1, 7))).polls.query("office == 'generic'")
    assert polls["end_date"].tolist() == [pd.Timestamp("2027-01-05")]


def test_an_update_that_fails_late_is_undone(folder, pages):
    pages["/polls/house.csv"] = "race_id,end_date,dem_pct,rep_pct\n2028-senate-NC,2072-01-20,50,40"
    before = contents(folder)
    with pytest.raises(BallotBookError, match="after the cycle's last election"):
        update(as_of=MAY)
    assert contents(folder) == before


def test_each_kind_of_edit_is_a_cause_of_its_own(folder):
    (folder / "results.csv").write_text("race_id,winner_party\n2027-governor-KY,R")
    updating.publish(MAY)
    (folder / "results.csv").write_text("race_id,winner_party\n2027-governor-KY,D")
    edit(folder / "seats_not_up.csv", "senate,AL,2,R,R", "senate,AL,2,D,D")
    append(folder / "race_polls.csv", "2028-governor-DE,,,Made Up,,2028-05-30,900,,,,52,,41")
    parts = updating.publish(JUNE)[0].parts
    assert list(parts)[:2] == ["Kentucky governor (2027): the result", "Other edits"]
    assert parts.loc["2027-governor-KY"].tolist() == [1, 0, 0]


def test_any_published_day_can_be_scored(folder, tmp_path):
    record, _ = updating.publish(MAY)
    results = tmp_path / "results.csv"
    results.write_text("race_id,winner_party,dem_share\n2028-senate-NC,D,0.52\n")
    scored = score_files(record_path(MAY), results)
    chance = record.odds.at["2028-senate-NC", "dem_win_prob"]
    assert scored.card.scores["brier"].iloc[0] == pytest.approx((1 - chance) ** 2)
    assert scored.folder.day.date() == MAY
    score_report.write(scored, tmp_path)
    assert "North Carolina" in (tmp_path / "report.html").read_text()
