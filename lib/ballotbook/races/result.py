"""A finished forecast: one table of joint draws, and the summaries read from it."""

from dataclasses import dataclass, field
from datetime import date

import pandas as pd

# The codes in `winners`, and the order of parties in `seats`.
REPUBLICAN, DEMOCRAT, INDEPENDENT = 0, 1, 2
PARTIES = ("rep", "dem", "other")
OFFICES = ("senate", "governor", "house")


@dataclass(frozen=True)
class Forecast:
    as_of: date
    seed: int
    # The output tables. Elections before 2010 have no counties or states.
    races: pd.DataFrame
    counties: pd.DataFrame
    states: pd.DataFrame
    chambers: pd.DataFrame
    # A row for each simulation.
    shares: pd.DataFrame  # two-party share, by contested race id
    winners: pd.DataFrame  # party code, by contested race id
    seats: pd.DataFrame  # by (office, party)
    national: pd.DataFrame  # house_vote, turnout, and in a presidential year popular_vote
    # Indexed by office: seats not in doubt (rep, dem, other), and rep_needs, dem_needs.
    chamber_rules: pd.DataFrame
    # race_id, step, share: the running share from the last presidential result to the forecast.
    steps: pd.DataFrame
    # Each poll in use, with its two-party `share`, `adjusted_share` and `weight` in its race.
    polls: pd.DataFrame
    # An output table, which `votes` adds: each statewide race in each of its counties.
    county_votes: pd.DataFrame = field(default_factory=pd.DataFrame)
