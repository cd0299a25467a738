import json
from datetime import date

import pandas as pd
import pytest

from ballotbook.book import front, outlook
from ballotbook.display import odds
from ballotbook.races.result import Forecast
from ballotbook.races.seats import summarise_chambers

SIZES = pd.Series({"president": 538, "house": 435, "senate": 100})
# Synthetic elections: the House vote, and Democratic electors, House seats and senators.
DEMOCRATS_SWEEP_ON_A_TIE = (0.521, 300, 230, 50)
REPUBLICANS_SWEEP_ON_A_TIE = (0.479, 200, 200, 50)
DIVIDED = (0.503, 280, 210, 55)
COLLEGE_TIED = (0.497, 269, 220, 55)


def forecast_of(times):
    rows = [election for election, count in times.items() for _ in range(count)]
    dem = pd.DataFrame(rows, columns=["house_vote", *SIZES.index])
    national = dem.pop("house_vote").to_frame().assign(popular_vote=0.5)
    seats = pd.concat({"dem": dem, "rep": SIZES - dem, "other": 0 * dem}, axis=1).swaplevel(axis=1)
    rules = pd.DataFrame({"dem_needs": SIZES // 2 + 1, "rep_needs": SIZES // 2 + 1})
    unused = ["races", "counties", "states", "shares", "winners", "steps", "polls"]
    return Forecast(
        date(2027, 1, 1), 0, chambers=summarise_chambers(seats, rules), seats=seats,
        national=national, chamber_rules=rules, **dict.fromkeys(unused),
    )  # fmt: skip


@pytest.fixture(scope="module")
def forecast():
    return forecast_of(
        {
            DEMOCRATS_SWEEP_ON_A_TIE: 100,
            REPUBLICANS_SWEEP_ON_A_TIE: 600,
            DIVIDED: 200,
            COLLEGE_TIED: 100,
        }
    )


def test_a_sweep_counts_the_vice_president_and_not_a_tied_college(forecast):
    assert outlook.sweeps(forecast).to_dict() == {"Democrats": 0.1, "Republicans": 0.6}


def test_cards_name_the_favourite_and_give_a_tie_to_neither(forecast):
    cards = {card["title"]: card for card in json.loads(json.dumps(front.odds_cards(forecast)))}
    assert {title: card["dots"] for title, card in cards.items()} == {
        "President": [30, 10, 60],
        "House": [20, 0, 80],
        "Senate": [40, 0, 60],
    }
    assert cards["House"]["figures"] == ["20", "80"]
    assert cards["House"]["call"] == "Republicans are favoured"
    assert cards["House"]["detail"] == "About 200 seats for Democrats, on 49% of the vote"


def test_odds_by_national_vote_pool_nearby_draws_and_leave_out_thin_bands(forecast):
    bands = outlook.by_national_vote(forecast).query("office == 'house'").set_index("lead")
    assert bands["chance"].to_dict() == {-4: 0, 0: pytest.approx(1 / 3)}
    assert bands.loc[0, ["low", "high"]].tolist() == [210, 220]


@pytest.mark.parametrize(
    ("office", "title"),
    [
        ("president", "Democrats lead for 3 electors and Republicans for 30, with 5 in toss-ups"),
        ("senate", "Democrats lead in 1 Senate race and Republicans in 2, with 1 toss-up"),
    ],
)
def test_a_maps_title_counts_what_is_at_stake(office, title):
    races = pd.DataFrame({"dem_win_prob": [0.9, 0.55, 0.2, 0.01], "electors": [3, 5, 10, 20]})
    assert outlook.tally(odds.with_favourite(races), office) == title
