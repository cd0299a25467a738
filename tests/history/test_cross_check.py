import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ballotbook.history.county_units import unit_codes
from ballotbook.history.cross_check import reconcile

BEFORE = pd.Series(np.arange(1, 10) * 1000.0)
TRUE = 0.7 * BEFORE


def with_slip(factor):
    return TRUE.mask(TRUE.index == 2, TRUE * factor)


def check(total=None, **counts):
    return reconcile(pd.DataFrame(counts), BEFORE, total or TRUE.sum())


@pytest.mark.parametrize("slip", [0.1, 0.8, 1.3, np.nan])
def test_a_slip_in_the_first_choice_is_mended_from_a_source_on_another_scale(slip):
    table = check(governor=with_slip(slip), senate=2 * TRUE)
    assert list(table["ballots"]) == pytest.approx(list(TRUE))
    assert list(table["status"]) == ["confirmed"] * 2 + ["replaced"] + ["confirmed"] * 6


def test_a_surprise_stands_if_two_sources_agree_and_falls_if_it_is_alone():
    assert check(governor=with_slip(2), survey=with_slip(2)).at[2, "status"] == "confirmed"
    alone = check(governor=with_slip(2))
    assert alone.at[2, "status"] == "imputed" and alone.at[2, "ballots"] == pytest.approx(TRUE[2])


def test_a_certified_vote_wins_a_near_dispute_with_the_survey():
    assert check(survey=with_slip(1.02), senate=with_slip(0.92)).at[2, "source"] == "senate"


def test_a_state_without_counts_or_far_from_its_total_is_all_estimated():
    assert set(check(governor=TRUE * np.nan)["status"]) == {"imputed"}
    assert set(check(senate=0.8 * TRUE)["status"]) == {"stretched"}


def test_counts_keep_their_scale_when_the_total_is_not_trusted():
    assert list(check(np.nan, senate=0.8 * TRUE)["ballots"]) == pytest.approx(list(0.8 * TRUE))


@given(st.lists(st.floats(1, 1e6) | st.just(np.nan), min_size=9, max_size=9))
def test_any_counts_come_out_positive_and_add_up_to_the_state(counts):
    ballots = check(governor=pd.Series(counts), survey=with_slip(3))["ballots"]
    assert len(ballots) == 9 and (ballots > 0).all()
    assert ballots.sum() == pytest.approx(TRUE.sum())


def test_cities_towns_and_old_codes_join_their_units():
    codes = {
        "36000": "29095", "1718563000": "17183", "2502507000": "25025", "5151500000": "51019",
        "46113": "46102", "02901": "02000", "09110": "09000", "11004": "11001", "15005": "15009",
    }  # fmt: skip
    assert list(unit_codes(pd.Series(list(codes)))) == list(codes.values())
    bloomington = unit_codes(pd.Series(["17066", "17066"]), pd.Series([2018, 2022]))
    assert list(bloomington == "17113") == [True, False]
