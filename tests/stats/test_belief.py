import numpy as np
import pandas as pd
import pytest

from ballotbook.errors import BallotBookError
from ballotbook.stats.belief import Belief


@pytest.mark.parametrize(("mean", "variance"), [(np.nan, 1), (np.inf, 1), (0, np.nan)])
def test_a_share_that_is_not_a_number_is_an_error(mean, variance):
    with pytest.raises(BallotBookError, match="forecast of b is not a number"):
        Belief(pd.Series({"a": 0.0, "b": mean}), np.diag([1, variance]))
