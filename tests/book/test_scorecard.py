"""The verdict's tables and the front page's cards."""

import pytest

from ballotbook.book import front, scorecard, show
from ballotbook.publish import edition
from ballotbook.scorecard import verdict


@pytest.fixture(scope="module")
def blind():
    return verdict.blind(rivals=True)


def test_each_card_sets_the_result_beside_version_1(blind):
    cards = front.result_cards(blind.chambers, "", "It gave")
    assert [card["figures"] for card in cards] == [["260", "173"], ["56", "44"], ["30", "20"]]
    assert cards[0]["detail"] == "It gave Democrats 95 in 100, and about 234 seats"
    assert cards[0]["call"] == "2 still uncalled" and cards[1]["dots"] == [56, 0, 44]


def test_the_league_lists_each_rival_beside_our_forecast_of_its_day(blind, monkeypatch):
    shown = []
    monkeypatch.setattr(show, "markdown", shown.append)
    scorecard.league(blind.against.replace({"peer": scorecard.PEERS}), "Title", "Note")
    assert "| Turnout First | 22 October | 0.092 | 0.076 | 0.055 |" in shown[0]
    assert "| Ballot Book, version 1 | 22 October | 0.098 | 0.072 | 0.056 |" in shown[0]
    assert "| Kalshi | 2 November | 0.059 | – | – |" in shown[0]


def test_the_real_tipping_point_is_the_win_that_made_the_majority():
    forecast = edition.forecast(edition.day(verdict.BLIND_YEAR))
    results = verdict.blind().results.set_index("race_id")
    assert scorecard.real_tipping_point(forecast, results, "senate") == "2026-senate-KS"
