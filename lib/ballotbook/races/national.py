"""The national votes before any poll is read, and how each race follows them."""

import numpy as np
import pandas as pd

from ballotbook.calendar import is_midterm
from ballotbook.races.design import (
    NATIONAL,
    NATIONAL_HALF_LIFE,
    ODD_YEAR,
    PRESIDENTIAL,
    USUAL_SPREADS,
)
from ballotbook.stats.belief import Belief
from ballotbook.stats.design import Design, Prior
from ballotbook.stats.regression import FORECAST_SD, fading, predict, regress

# The names under which these regressions' effects are kept, beside each office's.
GENERIC, POPULAR_VOTE, ODD = "generic", "popular vote", "odd year"


def national_effects(
    nation: pd.DataFrame, odd_races: pd.DataFrame, design: Design
) -> dict[str, pd.DataFrame]:
    """Fitted on all of `nation` but its last row, which is the cycle to forecast.

    `odd_races` have in `beyond` each result less what its office's fundamentals expect.
    """
    past, ahead = nation.iloc[:-1], nation.tail(1).assign(house_surprise=0.0)
    cycle = ahead.index.item()

    def fit(name: str, rows: pd.DataFrame, outcome: str, priors: dict[str, Prior]) -> pd.DataFrame:
        weight = fading(rows.index.to_series(), cycle, NATIONAL_HALF_LIFE)
        return regress(
            rows, rows[outcome], weight, design.priors(priors), ahead, USUAL_SPREADS[name]
        )

    # Midterms and presidential years each have their own regression, and so their own spread.
    house, expected = {}, []
    for kind, rows in past.groupby(_kind):
        house[kind] = fit(kind, rows, "actual", NATIONAL)
        expected.append(predict(rows, house[kind], design.priors(NATIONAL)))
    past = past.assign(expected_vote=pd.concat(expected))
    past = past.assign(house_surprise=past["actual"] - past["expected_vote"])
    presidential = past.dropna(subset="president_actual")
    odd = odd_races[["cycle", "beyond"]].join(past, on="cycle").set_index("cycle")
    odd = odd.assign(beyond=odd["beyond"] - odd["expected_vote"])
    return {
        GENERIC: house[_kind(cycle)],
        POPULAR_VOTE: fit(POPULAR_VOTE, presidential, "president_actual", PRESIDENTIAL),
        ODD: fit(ODD, odd, "beyond", ODD_YEAR),
    }


def _kind(cycle: int) -> str:
    return "midterm" if is_midterm(cycle) else "presidential year"


def national_prior(nation: pd.DataFrame, effects: pd.DataFrame, design: Design) -> Belief:
    """The House vote, the popular vote for president, and the mood of the odd year before.

    The other two each follow a part of the surprise in the House vote, and have an error of
    their own.
    """
    row = nation.assign(house_surprise=0.0)

    def expected(name: str, priors: dict[str, Prior]) -> float:
        return predict(row, effects.loc[name], design.priors(priors)).item()

    house, learned = expected(GENERIC, NATIONAL), effects["mean"]
    mean = {
        GENERIC: house,
        POPULAR_VOTE: expected(POPULAR_VOTE, PRESIDENTIAL),
        ODD: house + expected(ODD, ODD_YEAR),
    }
    sd, odd_part = learned[GENERIC, FORECAST_SD], learned[ODD, "odd_follows"]
    follows = sd * np.array([1, learned[POPULAR_VOTE, "president_follows"], odd_part])
    # Two or three races a year cannot size the odd year's mood, so it varies as much as the next.
    own = [0, learned[POPULAR_VOTE, FORECAST_SD] ** 2, sd**2 * max(0, 1 - odd_part**2)]
    return Belief(pd.Series(mean), np.outer(follows, follows) + np.diag(own))


def national_of(races: pd.DataFrame) -> np.ndarray:
    """Which of the three each race follows."""
    return np.select(
        [races["office"] == "president", races["odd_year"]], [POPULAR_VOTE, ODD], GENERIC
    )
