"""Turnout in the year before a midterm, when New Jersey and Virginia choose governors."""

import numpy as np
import pandas as pd

from ballotbook.history.days import year_end
from ballotbook.history.schema import NUMBER, WHOLE, checked
from ballotbook.sources.county_counts import county_returns
from ballotbook.sources.president_returns import read_votes
from ballotbook.sources.state_turnout import read_recent_governors, read_state_turnout
from ballotbook.store import cached

STATES = ["NJ", "VA"]


@cached
def odd_year_turnout() -> pd.DataFrame:
    """By the midterm that follows: the log of each state's vote for governor over its vote for
    president the year before, averaged over the two."""
    governor = county_returns("governor").groupby(["year", "state"])["count"].sum()
    governor = governor.combine_first(read_recent_governors()).unstack()[STATES].dropna()
    president = read_state_turnout().pivot(index="year", columns="state", values="top_race")
    president = president.fillna(read_votes().pivot(index="cycle", columns="place", values="votes"))
    ratios = np.log(governor / president[STATES].rename(lambda year: year + 1)).dropna()
    table = pd.DataFrame({"cycle": ratios.index + 1, "log_ratio": ratios.mean(axis="columns")})
    table["known_on"] = year_end(table["cycle"] - 1)
    return checked(table, ["cycle"], cycle=WHOLE, log_ratio=NUMBER)
