"""Eligibility, the model, the range and the win number, on made-up voters."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from ballotbook.voters.contest import LIKELY, Contest
from ballotbook.voters.elections import History, Kind, kind_of
from ballotbook.voters.features import features
from ballotbook.voters.fits import VOTERS
from ballotbook.voters.model import fit, fitting
from ballotbook.voters.projection import Question, newcomer_share, project, replay
from ballotbook.voters.roll import Roll, day_number
from ballotbook.voters.scores import voter_scores
from ballotbook.voters.shocks import PRIORS, size_shocks
from ballotbook.voters.synthetic import FILE_DATE, LOG_ODDS, election_dates, make_voters

ELECTION, MIDTERM = date(2026, 11, 3), date(2022, 11, 8)


def roll_of(voters):
    def days(column):
        return voters[column].to_numpy("datetime64[D]").astype("float32")

    votes = {date.fromisoformat(c): np.packbits(voters[c]) for c in voters.select_dtypes(bool)}
    groups = voters.assign(district=pd.Categorical(voters["ward"]), county="", doubt="").groupby(
        ["district", "precinct", "county", "doubt"], observed=True
    )
    return Roll(
        voters["voter_id"], days("birth_date"), days("registration_date"),
        groups.ngroup().to_numpy(), groups.size().index.to_frame(index=False), votes, FILE_DATE,
        np.zeros(len(voters), np.int8),
    )  # fmt: skip


def test_elections_are_classified_by_date():
    days = [date(2024, 11, 5), ELECTION, date(2008, 11, 18), date(2025, 11, 4)]
    assert list(map(kind_of, days)) == list(Kind)


def test_who_could_have_voted(voters):
    voters.loc[:4, list(voters.select_dtypes(bool))] = False
    voters.loc[:4, "birth_date"] = ["2004-11-08", "2004-11-10", *["1950-01-01"] * 3]
    voters.loc[:4, "registration_date"] = [*["2022-01-01"] * 2, *["2025-01-01"] * 3]
    # Both of these registered again after voting, but only one was known before the day.
    voters.loc[3, "2020-11-03"] = voters.loc[4, str(MIDTERM)] = True
    history = History(roll_of(voters))
    assert [row for row in history.could_vote(MIDTERM) if row < 5] == [0, 3]
    assert 4 in history.ballots(MIDTERM)


def test_a_mover_does_not_give_a_precinct_an_election(voters):
    quiet = voters["precinct"] == "0001"
    voters.loc[quiet, "2025-11-04"] = False
    voters.loc[quiet.idxmax(), "2025-11-04"] = True
    history = History(roll_of(voters))
    assert history.held[date(2025, 11, 4)].tolist() == [False] + [True] * 5
    table = features(history, ELECTION, [(1, Kind.ODD_LOCAL)], np.flatnonzero(quiet))
    assert table[:, 1].sum() == 1


@pytest.mark.parametrize("lost", ["^201|^202[0-2]", "^202[2-6]"], ids=["short", "stale"])
def test_a_ward_with_part_of_its_history_casts_no_doubt_on_the_rest(voters, lost):
    voters.loc[voters["ward"] == "01", list(voters.filter(regex=lost))] = False
    coverage = History(roll_of(voters)).coverage
    assert coverage.unrecorded.tolist() == [True] * 2 + [False] * 4
    assert not coverage.missing[:, 2:].any()


def test_an_odd_years_primary_and_its_november_election_are_not_alike():
    septembers = [date(2019, 9, 10), date(2021, 9, 14), date(2023, 9, 12)]
    novembers = [date(2021, 11, 2), date(2023, 11, 7), date(2025, 11, 4)]
    history = History(roll_of(make_voters(600, sorted(septembers + novembers), wards=3)))
    assert history.comparable(date(2027, 9, 14)) == septembers
    assert history.comparable(date(2027, 11, 2)) == novembers


def test_comparable_elections_share_a_kind_and_a_season(voters):
    history = History(roll_of(voters))
    assert [day.year for day in history.comparable(ELECTION)] == [2018, 2022]
    assert [day.year for day in history.comparable(date(2028, 3, 7))] == list(range(2018, 2027, 2))
    assert history.comparable(date(2027, 5, 4)) == []


@fitting()
def test_a_replay_sees_neither_its_own_votes_nor_later_ones(voters):
    def replayed():
        history = History(roll_of(voters), lead=90)
        (table,) = replay(history, history.comparable(ELECTION))
        return table

    before = replayed()
    later = [day for day in voters.select_dtypes(bool) if day >= str(MIDTERM)]
    voters[later] = ~voters[later]
    after = replayed()
    pd.testing.assert_frame_equal(before.drop(columns="actual"), after.drop(columns="actual"))
    assert not before["actual"].equals(after["actual"])


def test_an_older_file_is_allowed_more_newcomers(voters):
    roll = roll_of(voters)
    fresh, old = (newcomer_share(History(roll, lead), [MIDTERM]).mean() for lead in (0, 700))
    voted = voters[voters[str(MIDTERM)]]
    late = (voted["registration_date"] > "2020-12-08").mean()
    assert fresh == 0
    assert old == pytest.approx(late / (1 - late), rel=0.1)


def test_the_model_finds_habits_and_districts_add_up():
    roll = roll_of(make_voters(3000, election_dates(2016)))
    projection = project(roll, Question(ELECTION))
    tested, districts = projection.tested, projection.districts
    assert voter_scores(tested["perceptron"], tested["voted"])["auc"] > 0.75
    listed = districts["ballots"] / (1 + districts["newcomer_share"])
    assert listed.sum() == pytest.approx(projection.chances.sum())
    order = districts[["ballots_lo80", "ballots", "ballots_hi80", "ballots_p95"]].to_numpy()
    assert (np.diff(order) > 0).all()
    assert (districts["win_number"] == districts["ballots_p95"] // 2 + 1).all()


@fitting()
def test_keen_and_apathetic_wards_keep_their_own_levels():
    voters, rng = make_voters(18_000, []), np.random.default_rng(0)
    roll = roll_of(voters)
    habit = rng.normal(0, 1.8, len(roll)) + np.linspace(-1, 1, 6)[roll.district(voters.index)]
    for day in election_dates(2010):
        wishes = rng.random(len(roll)) < expit(LOG_ODDS[kind_of(day)] + habit)
        voters[str(day)] = wishes & (roll.registered <= day_number(day))
    history, rows = History(roll_of(voters), lead=90), np.arange(len(roll))
    model = fit(history, ELECTION, history.comparable(ELECTION))
    truth = roll.by_district(rows, expit(LOG_ODDS[Kind.MIDTERM] + habit))
    levelled, plain = (
        np.abs(roll.by_district(rows, one.chances(history, ELECTION, rows)) / truth - 1).max()
        for one in (model, replace(model, levels=None))
    )
    assert levelled < 0.03 < 0.06 < plain


def districts_with(shock, rng, size=40):
    table = pd.DataFrame({"voters": [5000] * size, "ballots": 2500.0, "variance": 1250.0})
    chance = expit(shock + rng.normal(0, 0.25, size))
    return table.assign(newcomer_share=0.0, actual=rng.binomial(5000, chance))


def test_shocks_are_recovered_and_the_range_holds():
    rng = np.random.default_rng(0)
    elections = [districts_with(shock, rng) for shock in rng.normal(0, 0.6, 500)]
    shocks = size_shocks(Kind.MIDTERM, elections[:200], years_since=0)
    assert (shocks.election, shocks.district) == pytest.approx((0.6, 0.25), rel=0.1)
    fresh = pd.concat(elections[200:], ignore_index=True)
    assert (fresh["actual"] <= shocks.ballots_at(0.95, fresh)).mean() == pytest.approx(
        0.95, abs=0.03
    )


def test_with_no_replay_the_prior_stands_and_an_old_roll_widens_it():
    shocks = size_shocks(Kind.ODD_LOCAL, [], years_since=8)
    assert (shocks.election, shocks.district) == pytest.approx(PRIORS[Kind.ODD_LOCAL])
    table = districts_with(0, np.random.default_rng(0))
    assert (
        shocks.ballots_at(0.9, table) > replace(shocks, roll_loss=0).ballots_at(0.9, table)
    ).all()


@pytest.mark.parametrize(
    ("contest", "expected"),
    [
        (Contest(), [501, 501]),
        (Contest(roll_off=0.1), [451, 451]),
        (Contest(3, 3), [501, 501]),
        (Contest(3, 1), [251, 251]),
        (Contest(candidates=2), [501, 501]),
        (Contest(top_two=True), [334, 334]),
        (Contest(candidates=5, runoff=0.5), [501, 501]),
        (Contest(runoff=0.3), [501, 501]),
        (Contest(runoff=0.55), [551, 551]),
    ],
)
def test_win_numbers(contest, expected):
    assert contest.win_number(pd.Series([1000, 1001])).tolist() == expected


def test_a_three_way_race_matches_its_closed_form():
    # The stronger rival has from a half to all of the rest, m, and is beaten by m / (1 + m).
    shares = [float(Contest(candidates=3).share(quantile)) for quantile in (LIKELY, 0.95)]
    assert shares == pytest.approx([0.75 / 1.75, 0.975 / 1.975], abs=0.002)


@given(st.integers(1, 10**6), st.integers(1, 9), st.integers(1, 9))
def test_the_other_voters_cannot_lift_a_full_slate_to_the_win_number(ballots, seats, votes):
    votes = min(votes, seats)
    (needed,) = Contest(seats, votes).win_number(pd.Series([ballots]))
    assert (ballots - needed) * votes < needed * seats
    assert (ballots - needed + 1) * votes >= (needed - 1) * seats


def test_scores_of_a_worked_example():
    scores = voter_scores(
        pd.Series([0.95, 0.65, 0.65, 0.15]), pd.Series([True, True, False, False])
    )
    expected = {"auc": 0.875, "calibration_error": 0.125, "precision": 2 / 3, "specificity": 0.5}
    assert {name: scores[name] for name in expected} == pytest.approx(expected)


def test_accuracy_on_the_real_histories():
    scores = VOTERS.load()["held_out"].query("model == 'perceptron'")
    assert set(scores["kind"]) == set(Kind)
    assert (scores["auc"] >= scores["sample"].map({"state": 0.84, "town": 0.80})).all()
    assert (scores["calibration_error"] <= 0.04).all()


@pytest.mark.sources
def test_the_real_histories_hold_their_known_totals_and_nothing_personal():
    state, town = VOTERS.inputs().values()
    assert (state["2012-11-06"].sum(), state["registered"].isna().sum()) == (6983, 1354)
    assert (town["2021-06-01"].sum(), (town["registered"].dt.year == 2022).sum()) == (2380, 497)
    for table in state, town:
        assert list(table.select_dtypes(exclude=bool)) == ["birth_year", "registered", "area"]
