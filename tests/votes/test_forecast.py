"""The votes that a real forecast gives, and what edits to its ballot do to them."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest

from ballotbook.election.president import only
from ballotbook.election.run import load_cycle, run, run_cycle
from ballotbook.history.view import View
from ballotbook.votes.simulate import with_votes

TOTALS = ["votes", "votes_lo80", "votes_hi80", "win_number"]


@pytest.fixture(scope="module")
def cycle():
    return load_cycle(View(date(2027, 1, 1)))


@pytest.fixture(scope="module")
def outlook(cycle):
    return run_cycle(cycle, 1000)


@pytest.fixture(scope="module")
def replay():
    return run(date(2026, 11, 2), 1000)


@pytest.fixture(params=["outlook", "replay"])
def forecast(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def edited(cycle, outlook):
    def forecast_with(races, **facts):
        ballot = cycle.races
        for name, fact in facts.items():
            ballot.loc[races, name] = fact
        return with_votes(replace(outlook, races=outlook.races.drop(columns=TOTALS)), ballot)

    return forecast_with


def totals(forecast):
    races = forecast.races.set_index("race_id")[TOTALS].astype(float)
    return races.assign(width=np.log(races["votes_hi80"] / races["votes_lo80"]))


def test_counties_add_up_to_every_statewide_race_and_to_a_tie(forecast):
    races = forecast.races.set_index("race_id").query("office != 'house' and district == 0")
    rows = forecast.county_votes
    assert rows.groupby("race_id")["votes"].sum().to_dict() == races["votes"].to_dict()
    sizes = races["state"].map(forecast.counties["state"].value_counts())
    assert rows["race_id"].value_counts().to_dict() == sizes.to_dict()
    won = rows[["dem_share", "tie_share"]].mul(rows["votes"], axis=0).groupby(rows["race_id"]).sum()
    shares = won.div(races["votes"].astype(float), axis=0).loc[races.index]
    np.testing.assert_allclose(shares["dem_share"], races["dem_share"], atol=1e-6)
    np.testing.assert_allclose(shares["tie_share"], 0.5, atol=1e-6)
    assert rows.eval("0 < share_lo80 < dem_share < share_hi80 < 1 and votes > 0").all()


def test_every_race_has_votes_and_a_win_number_that_allow_for_skipping(forecast):
    races = totals(forecast)
    assert races.eval("votes_lo80 < votes < votes_hi80 < 2 * win_number").all()
    by_state = forecast.races.query("office == 'house'").groupby("state")["votes"].sum()
    kept = by_state / forecast.states.set_index("state")["ballots"][by_state.index]
    assert kept.between(0.75, 0.99).all()
    state = forecast.races["state"].map(forecast.states.set_index("state")["ballots_p95"])
    assert (forecast.races["win_number"] <= state // 2 + 1).all()


def test_a_state_kept_whole_is_its_race(outlook):
    ids = [f"2028-president-{state}" for state in ("AK", "CT", "DC")]
    columns = ["votes", "dem_share", "share_lo80", "share_hi80"]
    county, race = (t.set_index("race_id").loc[ids] for t in (outlook.county_votes, outlook.races))
    np.testing.assert_allclose(county[columns], race[columns].astype(float), rtol=1e-6)


def test_elector_districts_add_up_to_their_state(outlook):
    votes = totals(outlook)["votes"]
    for state in ("2028-president-ME", "2028-president-NE"):
        assert votes.filter(like=f"{state}-").sum() == pytest.approx(votes[state], abs=2)


def test_the_presidency_alone_has_only_its_own_counties(outlook):
    assert only(outlook, ["president"]).county_votes["fips"].tolist() == sorted(
        outlook.counties["fips"], key=outlook.counties.set_index("fips")["state"].get
    )


def test_an_odd_year_has_its_own_electorate(outlook):
    # Kentucky cast 1.41 and 1.32 million votes for governor in 2019 and 2023.
    votes = totals(outlook)["votes"]
    assert 1.1e6 < votes["2027-governor-KY"] < 1.45e6 < 1.9e6 < votes["2028-president-KY"]


def test_an_odd_year_without_precedent_borrows_one_and_is_wider(edited):
    races = totals(edited("2028-senate-PA", election_date=pd.Timestamp("2027-11-02")))
    assert 0.5 < races.at["2028-senate-PA", "votes"] / races.at["2028-president-PA", "votes"] < 0.75
    assert races.at["2028-senate-PA", "width"] > 1.2 * races.at["2027-governor-KY", "width"]


def test_a_new_map_takes_equal_parts_unless_its_folder_gives_votes(outlook, edited):
    before = totals(outlook).filter(like="house-TX", axis=0)
    equal = totals(edited(before.index, new_lines=True)).loc[before.index]
    assert before["votes"].max() > 2 * before["votes"].min() and equal["votes"].nunique() == 1
    assert (equal["width"] > 1.3 * before["width"]).all()
    given = np.linspace(2e5, 4e5, len(before))
    told = totals(edited(before.index, new_lines=True, folder_votes=given)).loc[before.index]
    np.testing.assert_allclose(told["votes"], before["votes"].sum() * given / given.sum(), atol=2)
    np.testing.assert_allclose(told["width"], before["width"], atol=1e-4)


def test_one_district_with_votes_leaves_its_neighbours_much_as_they_were(outlook, edited):
    before = totals(outlook)["votes"].filter(like="house-MD")
    after = totals(edited("2028-house-MD-01", new_lines=True, folder_votes=4e5))["votes"]
    assert after["2028-house-MD-01"] == pytest.approx(4e5, rel=0.05)
    np.testing.assert_allclose(after[before.index[1:]], before[1:], rtol=0.02)


def test_a_decided_race_has_no_votes_to_forecast(edited):
    forecast = edited("2027-governor-KY", status="decided", contested=False)
    assert totals(forecast).isna().all(axis=1).loc[lambda empty: empty].index.tolist() == [
        "2027-governor-KY"
    ]
    assert "2027-governor-KY" not in set(forecast.county_votes["race_id"])


def test_a_one_party_seat_has_fewer_votes_and_no_shares(cycle, outlook):
    race = "2028-senate-AL"
    ballot = cycle.races.copy()
    ballot.loc[race, "contested"] = False
    races = outlook.races.drop(columns=TOTALS)
    races.loc[races["race_id"] == race, ["dem_share", "share_lo80", "share_hi80"]] = np.nan
    forecast = with_votes(replace(outlook, races=races), ballot)
    rows = forecast.county_votes.set_index("race_id").filter(like="share")
    assert rows.loc[race].isna().all(axis=None) and rows.drop(race).notna().all(axis=None)
    assert totals(forecast).at[race, "votes"] < 0.85 * totals(outlook).at[race, "votes"]


def test_a_third_candidate_takes_votes_from_the_two_sides(replay):
    ballots = replay.states.set_index("state")["ballots"]
    kept = {s: totals(replay).at[f"2026-senate-{s}", "votes"] / ballots[s] for s in ("MT", "NE")}
    assert 0.6 < kept["MT"] < 0.9 * kept["NE"]
