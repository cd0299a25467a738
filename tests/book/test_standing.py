import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ballotbook.display import standing


def headline(*chances):
    dem = pd.Series(chances, list(standing.GOALS)[-len(chances) :])
    return standing.odds_headline(pd.DataFrame({"dem_win_prob": dem, "rep_win_prob": 1 - dem}))


@pytest.mark.parametrize(
    ("dem", "rep", "call"),
    [
        (0.594, 0.406, "It is a toss-up"),
        (0.595, 0.405, "Democrats have the edge"),
        (0.2, 0.55, "It is a toss-up"),
        (0.25, 0.75, "Republicans are favoured"),
        (0.94, 0.06, "Democrats are favoured"),
        (0.05, 0.9451, "Republicans are strongly favoured"),
    ],
)
def test_the_verb_follows_the_odds_as_printed(dem, rep, call):
    assert standing.call(dem, rep) == call


@pytest.mark.parametrize(
    ("chances", "text"),
    [
        ((0.7, 0.9, 1), "Democrats are favoured to win the presidency, the House and the Senate"),
        ((0.5, 0.45, 0.55), "The presidency, the House and the Senate are toss-ups"),
        ((0.1, 0.9), "Republicans are favoured to win the House, and Democrats the Senate"),
        (
            (0.3, 0.5, 0.9),
            "Republicans are favoured to win the presidency, and Democrats the Senate; "
            "the House is a toss-up",
        ),
    ],
)
def test_the_headline_names_each_office_with_its_favourite(chances, text):
    assert headline(*chances) == text


@given(st.lists(st.integers(0, 100), min_size=2, max_size=3))
def test_swapping_the_parties_swaps_only_their_names(wins):
    ours, mirrored = (headline(*(abs(start - n) / 100 for n in wins)) for start in (0, 100))
    swapped = ours.replace("Democrats", "#").replace("Republicans", "Democrats")
    assert swapped.replace("#", "Republicans") == mirrored


def test_a_result_names_no_winner_where_there_is_none():
    text = standing.result_headline({"senate": "", "house": "Democrats", "governor": "Democrats"})
    assert text == "Democrats won the House; the Senate is undecided"


def test_only_a_printed_move_is_reported():
    before = pd.Series({"senate": 0.996, "house": 0.604, "president": 0.5})
    assert standing.movement(before, before - 0.0009) == "the odds have held steady"
    assert standing.movement(before, before.add([0.003, -0.2, 0.1])) == (
        "the Democrats’ odds have risen from 50 to 60 in 100 for the presidency and fallen from "
        "60 to 40 for the House"
    )


def test_a_miss_has_its_direction_and_a_count_its_status():
    misses = list(map(standing.too_high_or_low, (0.027, -0.01, -0.0004)))
    assert misses == ["2.7 points too low", "1.0 points too high", "about right"]
    counts = ([True, True], [True, False], [False, False])
    assert [standing.count_status(pd.Series(each)) for each in counts] == [
        "Results are provisional.",
        "Results are provisional, with 1 of 2 certified.",
        "Results are certified.",
    ]
