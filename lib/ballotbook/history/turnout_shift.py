"""How far each past midterm's turnout moved the states' presidential leans."""

import pandas as pd
from scipy.special import logit

from ballotbook.history.county_ballots import county_ballots
from ballotbook.history.view import View


def past_lean_shifts(view: View) -> pd.DataFrame:
    """The logit `shift` in a state's last presidential share when its counties are weighted by
    a finished midterm's ballots, by `cycle` and `state`."""
    table = view(county_ballots)
    before = table.dropna(subset="dem_share").assign(year=lambda rows: rows["year"] + 2)
    pairs = before.merge(table[["year", "fips", "ballots"]], on=["year", "fips"])
    groups = [pairs["year"].rename("cycle"), pairs["state"]]

    def lean(ballots: pd.Series) -> pd.Series:
        democratic = (ballots * pairs["dem_share"]).groupby(groups).sum()
        return logit(democratic / ballots.groupby(groups).sum())

    return (lean(pairs["ballots_y"]) - lean(pairs["ballots_x"])).rename("shift").reset_index()
