"""A Student-t regression with normal priors, solved without sampling."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ballotbook.stats.design import Prior, columns

# Degrees of freedom wherever outliers are discounted: in a fit, in an average or in an update.
TAILS = 5
ROUNDS = 12
SPREAD, FORECAST_SD = "spread", "forecast sd"
# A usual spread counts as this many cases.
USUAL_CASES = 2


def regress(
    rows: pd.DataFrame,
    outcome: pd.Series,
    weight: pd.Series,
    priors: Mapping[str, Prior],
    ahead: pd.DataFrame | None = None,
    usual_spread: float = 0.0,
) -> pd.DataFrame:
    """Each term's posterior `mean` and `sd`, and last the SD of what is left, as `spread`.

    Where cases are few, `usual_spread` steadies that SD. Given one row `ahead`, a further row has
    the SD of its forecast, which includes the doubt in the effects.

    A Student-t error is a normal one whose variance is unknown. Given the variances the effects
    are normal, so the two are worked out in turn (variational EM).
    """
    terms, y, weights = columns(rows, priors).to_numpy(), outcome.to_numpy(), weight.to_numpy()
    centre, spread = np.transpose([(p.centre, p.spread) for p in priors.values()])
    trust, variance = weights, 0.03  # the square of the errors' scale
    made_up = USUAL_CASES if usual_spread else 0
    usual_squares = made_up * usual_spread**2 * (TAILS - 2) / TAILS
    for _ in range(ROUNDS):
        covariance = np.linalg.inv(terms.T * trust @ terms / variance + np.diag(spread**-2))
        mean = covariance @ (terms.T @ (trust * y) / variance + centre / spread**2)
        squares = (y - terms @ mean) ** 2 + ((terms @ covariance) * terms).sum(axis=1)
        if cases := weights.sum() + made_up:
            variance = (trust @ squares + usual_squares) / cases
        trust = weights * (TAILS + 1) / (TAILS + squares / variance)
    table = pd.DataFrame({"mean": mean, "sd": np.sqrt(np.diag(covariance))}, list(priors))
    left = variance * TAILS / (TAILS - 2)
    table.loc[SPREAD] = np.sqrt(left), np.nan
    if ahead is not None:
        (row,) = columns(ahead, priors).to_numpy()
        table.loc[FORECAST_SD] = np.sqrt(left + row @ covariance @ row), np.nan
    return table.rename_axis("term")


def predict(rows: pd.DataFrame, fit: pd.DataFrame, priors: Mapping[str, Prior]) -> pd.Series:
    return columns(rows, priors) @ fit.loc[list(priors), "mean"]


def fading(cycles: pd.Series, next_cycle: int, half_life: float) -> pd.Series:
    """A weight of one for the last cycle, which halves every `half_life` years before it."""
    return 0.5 ** ((next_cycle - 2 - cycles) / half_life)
