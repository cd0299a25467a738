"""Tables of the two-step House model."""

from collections.abc import Mapping

import pandas as pd

from ballotbook.book.backtests import brier, error
from ballotbook.display import words
from ballotbook.stats.scores import score_by

MODELS = {
    "final": "Our model",
    "two_step": "Two-step, as published",
    "two_step_contested": "Two-step, contested seats",
}
EQUATIONS = {"nation": "National vote", "unpolled": "Unpolled seats", "polled": "Polled seats"}
# Each published figure's name, and its decimal places.
FIGURES = {
    "midterm": ("Step 1: effect of a midterm", 2),
    "lead": ("Step 1: effect of a point of lead", 2),
    "nation_adjusted_r2": ("Step 1: adjusted R²", 3),
    "nation_rmse": ("Step 1: RMSE", 2),
    "held_out_error": ("Step 1: error with 2018 held out", 1),
    "unpolled_adjusted_r2": ("Unpolled seats: adjusted R²", 3),
    "unpolled_rmse": ("Unpolled seats: RMSE", 2),
    "polled_adjusted_r2": ("Polled seats: adjusted R²", 3),
    "polled_rmse": ("Polled seats: RMSE", 2),
    "vote": ("Democratic vote, %", 2),
    "vote_lo95": ("Low end of its interval", 2),
    "vote_hi95": ("High end of its interval", 2),
    "dem_seats": ("Median Democratic seats", 0),
    "majorities": ("Simulations with a majority", 0),
}


def opinions(summaries: Mapping[str, Mapping[str, float]]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Model": MODELS[model],
            "Vote": words.margin(summary["house_vote"], digits=1),
            "Seats (80% interval)": f"{words.count(summary['dem_seats'])} "
            f"({words.interval(summary['seats_lo80'], summary['seats_hi80'])})",
            "Majority": words.in_100(summary["dem_control_prob"]),
        }
        for model, summary in summaries.items()
    )


def figures(published: pd.Series, ours: pd.Series) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Figure": label,
            "Published": words.decimal(published[name], digits),
            "Our copy": words.decimal(ours[name], digits),
        }
        for name, (label, digits) in FIGURES.items()
    )


def hold_outs(regressions: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Regression": label,
            "Held out": "{size:.0f} of {rows:.0f}".format(**regressions.loc[name]),
            "RMSE of the fit": words.decimal(regressions.at[name, "rmse"], 3),
            "RMSE held out": words.decimal(regressions.at[name, "held_out_rmse"], 3),
        }
        for name, label in EQUATIONS.items()
    )


def scores(predictions: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "As of": row.horizon.replace("eve", "Eve"),
            "Model": MODELS[row.model],
            "Brier": brier(row.brier),
            "Error": error(row.share_mae),
            "In 80%": words.percent(row.coverage80),
        }
        for row in score_by(predictions, ["horizon", "model"]).itertuples()
    )


def verdict(gap: pd.Series) -> str:
    """Words for our score less a rival's, given as a mean and its interval."""
    mean, low, high = (brier(gap[part], 4, signed=True) for part in ("mean", "lo80", "hi80"))
    size = f"({mean}; {low} to {high})"
    if gap["lo80"] <= 0 <= gap["hi80"]:
        return f"not clearly different {size}"
    return f"{'better' if gap['mean'] < 0 else 'worse'} {size}"
