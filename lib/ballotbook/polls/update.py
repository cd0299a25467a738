"""The joint update: every race learns from every poll average at once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ballotbook.polls.average import Averages
from ballotbook.stats.belief import Belief
from ballotbook.stats.errors import Errors
from ballotbook.stats.regression import TAILS

ROUNDS = 6
# The doubt in an average has this many degrees of freedom, and one more for each firm. So one
# firm may be plain wrong, but hardly a dozen.
AVERAGE_TAILS = 0.25


@dataclass(frozen=True)
class Evidence:
    """Poll averages as readings of the races: `readings` ≈ `reads` @ logit shares."""

    averages: Averages
    errors: Errors
    readings: pd.Series  # less their known bias
    reads: np.ndarray  # averages by races


@dataclass(frozen=True)
class Combined:
    belief: Belief
    poll_weight: pd.Series  # by race: the weight on its own polls


def joint_update(prior: Belief, own_variance: np.ndarray, polls: Evidence) -> Combined:
    """Condition on the averages. `own_variance` is the part of the prior's that no race shares.

    A race's own error, its polls' own miss and the doubt in its average are Student-t. So where
    polls and fundamentals disagree wildly, those variances grow in rounds, and little of the
    surprise is passed on to other races. The average is suspected first.
    """
    reads, usual_miss = polls.reads, polls.errors.own_variance.to_numpy()
    surprise = polls.readings.to_numpy() - reads @ prior.mean.to_numpy()
    usual_doubt = polls.averages.covariance.diagonal()
    fixed = reads @ prior.covariance @ reads.T
    fixed += polls.averages.covariance + polls.errors.shared_covariance
    tails = AVERAGE_TAILS + polls.averages.races["firms"].to_numpy()
    own, miss, doubt = own_variance, usual_miss, usual_doubt
    for done in range(ROUNDS + 1):
        grown = reads * (own - own_variance) @ reads.T + np.diag(miss + doubt - usual_doubt)
        precision = np.linalg.inv(fixed + grown)
        if done == ROUNDS:
            break
        # The log density's slope and curvature in each reading.
        slope, curvature = precision @ surprise, precision.diagonal()
        doubt = _widened(usual_doubt, doubt, slope, curvature, tails).clip(min=usual_doubt)
        if done >= ROUNDS // 2:
            miss = _widened(usual_miss, miss, slope, curvature, TAILS)
            curvature = (reads * (precision @ reads)).sum(axis=0)
            own = _widened(own_variance, own, reads.T @ slope, curvature, TAILS)
    covariance = prior.covariance + np.diag(own - own_variance)
    gain = covariance @ reads.T @ precision
    belief = Belief(prior.mean + gain @ surprise, covariance - gain @ (reads @ covariance))
    own_gain = (gain * (reads.T == 1)).sum(axis=1)
    return Combined(belief, pd.Series(own_gain, prior.mean.index))


def _widened(
    usual: np.ndarray,
    now: np.ndarray,
    slope: np.ndarray,
    curvature: np.ndarray,
    tails: np.ndarray | int,
) -> np.ndarray:
    """The usual variance, moved towards the error's posterior mean square."""
    square = (now * slope) ** 2 + now - now**2 * curvature
    return ((tails - 1) * usual + square) / tails
