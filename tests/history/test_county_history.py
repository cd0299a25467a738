import json
from datetime import date

import numpy as np
import pytest

from ballotbook.history.county_ballots import county_ballots, state_totals
from ballotbook.history.county_people import demographics, populations, populations_in_hindsight
from ballotbook.history.national import national_turnout
from ballotbook.history.view import View
from ballotbook.paths import DATA
from ballotbook.turnout.inputs import turnout_rates


@pytest.fixture(scope="module")
def ballots():
    """The years that the sources cover. Later ones come from their folders."""
    return county_ballots().query("year <= 2024").set_index(["year", "fips"]).sort_index()


@pytest.mark.sources
def test_every_year_has_the_units_of_the_map(ballots):
    shapes = set(json.loads((DATA / "geography" / "counties.json").read_text()))
    for year in range(2002, 2026, 2):
        assert set(ballots.loc[year].index) == shapes
    assert set(populations().query("year == 2026")["fips"]) == shapes
    assert set(demographics().query("vintage == 2023")["fips"]) == shapes


@pytest.mark.sources
def test_counties_add_up_to_their_states_but_missouri_keeps_its_own_count_of_2022(ballots):
    summed = ballots.groupby(["year", "state"])["ballots"].sum()
    assert summed.pop((2022, "MO")) == pytest.approx(2_069_130, rel=0.001)
    np.testing.assert_allclose(summed, state_totals()[summed.index])
    assert summed[2018].sum() == pytest.approx(118_581_921)


@pytest.mark.sources
@pytest.mark.parametrize(
    ("year", "fips", "roughly"),
    [
        (2012, "29189", 528_676),  # St. Louis County, doubled in one file
        (2016, "29095", 302_000),  # Jackson County, with Kansas City's pseudo-code
        (2010, "17097", 204_927),  # Lake County, a sixth of its size in the survey
        (2022, "55015", 25_025),  # Calumet, given other counties' towns
        (2022, "17113", 65_376),  # McLean, which already includes Bloomington
        (2020, "02000", 361_400),  # Alaska, whose districts add up to too much
    ],
)
def test_known_traps_come_out_at_the_true_size(ballots, year, fips, roughly):
    assert ballots.at[(year, fips), "ballots"] == pytest.approx(roughly, rel=0.05)


@pytest.mark.sources
def test_jackson_county_is_never_taken_from_a_file_that_leaves_out_kansas_city(ballots):
    missouri = ballots.query("state == 'MO' and year % 4 == 2")["ballots"]
    shares = missouri.xs("29095", level="fips") / missouri.groupby("year").sum()
    assert shares.between(0.085, 0.125).all()  # without the city, under 0.07


@pytest.mark.sources
def test_the_surveys_known_failures_of_2022_are_all_estimated(ballots):
    failures = (
        "05097 05129 20011 20021 20139 49039 05061 05073 05103 16025 16069 17009 17059 17183 "
        "17185 18031 27151 35061 36001 36027 36077 36083 36091 40019 48081 48145 49019 51760 "
        "54103 56009"
    )
    assert ballots.loc[2022].loc[failures.split(), "estimated"].all()
    assert ballots.loc[2022, "estimated"].mean() < 0.03


@pytest.mark.sources
def test_states_without_a_usable_race_take_another_source_or_are_estimated(ballots):
    states = ballots.groupby(["year", "state"])
    estimated = states["estimated"].all().loc[2002:]
    assert set(estimated.index[estimated]) == {
        (2002, "IN"), (2002, "LA"), (2002, "ND"),
        (2006, "IN"), (2006, "KY"), (2006, "LA"), (2006, "NC"),
    }  # fmt: skip
    usual = states["source"].agg(lambda sources: sources.mode()[0])
    assert usual[2014, "LA"] == usual[2018, "NC"] == "survey"
    assert usual[2014, "UT"] == usual[2010, "MS"] == usual[2022, "WI"] == "state_file"
    assert usual[2010, "MA"] == usual[2014, "AL"] == "governor"


@pytest.mark.sources
def test_counties_give_the_national_presidential_result(ballots):
    for year, share in {2004: 0.4876, 2016: 0.5111, 2024: 0.4925}.items():
        rows = ballots.loc[year]
        found = np.average(rows["dem_share"], weights=rows["ballots"])
        assert found == pytest.approx(share, abs=0.002)


@pytest.mark.sources
def test_each_election_uses_the_vintage_then_known_carried_forward():
    years = populations().groupby("year")
    vintages = years["vintage"].first()[[2010, 2014, 2018, 2022, 2026]]
    assert list(vintages) == [2009, 2012, 2016, 2020, 2023]
    # The vintage centred on 2018, published four years later, counted this many.
    assert years["cvap"].sum()[2018] == pytest.approx(233_440_880, rel=0.01)
    assert years["surveyed"].sum()[2018] == pytest.approx(224_603_525, rel=0.001)


@pytest.mark.sources
def test_the_step_to_a_new_census_is_not_taken_for_growth():
    growth = populations().pivot(index="fips", columns="year", values="growth")
    # Robeson's survey lost a ninth of its citizens at the census of 2020, and Orleans's at 2010's.
    assert growth.loc["37155", 2022:].abs().max() < 0.006 and growth.at["22071", 2014] > 0.03


@pytest.mark.sources
def test_the_yearly_estimates_carry_citizens_to_the_nations_count_but_only_once_they_are_out():
    def in_2024(day):
        return View(day)(populations_in_hindsight).query("year == 2024")["cvap"].sum()

    assert in_2024(date(2026, 4, 1)) == 0
    # Michael McDonald's count of adult citizens that November.
    assert in_2024(date(2026, 5, 1)) == pytest.approx(243_932_800, rel=0.005)
    assert View(date(2026, 4, 1))(populations)["year"].max() == 2024


@pytest.mark.sources
def test_midterm_turnout_is_a_believable_rate_everywhere():
    rates = turnout_rates(View(date(2026, 9, 1))).query("year % 4 == 2")
    assert rates["turnout"].between(0.05, 1.1).all()
    assert rates.query("turnout > 1")["cvap"].max() < 1000
    nation = national_turnout().set_index("year")["turnout"]
    assert list(nation[[2014, 2018, 2022]]) == pytest.approx([0.366, 0.5005, 0.461], abs=0.001)
