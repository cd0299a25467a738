"""The scorecard, on a made-up forecast and made-up results."""

import re

import numpy as np
import pandas as pd
import pytest

from ballotbook.cli import main
from ballotbook.paths import DATA

RACES = """\
race_id,office,state,dem_side,rep_side,dem_win_prob,dem_share,share_lo80,share_hi80,rule,\
dem_candidate,rep_candidate,third_candidate
2030-senate-OH,senate,OH,D,R,0.8,0.53,0.50,0.56
2030-senate-NE,senate,NE,I,R,0.4,0.49,0.45,0.53
2030-governor-OH,governor,OH,D,R,0.3,0.47,0.44,0.50
2030-house-OH-01,house,OH,D,R,0.6,0.51,0.48,0.54
2030-house-OH-02,house,OH,D,R,1.0,,,
"""
COUNTIES = """\
fips,state,name,cvap,turnout,turnout_lo80,turnout_hi80
01001,AL,Autauga,10000,0.40,0.35,0.45
39001,OH,Adams,30000,0.50,0.45,0.55
"""
STATES = """\
state,cvap,turnout,turnout_lo80,turnout_hi80
AL,10000,0.40,0.35,0.45
OH,30000,0.50,0.45,0.55
US,40000,0.475,0.43,0.52
"""
# Democrats hold 40 Senate seats that are not up, and Republicans 58.
CHAMBERS = """\
office,dem_control_prob,rep_control_prob,dem_seats,seats_lo80,seats_hi80,dem_seats_mean,\
rep_seats_mean
senate,0,1,41,40,41,40.8,58.8
house,0.6,0,2,1,2,1.6,0.4
"""
RESULTS = """\
race_id,winner_party,dem_votes,rep_votes
2030-senate-OH,D,5500,4500
2030-senate-NE,I,5400,4600
2030-governor-OH,R,4600,5400
2030-house-OH-01,R,4900,5100
2030-house-OH-02,D,1000,0
"""


@pytest.fixture
def score(tmp_path):
    release = tmp_path / "v1"
    for day, races in (("2030-10-22", RACES.replace("0.8", "0.1")), ("2030-11-04", RACES)):
        (release / day).mkdir(parents=True)
        files = {"races": races, "counties": COUNTIES, "states": STATES, "chambers": CHAMBERS}
        for name, text in files.items():
            (release / day / f"{name}.csv").write_text(text)

    def score(results, *options, ballots=None, against=None, forecast="v1/2030-11-04", out="out"):
        (tmp_path / "results.csv").write_text(results)
        if against:
            (tmp_path / "rival.csv").write_text(against)
            options = (*options, "--against", tmp_path / "rival.csv")
        if ballots:
            (tmp_path / "by_place.csv").write_text(ballots)
            options = (*options, "--ballots", tmp_path / "by_place.csv")
        places = ["--forecast", tmp_path / forecast, "--out", tmp_path / out]
        try:
            main([str(part) for part in ("score", tmp_path / "results.csv", *places, *options)])
        except SystemExit as stop:
            if stop.code:
                raise
        return {path.stem: pd.read_csv(path) for path in (tmp_path / out).glob("*.csv")}

    return score


def test_scores_agree_with_a_sum_on_paper(score):
    scores = score(RESULTS)["scores"].set_index("office")
    assert scores["races"].to_dict() == {"senate": 2, "governor": 1, "house": 1, "all": 4}
    assert scores.loc["all", "brier"] == pytest.approx((0.04 + 0.36 + 0.09 + 0.36) / 4)
    assert scores.loc["all", "log_loss"] == pytest.approx(
        -np.log([0.8, 0.4, 0.7, 0.4]).mean(), 1e-5
    )
    assert scores.loc["all", "share_mae"] == pytest.approx((0.02 + 0.05 + 0.01 + 0.02) / 4)
    assert scores.loc["all", "coverage80"] == 0.75


def test_every_miss_is_listed_with_parts_that_sum_to_its_error(score):
    misses = score(RESULTS)["misses"]
    assert set(misses["race_id"]) == {"2030-senate-NE", "2030-house-OH-01"}
    parts = misses[["national_part", "state_part", "race_part"]]
    assert parts.sum(axis=1).tolist() == pytest.approx(misses["error"].tolist(), abs=1e-5)
    assert parts["national_part"].tolist() == pytest.approx([0.01, 0.01])


@pytest.mark.parametrize(
    "shares", ["0,55 0,54 0,46 0,49 1", "55% 54% 46% 49% 100%", "55 54 46 49 100"]
)
def test_shares_as_people_type_them_score_as_the_counts_do(score, shares):
    ids = [line.split(",")[0].upper() for line in RESULTS.splitlines()[1:]]
    rows = zip(ids, ["Democrat", "ind", "GOP", "r", "D"], shares.split(), strict=True)
    typed = "Results\n\nRace ID;Winner party;Dem share\n" + "\n".join(map(";".join, rows))
    pd.testing.assert_frame_equal(score(typed)["scores"], score(RESULTS)["scores"])


def test_a_release_is_scored_on_its_last_forecast(score):
    pd.testing.assert_frame_equal(score(RESULTS, forecast="v1")["scores"], score(RESULTS)["scores"])


def test_whatever_is_not_scored_is_listed(score, capsys):
    results = RESULTS.replace("OH,D,5500", "OH,,5500").replace("4600,5400", ",")
    tables = score(results.replace("senate-NE", "mayor-NE"))
    assert dict(tables["left_out"].to_numpy().tolist()) == {
        "2030-senate-OH": "uncalled",
        "2030-governor-OH": "no counts: only the winner is scored",
        "2030-mayor-NE": "not a race in the forecast",
        "2030-senate-NE": "not in the results",
        "2030-house-OH-02": "one-party seat",
    }
    assert tables["scores"].iloc[-1][["races", "counted", "share_mae"]].tolist() == [2, 1, 0.02]
    assert "2030-senate-OH" in capsys.readouterr().out


def test_a_race_that_awaits_a_runoff_is_scored_on_its_share_alone(score):
    tables = score(RESULTS.replace("senate-OH,D", "senate-OH,runoff"))
    senate = tables["scores"].iloc[0][["races", "counted", "brier", "share_mae", "wrong_calls"]]
    assert senate.tolist() == pytest.approx([1, 2, 0.36, 0.035, 1])
    assert tables["calibration"]["count"].sum() == 3


def test_a_certain_call_that_fails_is_scored(score):
    assert "2030-house-OH-02" in set(score(RESULTS.replace("02,D", "02,I"))["misses"]["race_id"])


def test_provisional_results_are_marked(score, capsys):
    results = RESULTS.replace("rep_votes", "rep_votes,status").replace("4500", "4500,Unofficial")
    assert score(results)["by_race"].query("provisional")["race_id"].tolist() == ["2030-senate-OH"]
    assert "PROVISIONAL: 1" in capsys.readouterr().out
    assert score(RESULTS, "--provisional")["by_race"]["provisional"].all()


def test_turnout_is_scored_on_the_forecasts_own_population(score):
    ballots = 'fips,state,ballots\n1001,,"5,000"\n39001,,14400\n99999,,1\n,Ohio,14400\n,al,5000\n'
    tables = score(RESULTS, ballots=ballots)
    scores = tables["turnout_scores"].set_index("level")
    county = scores.loc["county", ["mae", "weighted_mae", "coverage80"]]
    assert county.tolist() == pytest.approx([0.06, 0.04, 0.5])
    assert scores.loc["nation", "mean_error"] == pytest.approx(0.01)
    assert "99999" in set(tables["left_out"]["id"])


def test_typed_text_cannot_run_as_a_formula(score):
    typed = set(score(RESULTS + "=1+1,D,1,1\n@SUM(A1);=2+2,D,1,1\n")["left_out"]["id"])
    assert {"'=1+1", "'@SUM(A1);'=2+2"} <= typed


@pytest.mark.parametrize(
    ("results", "cause"),
    [
        (RESULTS + "2030-senate-OH,R,1,2\n", "row 7.*also in row 2"),
        (RESULTS.replace("OH,D", "OH,Whig"), "row 2: winner_party 'Whig'"),
        (RESULTS.replace("NE,I", "NE,D"), "row 3.*independent"),
        (RESULTS.replace("5500", "-5"), "row 2: dem_votes"),
        (RESULTS.replace("2030", "2026"), "No race_id"),
        (RESULTS.replace("rep_votes", "gop"), "needs the columns"),
        (
            "county,office,Alder,Rowan\nAsh,Senate,1,2",
            "or office, candidate, votes, but has county",
        ),
        ("race_id,winner_party,dem_share\n2030-senate-OH,D,55\n2030-senate-NE,R,0.4", "row 2"),
        ("race_id,winner_party,dem_share\n2030-senate-OH,,0.5", "No contested race"),
    ],
)
def test_a_mistake_gets_a_message_and_writes_nothing(score, tmp_path, results, cause):
    with pytest.raises(SystemExit, match=cause):
        score(results)
    assert not (tmp_path / "out").exists()


def test_a_users_file_is_never_overwritten(score):
    with pytest.raises(SystemExit, match="would overwrite"):
        score(RESULTS, ballots="state,ballots\nOH,1\n", out=".")


def test_a_forecast_that_is_not_a_number_is_not_scored(score, tmp_path):
    (tmp_path / "v1/2030-11-04/races.csv").write_text(RACES.replace("0.8,0.53", "0.8,"))
    with pytest.raises(SystemExit, match="2030-senate-OH a chance or a share that is not a number"):
        score(RESULTS)


def test_a_want_of_memory_gets_a_message(score, monkeypatch):
    monkeypatch.setattr("ballotbook.scorecard.files.score_files", lambda *_: np.empty(2**55))
    with pytest.raises(SystemExit, match="not enough memory"):
        score(RESULTS)


def test_a_partial_count_is_named_in_the_report_and_the_terminal(score, tmp_path, capsys):
    rows = "2030,OH,US SENATE,Ada Alder,DEM,3600", "2030,OH,US SENATE,Rex Rowan,REP,3400"
    tables = score("\n".join(["year,state,office,candidate,party,votes", *rows]))
    reason = "too few votes (7,000 counted, 15,000 expected)"
    assert tables["accounts"][["status", "reason"]].to_numpy().tolist() == [["partial", reason]]
    assert reason in capsys.readouterr().out
    assert reason in (tmp_path / "out" / "report.html").read_text()
    assert tables["scores"].iloc[-1][["races", "counted", "provisional"]].tolist() == [0, 1, 1]
    dictionary = pd.read_csv(DATA / "dictionary.csv").query("table == 'accounts.csv'")
    assert list(tables["accounts"]) == list(dictionary["column"])


def test_a_folder_without_a_forecast_is_named(score):
    with pytest.raises(SystemExit, match="holds no forecast"):
        score(RESULTS, forecast="elsewhere")


def test_seats_count_those_not_up_and_give_an_independent_to_neither_party(score):
    chambers = score(RESULTS)["chambers"].set_index("office")
    held = chambers[["actual_seats", "actual_rep_seats", "uncalled"]]
    assert held.to_numpy().tolist() == [[41, 58, 0], [1, 1, 0]]


def test_an_uncalled_seat_counts_for_nobody_and_a_missing_safe_one_for_its_party(score):
    results = RESULTS.replace("01,R", "01,").replace("2030-house-OH-02,D,1000,0\n", "")
    house = score(results)["chambers"].set_index("office").loc["house"]
    assert house[["actual_seats", "actual_rep_seats", "uncalled"]].tolist() == [1, 0, 1]


def test_the_report_stands_alone_and_keeps_a_rivals_name_as_text(score, tmp_path):
    rival = "peer,race_id,dem_win_prob\n=<script>x</script>,2030-senate-OH,0.9"
    tables = score(RESULTS, "--provisional", against=rival)
    page = (tmp_path / "out" / "report.html").read_text()
    assert tables["against"]["peer"][0].startswith("'=")
    assert "<script" not in page and not re.search(r'(src|href)="http', page)
    pictures = re.findall('<svg xmlns=".*?</svg>', page)
    assert len(pictures) == 8
    assert all("Source: Ballot Book" in svg and "provisional" in svg for svg in pictures)


def test_a_rivals_file_is_never_overwritten(score, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "against.csv").write_text("race_id,dem_win_prob\n2030-senate-OH,0.9")
    with pytest.raises(SystemExit, match="overwrite its input"):
        score(RESULTS, "--against", tmp_path / "out" / "against.csv")


def test_a_skipped_rival_is_named_with_the_reason(score, capsys):
    tables = score(RESULTS, against="as_of,race_id,dem_win_prob\n2030-10-28,2030-senate-OH,0.9")
    assert tables["against"].empty
    assert "Skipped 'rival': over 3 days from any forecast" in capsys.readouterr().out
