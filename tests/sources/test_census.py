import runpy

import pandas as pd
import pytest

from ballotbook.paths import DATA
from ballotbook.sources.census import county_cvap
from ballotbook.sources.download import sources_at_hand


@pytest.mark.skipif(
    not sources_at_hand(with_tidied=True), reason="it needs `ballotbook fetch --tidied`"
)
def test_the_pins_still_give_the_committed_table_of_citizens():
    again = runpy.run_path(str(DATA / "census" / "make.py"))["citizens"]()
    pd.testing.assert_frame_equal(county_cvap(), again, check_exact=True)
