import pandas as pd
import pytest

from ballotbook.intake.layout import as_answers
from ballotbook.intake.nominees import pollable, side_shares

PLACE = {"office": "senate", "state": "OH", "district": 0}


def shares(answers, **facts):
    race = {
        "race_id": "regular", "contested": True, "dem_candidate": "Ana Peña",
        "rep_candidate": "Bo Reed Jr.", **PLACE,
    }  # fmt: skip
    special = {"race_id": "special", "dem_candidate": "Cy Ash", "rep_candidate": "Di Elm"}
    rows = pd.DataFrame(answers, columns=["candidate", "party", "pct"])
    races = pollable(pd.DataFrame([race | facts, race | special]), 2030)
    found = side_shares(as_answers(rows.assign(question="1", **PLACE)), races)
    return found.query("cause == ''")[["race_id", "dem_pct", "rep_pct"]].to_numpy().tolist()


def test_names_tell_a_states_two_races_apart():
    assert shares([("Reed", None, 44), ("PENA", None, 47)]) == [["regular", 47, 44]]
    assert shares([("Cy Ash", "D", 40), ("Di Elm", "R", 50)]) == [["special", 40, 50]]


def test_first_names_tell_nominees_of_one_surname_apart():
    answers = [("Bo Reed", None, 50), ("Ana Reed", None, 40)]
    assert shares(answers, dem_candidate="Ana Reed") == [["regular", 40, 50]]


@pytest.mark.parametrize("rival", ["Bo Stone", "Al Jones Jr.", "Generic Republican"])
def test_a_matchup_that_never_happened_is_dropped(rival):
    assert shares([("Ana Peña", "D", 47), (rival, "R", 44)]) == []


def test_parties_are_pooled_only_in_an_all_party_first_round():
    field = [("Peña", "D", 30), ("Oak", "D", 10), ("Reed", "R", 25), ("Fir", "R", 20)]
    assert shares(field, rule="first_round") == [["regular", 40, 45]]
    assert shares(field, rule="ranked_choice") == []


def test_a_democrat_is_not_added_to_an_independent():
    field = [("Peña", None, 45), ("Oak", "D", 10), ("Reed", "R", 35)]
    assert shares(field, dem_side="I") == [["regular", 45, 35]]


def test_a_side_with_no_nominee_takes_anyone_of_its_party_but_a_retired_holder():
    field = [("Al Oak", "D", 44), ("Bo Reed", "R", 47)]
    assert shares(field, dem_candidate="") == [["regular", 44, 47]]
    assert shares(field, dem_candidate="", retired="Alan Oak") == []
    assert shares([*field, ("Ed Yew", "D", 9)], dem_candidate="") == []
