from datetime import date

import pandas as pd
import pytest

from ballotbook.calendar import backtest_dates
from ballotbook.history.days import election_dates
from ballotbook.history.president_context import approval, censuses, electorates
from ballotbook.history.president_results import contests, nominees, results
from ballotbook.history.view import View
from ballotbook.intake.averages import weekly_averages
from ballotbook.intake.pinned import past_polls
from ballotbook.sources.president_context import read_census_lines
from ballotbook.sources.president_returns import place_codes

# Electors by the states' votes, before any faithless elector.
DEMOCRATIC_ELECTORS = {2000: 267, 2004: 252, 2008: 365, 2012: 332, 2016: 232, 2020: 306, 2024: 226}


@pytest.mark.sources
def test_places_are_read_however_they_are_spelled():
    names = ["Maine 2", "ME-2", "Maine Cd 2", "Maine CD-2", "District Of Columbia", "--", "Guam"]
    assert place_codes(pd.Series(names)).fillna("").tolist() == [*["ME-02"] * 4, "DC", "US", ""]


@pytest.mark.sources
def test_results_and_electors_give_each_elections_known_outcome():
    table = contests().query("cycle >= 2000").merge(results()[["race_id", "dem_share"]])
    assert set(table.groupby("cycle").size()) == {56}
    assert set(table.groupby("cycle")["electors"].sum()) == {538}
    won = table[table["dem_share"] > 0.5].groupby("cycle")["electors"].sum()
    assert won.to_dict() == DEMOCRATIC_ELECTORS


@pytest.mark.sources
def test_known_traps_in_the_returns_are_mended():
    table = results().set_index("race_id")
    assert table.at["2012-president-AL", "dem_share"] == pytest.approx(0.388, abs=0.001)  # a typo
    assert table.at["2000-president-AL", "votes"] < 1.7e6  # entered twice
    assert table.at["2020-president-NY", "dem_share"] == pytest.approx(0.617, abs=0.001)  # fusion
    assert table.at["2024-president-US", "dem_share"] == pytest.approx(0.4925, abs=0.0002)
    assert nominees().set_index("cycle").loc[[2020, 2024], "incumbent"].tolist() == [True, False]
    assert set(electorates().groupby("cycle").size()) == {51}


@pytest.mark.sources
def test_polls_end_before_their_election_and_appear_once():
    polls = past_polls().query("office == 'president'")
    assert (polls["field_date"] < election_dates(polls["cycle"])).all()
    assert (polls["dem_pct"] + polls["rep_pct"]).between(50, 102).all()
    in_2016 = polls.query("cycle == 2016 and state == 'US'")
    assert (in_2016["dem_pct"] - in_2016["rep_pct"]).abs().max() < 30  # no party subsamples
    assert polls.query("cycle == 2024")["end_date"].max() == pd.Timestamp("2024-11-03")


@pytest.mark.sources
def test_a_census_recovered_from_the_years_before_agrees_with_the_years_after():
    lines = read_census_lines().set_index(["year", "state"])["hispanic"]
    ours = censuses().set_index(["year", "state"])["hispanic"]
    assert (ours[2010] - (1.5 * lines[2012] - 0.5 * lines[2016])).abs().max() < 0.01
    assert View(date(2008, 11, 3))(censuses)["year"].max() == 2000


@pytest.mark.sources
def test_averages_stand_in_only_where_single_polls_are_lacking():
    polls = pd.concat([weekly_averages(), past_polls()], ignore_index=True)
    polls = polls.query("office == 'president' and cycle <= 2008")
    from_averages = polls["source"].str.contains("averages")
    part = from_averages.groupby([polls["cycle"], polls["state"] == "US"]).mean()
    assert part.loc[2000:].tolist() == [1, 1, 0, 1, 0, 0]


@pytest.mark.sources
def test_approval_is_fresh_on_every_day_that_is_forecast():
    for cycle in range(2010, 2027, 2):
        for day in backtest_dates(cycle):
            assert (pd.Timestamp(day) - View(day)(approval)["end_date"].max()).days < 45
    assert (approval()["known_on"] >= approval()["end_date"]).all()
