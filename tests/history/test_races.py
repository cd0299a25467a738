"""Past races, read from the pinned files."""

import pandas as pd
import pytest

from ballotbook.history.leans import leans
from ballotbook.history.money import money
from ballotbook.history.national import national_vote
from ballotbook.history.races import races, results, seats_not_up
from ballotbook.history.ratings import ratings
from ballotbook.intake.pinned import past_polls
from ballotbook.rivals.peers import peer_races

pytestmark = pytest.mark.sources


@pytest.fixture(scope="module")
def ballot():
    return races().set_index("race_id")


@pytest.mark.reference
def test_results_agree_with_the_reference(reference):
    theirs = pd.read_csv(reference / "race_results.csv", index_col="race_id")
    ours = results().set_index("race_id").loc[theirs.index]
    assert (ours["dem_share"] - theirs["dem_share"]).abs().max() < 0.003
    assert (ours["dem_won"] == theirs["dem_won"]).all()
    assert ours["clean"].all()


@pytest.mark.reference
def test_peers_agree_with_the_reference(reference):
    theirs = pd.read_csv(reference / "peer_forecasts.csv", parse_dates=["as_of"])
    names = {"538-classic": "FiveThirtyEight Classic", "538-deluxe": "FiveThirtyEight Deluxe"}
    theirs["peer"] = theirs["peer"].map(names).fillna("Cory McCartan")
    both = theirs.merge(peer_races(), on=["peer", "as_of", "race_id"])
    assert len(both) == len(theirs)
    for column in ("dem_win_prob", "dem_share"):
        assert (both[f"{column}_x"] - both[f"{column}_y"]).abs().max() < 1e-4


def test_every_chamber_is_whole_in_every_cycle(ballot):
    up = ballot.groupby(["cycle", "office"]).size()
    not_up = seats_not_up().set_index(["cycle", "office"])[["dem", "rep", "other"]].sum(axis=1)
    sizes = up.add(not_up, fill_value=0).unstack().loc[range(2010, 2027, 2)]
    assert (sizes == pd.Series({"governor": 50, "house": 435, "senate": 100})).all(axis=None)


@pytest.mark.parametrize(
    ("cycle", "office", "dem", "rep"),
    [
        (2012, "senate", 55, 45), (2018, "senate", 47, 53), (2020, "senate", 50, 50),
        (2024, "senate", 47, 53), (2016, "governor", 16, 33), (2018, "governor", 23, 27),
    ],
)  # fmt: skip
def test_seats_count_for_the_caucus_whether_or_not_they_are_up(ballot, cycle, office, dem, rep):
    up = ballot.query("cycle == @cycle and office == @office").index
    won = results().set_index("race_id").loc[up, "winner_caucus"].value_counts()
    held = seats_not_up().set_index(["cycle", "office"]).loc[cycle, office]
    assert (held["dem"] + won["D"], held["rep"] + won["R"]) == (dem, rep)


def test_alaska_s_results_are_final_rounds():
    alaska = results().set_index("race_id").loc[["2022-house-AK-01", "2024-house-AK-01"]]
    assert alaska["other_share"].tolist() == [0, 0]
    assert alaska["dem_share"].tolist() == pytest.approx([0.550, 0.488], abs=0.0005)


def test_every_house_race_from_2006_has_a_lean_from_an_earlier_election(ballot):
    table = leans().assign(cycle=lambda t: t["race_id"].map(ballot["cycle"]))
    earlier = table.loc[table["election"] < table["cycle"], "race_id"]
    assert ballot.query("office == 'house' and cycle >= 2006").index.isin(earlier).all()


@pytest.mark.parametrize(
    ("race", "incumbency", "appointed"),
    [
        ("2018-senate-TX", -1, False),
        ("2018-governor-AK", 0, False),  # the sitting independent withdrew
        ("2020-senate-AZ-special", -1, True),
        ("2022-senate-PA", 0, False),
        ("2022-house-AK-01", 1, False),  # won a special that August
        ("2022-house-TX-34", 0, False),  # two members met
        ("2026-senate-TX", 0, False),  # the senator lost his primary
        ("2026-senate-SC", -1, True),
    ],
)
def test_incumbency(ballot, race, incumbency, appointed):
    assert ballot.loc[race, ["incumbency", "appointed"]].tolist() == [incumbency, appointed]


def test_a_person_keeps_an_id_and_a_namesake_does_not_take_it(ballot):
    assert ballot.at["2026-senate-OH-special", "dem_id"] == ballot.at["2018-senate-OH", "dem_id"]
    assert ballot.at["2026-senate-SC", "rep_id"] != ballot.at["2020-senate-SC", "rep_id"]


def test_a_runoff_decides_the_winner_but_not_the_share():
    georgia = results().set_index("race_id").loc["2020-senate-GA"]
    assert georgia["dem_won"] and georgia["dem_share"] < 0.5 < georgia["runoff_share"]


def test_imputing_uncontested_seats_corrects_the_national_vote():
    votes = national_vote().set_index("cycle")
    assert votes.at[2018, "raw_share"] == pytest.approx(0.5437, abs=0.001)
    # Republicans left more seats unfought in 2018, and Democrats in 2022.
    assert votes.at[2018, "imputed_share"] < votes.at[2018, "raw_share"]
    assert votes.at[2022, "imputed_share"] > votes.at[2022, "raw_share"]


def test_no_poll_is_known_before_it_ends():
    polls = past_polls()
    assert (polls["known_on"] >= polls["end_date"]).all()
    assert polls["known_imputed"].any() and not polls["known_imputed"].all()


def test_ratings_and_money_favour_the_side_that_goes_on_to_win():
    shares = results().set_index("race_id")["dem_share"]
    steps = ratings().groupby("race_id")["step"].last()
    funds = money().set_index("race_id")
    assert steps.corr(shares) > 0.7
    assert (funds["dem_money"] > funds["rep_money"]).astype(float).corr(shares) > 0.5
