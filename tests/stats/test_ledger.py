"""The selection rule, on losses whose effects are known."""

import numpy as np
import pandas as pd
import pytest

from ballotbook.stats.ledger import input_gap, is_taken, paired_gap

STANDING = pd.DataFrame({"brier": 10.0, "crps": 2.0}, index=range(2010, 2026, 2))
NOISY = np.array([0.3, -0.28] * 4)


def test_every_loss_counts_equally_whatever_cycles_have_it():
    standing = STANDING.assign(crps=[np.nan] * 5 + [2.0] * 3)
    gap = paired_gap(standing.assign(brier=5.0), standing)
    assert gap["gap"] == pytest.approx(-0.25) and gap["hi80"] < 0


@pytest.mark.parametrize(
    ("effect", "adds", "taken"),
    [(-0.05, True, True), (-NOISY, True, False), (NOISY, False, True), (0.05, False, False)],
)
def test_within_the_noise_the_simpler_model_wins(effect, adds, taken):
    tried = STANDING.mul(1 + effect, axis="index")
    assert is_taken(paired_gap(tried, STANDING), adds) == taken


def test_an_input_is_judged_where_it_makes_a_difference():
    tried = STANDING.mul([1] * 6 + [0.8] * 2, axis="index")
    assert input_gap(tried, STANDING)[["cycles", "gap"]].tolist() == pytest.approx([2, -0.2])
