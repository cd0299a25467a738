import numpy as np
import pandas as pd
import pytest

from ballotbook.fingerprint import hash_tables


def hashed(*numbers):
    return hash_tables({"table": pd.DataFrame({"place": "a", "number": np.ravel(numbers)})})


def test_last_bits_leave_a_hash_unchanged_away_from_a_rounding_tie():
    numbers = np.random.default_rng(1).lognormal(5, 4, 20_000)
    assert hashed(numbers) == hashed(np.nextafter(numbers, 0))
    assert hashed(1e-17) == hashed(-1e-17)


@pytest.mark.parametrize("pair", [(9_000_000.0, 9_000_001.0), (0.48, 0.48001), (0.0, np.nan)])
def test_one_vote_or_a_sliver_of_a_share_changes_it(pair):
    assert hashed(pair[0]) != hashed(pair[1])
