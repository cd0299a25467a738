import pandas as pd
import pytest

from ballotbook.display import odds, tables, words


@pytest.mark.parametrize(
    ("race_id", "name"),
    [
        ("2026-senate-OH-special", "Ohio Senate (special)"),
        ("2026-house-ME-02", "Maine 2"),
        ("2028-president-ME-02", "Maine 2 (president)"),
        ("2028-president-PA", "Pennsylvania (president)"),
        ("2027-governor-KY", "Kentucky governor (2027)"),
    ],
)
def test_no_two_kinds_of_race_share_a_name(race_id, name):
    assert words.race_name(race_id) == name


def race(**facts):
    usual = {
        "race_id": "2028-senate-AZ", "office": "senate", "contested": True, "dem_side": "D",
        "rep_side": "R", "dem_candidate": "", "rep_candidate": "", "third_candidate": "",
        "incumbent": "Ann Lee", "incumbency": 0, "electors": 11, "dem_win_prob": 0.7,
        "dem_share": 0.52, "share_lo80": 0.48, "share_hi80": 0.56,
    }  # fmt: skip
    return pd.DataFrame([usual | facts])


@pytest.mark.parametrize(
    ("facts", "heading", "text"),
    [
        ({}, "At stake", "Open seat"),
        ({"incumbency": -1}, "At stake", "Held by Ann Lee (R)"),
        ({"office": "president"}, "At stake", "11 electors"),
        ({"dem_candidate": "Bo Ray"}, "Candidates", "Bo Ray (D) v the Republican"),
        ({"dem_candidate": "Bo Ray", "contested": False}, "Candidates", "Bo Ray (D)"),
    ],
)
def test_a_race_is_worded_whether_or_not_it_has_nominees(facts, heading, text):
    assert tables.races(race(**facts)).at[0, heading] == text


def test_only_a_race_with_a_page_is_linked():
    assert odds.link("2028-president-PA") and not odds.link("2020-president-PA")


def test_a_race_is_coloured_by_the_odds_that_are_printed():
    races = odds.with_favourite(pd.DataFrame({"dem_win_prob": [0.9449, 0.9451, 0.0549, 0.5951]}))
    assert list(map(words.out_of_100, races["chance"])) == ["94", "95", "95", "60"]
    assert races["band"].tolist() == ["likely-d", "safe-d", "safe-r", "lean-d"]
    assert races["in_play"].tolist() == [True, False, False, True]
