"""The record, the feed, the polls and the verdict, on invented days. No figure here is real."""

from datetime import date, datetime, timedelta
from xml.etree import ElementTree

import pandas as pd
import pytest
from book.campaign import DAY, MARKUP, campaign, record
from book.notebooks import ROOT
from editing import append

from ballotbook.book import ballot, feed, polls, show, trend, updates, verdicts
from ballotbook.election.run import run
from ballotbook.explorers import redraws
from ballotbook.live.record import Record, odds_of, write_record

ATOM = {"": "http://www.w3.org/2005/Atom"}
EVE, YESTERDAY = date(2028, 11, 6), DAY - timedelta(1)


@pytest.fixture(scope="module")
def forecast(tmp_path_factory):
    with campaign(tmp_path_factory.mktemp("day")):
        return run(DAY, sims=500)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "site").symlink_to(ROOT / "site")
    with campaign(tmp_path) as folder:
        yield folder


@pytest.fixture
def shown(monkeypatch):
    texts = []
    monkeypatch.setattr(show, "markdown", texts.append)
    return texts


def update(forecast, causes, days_late=0):
    """Yesterday's record and today's, whose odds for president these causes have moved."""
    odds = odds_of(forecast)
    parts = pd.DataFrame(0.0, odds.index, list(causes))
    parts.loc["president"] = list(causes.values())
    record(YESTERDAY, odds.assign(dem_win_prob=odds["dem_win_prob"] - parts.sum(axis="columns")))
    written = datetime.fromisoformat(f"{DAY + timedelta(days_late)}T12:00+00:00")
    write_record(Record(DAY, written, "one", YESTERDAY, odds, parts))


def test_the_parts_add_up_as_printed_and_the_largest_is_named(folder, forecast):
    update(forecast, {"One": 0.0004, "Two": 0.0004, "Three": 0.0004, "Four": -0.05})
    (latest,) = updates.latest(DAY, 1)
    assert updates.causes(latest)["president"].tolist() == pytest.approx([0, 0.001, 0, -0.05])
    text = updates.summary(forecast)
    assert text.startswith("Since 4 November, the Democrats’ odds have fallen")
    assert text.endswith("The largest cause was “Four”.")


def test_the_summary_says_what_it_leaves_out(folder, forecast):
    assert updates.summary(forecast) == updates.FIRST
    update(forecast, {"A poll": 0.05}, days_late=2)
    assert updates.summary(forecast).endswith("a replay, worked out on 7 November 2027.")
    later = run(DAY + timedelta(1), sims=500)
    assert updates.summary(later).endswith("any change after the update of 5 November 2027.")


def test_a_cause_stays_text_on_the_page(folder, forecast, shown):
    update(forecast, {MARKUP: 0.05})
    updates.show_changes(forecast)
    assert "".join(shown).count("\\<img") == 2 == "".join(shown).count("<img")


@pytest.mark.parametrize("address", ["", "https://example.org/book"])
def test_the_feed_labels_replays_and_links_to_the_site(folder, forecast, tmp_path, address):
    (tmp_path / "_quarto.yml.local").write_text(f"book:\n  site-url: {address}\n")
    feed.write(DAY)
    assert ElementTree.parse(feed.FEED).find("updated", ATOM).text == f"{DAY}T00:00:00+00:00"
    update(forecast, {MARKUP: 0.05}, days_late=2)
    feed.write(DAY)
    tree = ElementTree.parse(feed.FEED)
    titles = [title.text.partition(":")[0] for title in tree.findall("entry/title", ATOM)]
    assert titles == ["Replay of 5 November 2027", "4 November 2027"]
    assert MARKUP in tree.find("entry/content", ATOM).text
    assert len({name.text for name in tree.findall(".//id", ATOM)}) == 3
    links = [link.get("href") for link in tree.findall(".//link", ATOM)]
    assert len(links) == 4 and all(link.startswith(f"{address or '..'}/") for link in links)


def test_the_line_over_time_joins_only_what_was_published(folder, forecast):
    odds, days = odds_of(forecast), [date(2027, 10, day) for day in (1, 2, 3)]
    assert trend.published(trend.history(forecast)).empty
    record(days[0], odds)
    record(days[1], odds, days_late=1)
    record(days[2], odds, model="another")
    record(EVE, odds)
    rows = trend.history(forecast)
    assert trend.published(rows).dt.date.tolist() == [days[0], days[2]]
    assert set(rows.query("is_replay")["as_of"].dt.date) == {days[1], DAY}
    assert set(rows.query("is_new_model")["as_of"].dt.date) == {days[2]}
    line = trend.chart(rows)(680).vconcat[0].layer[1]
    assert line.mark.type == "line" and line.data["day"].nunique() == 2


def test_the_odd_years_races_stand_as_the_files_say(folder, forecast):
    table = ballot.odd_year(forecast)
    assert table["Where it stands"].tolist() == [
        "Voted on 9 October, and awaits a result",
        "Decided, on a provisional count",
        "Decided, on a certified count",
        "Voted on 2 November, and awaits a result",
    ]
    assert table["Lead"][1:3].tolist() == ["D+4.0", "R+10.0"]


def test_a_map_is_at_risk_from_its_day_until_it_is_drawn(folder, shown):
    path = folder / "maps_at_risk.csv"
    append(
        path, f"2027-08-01,Maryland,R,,{MARKUP},javascript:alert(1)", ",NY,,,,https://a.org/(b c)"
    )
    days = [date(2027, month, 1) for month in (5, 6, 8)]
    states = [" ".join(redraws.maps_at_risk(day)["state"]) for day in days]
    assert states == ["MD MS NY", "MS NY", "MD MS NY"]
    ballot.show_maps_at_risk(DAY)
    assert "\\<img" in shown[0] and "javascript" not in shown[0] and "/%28b%20c%29)" in shown[0]
    path.unlink()
    assert redraws.maps_at_risk(DAY).empty


def test_the_polls_of_a_race_make_its_average(folder):
    append(folder / "race_polls.csv", "2028-senate-NC,=Other,2027-10-01,2027-10-03,200,lv,40,50")
    table = polls.read(DAY).of("2028-senate-NC")
    assert (
        table["part"].sum() == pytest.approx(1, abs=0.01) and table["part"].is_monotonic_decreasing
    )
    assert table["average"].iloc[0] == pytest.approx(
        table["part"] @ table["adjusted_share"], abs=0.003
    )
    written, dictionary = pd.read_csv(polls.DOWNLOAD), pd.read_csv(ROOT / "data/dictionary.csv")
    assert "'=Other" in set(written["pollster"])
    assert list(written) == list(dictionary.query("table == 'poll_averages.csv'")["column"])


def test_the_verdict_marks_the_last_published_day_or_else_a_replay(folder, forecast, monkeypatch):
    monkeypatch.setattr(verdicts.edition, "forecast", lambda day: run(day, sims=200))
    assert verdicts.judged_cycles() == []
    house = forecast.races.query("office == 'house'")["race_id"]
    append(folder / "results.csv", *(f"{race},R,,,certified" for race in house[:218]))
    assert verdicts.judged_cycles() == [2028]
    record(EVE, odds_of(forecast), days_late=1)
    verdict = verdicts.verdict(2028)
    assert verdict.is_replay and "We recorded no forecast" in verdict.basis
    assert verdict.headline == (
        "Republicans won the House; the presidency and the Senate are undecided"
    )

    record(DAY, odds_of(forecast))
    verdict = verdicts.verdict(2028)
    assert verdict.basis.endswith("published on 5 November 2027.")
    assert (
        verdict.status
        == "Results are provisional, with 219 of 220 certified. Some races are uncalled."
    )
    # Kentucky and Mississippi were decided by then, and would flatter it.
    assert "of 218 contested races" in verdict.marks and "share" not in verdict.marks


def test_a_tied_senate_goes_to_the_winner_of_the_presidency(forecast):
    def winners(electors):
        seats = {"president": electors, "house": (0, 0), "senate": (50, 50), "governor": (0, 0)}
        table = pd.DataFrame(seats, ["actual_seats", "actual_rep_seats"]).T
        return verdicts.winners(table.reset_index(names="office"), forecast.chamber_rules)["senate"]

    assert [winners(each) for each in ((270, 200), (200, 270), (269, 269))] == [
        "Democrats",
        "Republicans",
        "",
    ]
