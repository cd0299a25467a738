"""Which race delivers the majority."""

import numpy as np
import pandas as pd

from ballotbook.forecast.result import DEMOCRAT, REPUBLICAN, Forecast


def tipping_points(forecast: Forecast, office: str) -> pd.Series:
    """Each contested race's chance of being the tipping point, highest first.

    Line up the seats that the majority party won, from its widest win to its narrowest: the one
    that brings it to a majority is the tipping point. A draw in which neither party has a majority
    has none, so the chances may sum to less than one.
    """
    races = forecast.races
    ids = races.loc[(races["office"] == office) & races["contested"], "race_id"]
    shares, winners = forecast.shares[ids].to_numpy(), forecast.winners[ids].to_numpy()
    rules = forecast.chamber_rules.loc[office]
    times = np.zeros(len(ids))
    for party, code, sign in (("dem", DEMOCRAT, 1), ("rep", REPUBLICAN, -1)):
        needed = rules[f"{party}_needs"] - rules[party]
        if not 0 < needed <= len(ids):
            continue
        won = winners == code
        controls = won.sum(axis=1) >= needed
        narrowness = np.where(won[controls], -sign * shares[controls], np.inf)
        tipping = np.argpartition(narrowness, needed - 1, axis=1)[:, needed - 1]
        times += np.bincount(tipping, minlength=len(ids))
    chances = pd.Series(times / len(shares), index=pd.Index(ids), name="tipping_prob")
    return chances.sort_values(ascending=False, kind="stable")
