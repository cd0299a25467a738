"""Forecasts of other cycles, with the project's own results or with none."""

from datetime import date

import pandas as pd
import pytest

from ballotbook.election.backtest import backtest
from ballotbook.election.run import run
from ballotbook.election.tables import write_forecast
from ballotbook.errors import BallotBookError
from ballotbook.reports import score_report
from ballotbook.scorecard.files import score_files


@pytest.fixture(scope="module")
def ahead(tmp_path_factory):
    folder = tmp_path_factory.mktemp("2028")
    write_forecast(run(date(2027, 6, 1), sims=200), folder)
    return folder


@pytest.mark.sources
@pytest.mark.parametrize("day", [date(2018, 11, 5), date(2024, 11, 4)])
def test_a_past_forecast_is_scored_as_the_backtest_scores_it(tmp_path, day):
    write_forecast(run(day, sims=200), tmp_path)
    scored, asked = score_files(tmp_path), f"model == 'final' and as_of == '{day}'"
    seats = backtest("seats").query(asked).set_index("office")["actual_seats"]
    assert scored.chambers.set_index("office")["actual_seats"].to_dict() == seats.to_dict()
    both = backtest("races").query(asked).merge(scored.card.by_race, how="left", on="race_id")
    assert both["dem_won_x"].tolist() == both["dem_won_y"].tolist()
    assert (both["actual_share_x"] - both["actual_share_y"]).abs().max() < 1e-5
    assert scored.card.turnout_scores["level"].tolist() == ["nation", "state", "county"]
    assert "a replay, made after the election" in score_report.page(scored)


def test_an_election_yet_to_come_needs_a_file(ahead):
    with pytest.raises(BallotBookError, match="holds no results for 2028"):
        score_files(ahead)


def test_a_cycle_scores_its_odd_years_governors_and_its_president(ahead, tmp_path):
    rows = [
        f"{year},{state},{office},{name},{party},{size * votes}"
        for year, state, office, size in [(2027, "KY", "GOVERNOR", 1), (2028, "PA", "PRESIDENT", 5)]
        for name, party, votes in [
            ("ANN OAK", "DEMOCRAT", 700_000),
            ("AL ELM", "REPUBLICAN", 600_000),
        ]
    ]
    header = "year,state_po,office,candidate,party,candidatevotes"
    (tmp_path / "results.csv").write_text("\n".join([header, *rows]))
    scored = score_files(ahead, tmp_path / "results.csv")
    assert scored.card.by_race["race_id"].tolist() == ["2027-governor-KY", "2028-president-PA"]
    assert scored.card.scores["office"].tolist() == ["president", "governor", "all"]
    electors = pd.read_csv(ahead / "races.csv", index_col=0).at["2028-president-PA", "electors"]
    college = scored.chambers.set_index("office").loc["president"]
    assert college[["actual_seats", "uncalled"]].tolist() == [electors, 538 - electors]
    assert "replay" not in score_report.page(scored)
