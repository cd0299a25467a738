"""National turnout among eligible voters, since the voting age fell to 18."""

import pandas as pd

from ballotbook.calendar import is_midterm
from ballotbook.history.county_ballots import counted_on
from ballotbook.history.schema import WHOLE, checked, share
from ballotbook.sources.state_turnout import read_long_series, read_state_turnout

FIRST_YEAR = 1972
# Both ballots and the top race are known for these years, all before the first backtest.
OVERLAP = slice(1998, 2008)


def national_turnout() -> pd.DataFrame:
    """Before 1998 only the top race was added up, so ballots' usual excess over it is added."""
    table = read_state_turnout().query("state == 'US'").set_index("year").sort_index()
    excess = (table["ballots"] / table["top_race"]).loc[OVERLAP].groupby(is_midterm).mean()
    top_race = (table["top_race"] / table["eligible"]).combine_first(read_long_series())
    raised = top_race * top_race.index.map(is_midterm).map(excess)
    turnout = (table["ballots"] / table["eligible"]).combine_first(raised).loc[FIRST_YEAR:]
    rows = turnout.rename("turnout").rename_axis("year").reset_index()
    rows["known_on"] = counted_on(rows["year"])
    return checked(rows, ["year"], year=WHOLE, turnout=share())
