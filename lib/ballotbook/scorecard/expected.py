"""The votes that each race should have, by the forecast's own turnout."""

import numpy as np
import pandas as pd

from ballotbook.calendar import is_midterm
from ballotbook.scorecard.folders import election_year

# As parts of the ballots expected. From 2010 to 2024 a state's whole count was from 0.85 to 1.14 of
# them in a presidential year, and from 0.73 to 1.44 in a midterm. A district is taken to have an
# equal part of its state's, and had from 0.36 to 2.05 of that.
LEAST_PRESIDENTIAL, LEAST_MIDTERM, MOST = 0.75, 2 / 3, 1.5
LEAST_ROUGH, MOST_ROUGH = 1 / 3, 2.25
# Of a presidential year's ballots. Kentucky, Louisiana and Mississippi cast 0.5 to 0.7 of them.
ODD_YEAR = 0.6


def with_expectations(races: pd.DataFrame, states: pd.DataFrame) -> pd.DataFrame:
    """With each race's `electorate` and `expected` ballots, of which a whole count is from `least`
    to `most` times as many. Races that divide a state between them share a `pool`.

    A forecast with no turnout expects nothing: its figures are NaN.
    """
    ids, cycle = races["race_id"], election_year(races)
    states = states.set_index("state").reindex(races["state"]).set_axis(races.index)
    pool = ids.str.replace(r"-\d\d$", "-districts", regex=True)
    seats = pool.groupby(pool).transform("size")
    is_odd_year, turnout, least = ids.str[:4] != str(cycle), states["turnout"], LEAST_MIDTERM
    if not is_midterm(cycle):
        turnout, least = turnout.mask(is_odd_year, ODD_YEAR * turnout), LEAST_PRESIDENTIAL
    is_rough = (seats > 1) | is_odd_year
    return races.assign(
        pool=pool,
        electorate=states["cvap"] / seats,
        expected=states["cvap"] * turnout / seats,
        least=np.where(is_rough, LEAST_ROUGH, least),
        most=np.where(is_rough, MOST_ROUGH, MOST),
        least_in_pool=np.where(is_odd_year, LEAST_ROUGH, least),
    )
