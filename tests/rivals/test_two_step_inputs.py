from datetime import date

import pandas as pd
import pytest

from ballotbook.history.races import races
from ballotbook.history.view import View
from ballotbook.intake.pinned import past_polls
from ballotbook.rivals.two_step.inputs import (
    generic_polls,
    house_ratings,
    poll_leads,
    with_polls_and_ratings,
)


def polls(*ends_and_leads):
    ends, leads = zip(*ends_and_leads, strict=True)
    table = pd.DataFrame({"end_date": pd.to_datetime(ends), "dem_pct": leads})
    return table.assign(race_id="a", cycle=2022, rep_pct=0)


def test_polls_count_by_365_less_the_days_left_and_only_in_election_year():
    table = polls(("2022-11-03", 10), ("2022-03-08", -2), ("2021-12-31", 50), ("2022-11-09", 50))
    assert poll_leads(table)["a"] == pytest.approx((360 * 10 - 120 * 2) / 480)


def test_each_raters_latest_call_counts_and_unrated_seats_follow_their_lean():
    seats = pd.DataFrame({"lean": [0.1, 0.1, -0.1], "ratio": [1, 0.5, 1.5]}, index=list("abc"))
    ratings = pd.DataFrame(
        {"race_id": "a", "rater": list("xxy"), "step": [-1, 3, -2], "known_on": [2, 1, 1]}
    )
    table = with_polls_and_ratings(seats, polls(("2022-11-03", 1)), ratings)
    assert table["rating"].tolist() == [5.5, 1, 7]  # b and c went against their lean
    assert table["rated"].tolist() == [True, False, False]


@pytest.mark.sources
@pytest.mark.parametrize("table", [generic_polls, past_polls])
def test_the_years_with_swapped_parties_are_mended(table):
    leads = poll_leads(table())
    assert leads["2008-generic-US"] > 8
    assert leads["2004-generic-US"] > 0


@pytest.mark.sources
def test_ratings_name_real_seats_and_final_ones_are_unknown_in_october():
    assert house_ratings()["race_id"].isin(races()["race_id"]).all()
    october = View(date(2018, 10, 31))(house_ratings).query("cycle == 2018")
    assert set(october["known_on"]) == {pd.Timestamp("2018-09-22")}
    final = View(date(2018, 11, 5))(house_ratings)
    assert final.loc[final["known_on"] == "2018-11-05", "race_id"].nunique() == 136
