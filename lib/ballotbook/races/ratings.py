"""What expert ratings say that a forecast does not already know."""

import numpy as np
import pandas as pd
from scipy.optimize import least_squares

FEWEST_RATINGS, SAFE = 10, 3
# A lead of this logit, about 7.5 points, is the unit of the curve from forecasts to ratings.
UNIT_LEAD = 0.15


def rating_surprise(ratings: pd.DataFrame, races: pd.DataFrame, forecast: pd.Series) -> pd.Series:
    """How many steps each rated race lies from the rating that its forecast would suggest."""
    latest = ratings.sort_values("known_on").drop_duplicates(["race_id", "rater"], keep="last")
    steps = latest.groupby("race_id")["step"].mean().reindex(races.index).dropna()
    surprise = pd.Series(0.0, forecast.index)
    for _, rated in steps.groupby(races["office"] == "house"):
        if len(rated) >= FEWEST_RATINGS:
            surprise[rated.index] = _unexplained(rated, forecast[rated.index])
    return surprise


def _unexplained(steps: pd.Series, forecast: pd.Series) -> np.ndarray:
    """What is left of the ratings, once an S-curve through this cycle's forecasts is taken off."""
    rated, lead = steps.to_numpy(), forecast.to_numpy() / UNIT_LEAD

    def gaps(curve: np.ndarray) -> np.ndarray:
        left = rated - SAFE * np.tanh(curve[0] + curve[1] * lead)
        return np.append(left, SAFE * (curve - [0, 0.5]))  # two more, to steady a small cycle

    return least_squares(gaps, [0, 0.5], method="lm").fun[:-2]
