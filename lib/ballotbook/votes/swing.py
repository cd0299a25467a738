"""Swings among groups: arithmetic on a forecast's draws, and not a forecast."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from ballotbook.errors import BallotBookError
from ballotbook.races.result import Forecast
from ballotbook.races.seats import count_seats, summarise_chambers
from ballotbook.races.winners import CODES

# In points of lead, of which two make a point of share.
WIDEST_SWING = 100
MOST_LOPSIDED = 0.99


@dataclass(frozen=True)
class Swing:
    races: pd.DataFrame  # the contested ones: `dem_share` and `dem_win_prob`, and each `_before`
    chambers: pd.DataFrame  # control and seats, as in the forecast's


def logit_moves(shares: pd.Series, ballot: pd.DataFrame, points: Mapping[str, float]) -> pd.Series:
    """What is added to every draw's logit, by race. A group's swing counts by its part of the
    residents, which `ballot` has in a column such as `hispanic_share`."""
    for group, swing in points.items():
        if not abs(swing) <= WIDEST_SWING:
            raise BallotBookError(f"{group}: give a swing of at most {WIDEST_SWING} points.")
    change = sum(ballot[f"{group}_share"] * swing / 200 for group, swing in points.items())
    before, after = (s.clip(1 - MOST_LOPSIDED, MOST_LOPSIDED) for s in (shares, shares + change))
    return logit(after) - logit(before)


def swung(forecast: Forecast, ballot: pd.DataFrame, points: Mapping[str, float]) -> Swing:
    """`ballot` is the cycle's races, and `points` each group's swing towards the Democrats."""
    ids = forecast.shares.columns
    races, ballot = forecast.races.set_index("race_id").loc[ids], ballot.loc[ids]
    moves = logit_moves(races["dem_share"], ballot, points).to_numpy("float32")
    logits, winners = logit(forecast.shares.to_numpy()), forecast.winners.to_numpy()
    dem, rep = (races[side].map(CODES).to_numpy("int8") for side in ("dem_side", "rep_side"))
    # A seat changes hands when the move is more than its winner's distance from a tie. A runoff or
    # a third candidate can make a winner of the side that trailed, and so is allowed for.
    rep_won = winners == rep
    flips = np.where(rep_won, moves, -moves) > np.abs(logits)
    winners = np.where(flips, np.where(rep_won, dem, rep), winners)

    table = races[["office", "state"]].assign(
        dem_share=expit(logits + moves).mean(axis=0, dtype=float),
        dem_win_prob=(winners == dem).mean(axis=0),
        dem_share_before=races["dem_share"],
        dem_win_prob_before=races["dem_win_prob"],
    )
    seats = count_seats(pd.DataFrame(winners, columns=ids), ballot, forecast.chamber_rules)
    chambers = summarise_chambers(seats, forecast.chamber_rules)
    return Swing(table.rename_axis("race_id").reset_index(), chambers)
