"""The two regressions, each with one definition for fitting and for predicting.

county: logit(share) = its race's level + its last presidential logit + effects + error
race:   log(votes)   = log(ballots in its place) + effects + error
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from ballotbook.stats.design import Design, Prior, columns
from ballotbook.stats.regression import SPREAD, TAILS, fading, regress
from ballotbook.votes import design as priors
from ballotbook.votes.terms import about_the_mean

SCORING_ROUNDS, NEWTON_STEPS = 20, 6


def fit_counties(past: pd.DataFrame, cycle: int, design: Design) -> pd.DataFrame:
    """Each term's posterior `mean` and `sd`, by office, from past `county_rows` with their
    `actual` share and `votes`."""
    effects, sizes = design.priors(priors.COUNTY_EFFECTS), design.priors(priors.COUNTY_SIZES)
    fits = {}
    for office in priors.OFFICES:
        rows = past[(past["office"] == office) & (past["part"] < 1)]
        recency = fading(rows["cycle"], cycle, priors.HALF_LIFE)
        moved = (logit(rows["actual"]) - rows["lean"]).to_frame("moved")
        moved = about_the_mean(moved, rows["part"], rows["race_id"])["moved"]
        fit = _fit_effects(rows, moved, recency * rows["votes"] / priors.VOTES_TO_ONE, effects)
        miss = (moved - _effect(rows, effects, fit)) / np.sqrt(1 - rows["part"])
        fits[office] = pd.concat(
            [fit, fit_sizes(rows, miss, recency / priors.COUNTIES_TO_ONE, sizes)]
        )
    return pd.concat(fits, names=["office", "term"])


def predict_counties(rows: pd.DataFrame, fit: pd.DataFrame, design: Design) -> pd.DataFrame:
    """Each county's logit `offset` from its race's level, and the `scale` of its error.

    Given its race's result, a county has the less room to miss the more of the votes it casts.
    """
    effects, sizes = design.priors(priors.COUNTY_EFFECTS), design.priors(priors.COUNTY_SIZES)
    parts = []
    for office, its in rows.groupby("office"):
        offset = its["lean"] + _effect(its, effects, fit.loc[office])
        scale = _scale(its, sizes, fit.loc[office]) * np.sqrt(1 - its["part"])
        parts.append(its.assign(offset=offset, scale=scale))
    return pd.concat(parts).loc[rows.index]


def levelled(rows: pd.DataFrame, race_share: pd.Series) -> pd.Series:
    """The counties' logits, once each race's are shifted alike to add up to its share.

    `race_share` has a value for each row.
    """
    race, offset, part = pd.factorize(rows["race_id"])[0], rows["offset"], rows["part"].to_numpy()
    wanted = logit(race_share.to_numpy(float))
    logits = offset.to_numpy() + wanted
    for _ in range(NEWTON_STEPS):
        shares = expit(logits)
        whole = np.bincount(race, part * shares)[race]
        slope = np.bincount(race, part * shares * (1 - shares))[race] / (whole * (1 - whole))
        logits = logits + (wanted - logit(whole)) / slope
    return pd.Series(logits, rows.index)


def fit_races(past: pd.DataFrame, cycle: int) -> pd.DataFrame:
    """Each term's posterior `mean` and `sd`, from past `race_rows` with their `votes`."""
    kept = np.log(past["votes"] / past["ballots"])
    # A House has hundreds of races, but an odd year has two or three.
    weight = fading(past["cycle"], cycle, priors.HALF_LIFE)
    weight = weight.where(past["odd_year"], weight / priors.RACES_TO_ONE)
    fit = _fit_effects(past, kept, weight, priors.RACE_EFFECTS)
    miss = kept - _effect(past, priors.RACE_EFFECTS, fit)
    return pd.concat([fit, fit_sizes(past, miss, weight, priors.RACE_SIZES)]).rename_axis("term")


def predict_races(rows: pd.DataFrame, fit: pd.DataFrame) -> pd.DataFrame:
    """Each race's `expected` votes for the two sides, and the `scale` of the error in their log."""
    expected = rows["ballots"] * np.exp(_effect(rows, priors.RACE_EFFECTS, fit))
    return rows.assign(expected=expected, scale=_scale(rows, priors.RACE_SIZES, fit))


def fit_sizes(
    rows: pd.DataFrame, miss: pd.Series, weight: pd.Series, sizes: Mapping[str, Prior]
) -> pd.DataFrame:
    """The posterior mode of the sizes of a Student-t error, by Fisher scoring on their logs."""
    terms, squares, weights = (
        columns(rows, sizes).to_numpy(),
        miss.to_numpy() ** 2,
        weight.to_numpy(),
    )
    centre, precision = np.transpose([(np.log(p.centre), p.spread**-2) for p in sizes.values()])
    logs = centre
    for _ in range(SCORING_ROUNDS):
        parts = terms * np.exp(2 * logs)
        variance = parts.sum(axis=1)
        slopes = parts / variance[:, None]  # of each row's log scale, on each log size
        score = (TAILS + 1) * squares / (TAILS * variance + squares) - 1
        information = 2 * TAILS / (TAILS + 3) * (slopes.T * weights) @ slopes + np.diag(precision)
        gradient = slopes.T @ (weights * score) - precision * (logs - centre)
        logs = logs + np.linalg.solve(information, gradient).clip(-1, 1)
    doubt = np.sqrt(np.diag(np.linalg.inv(information)))
    return pd.DataFrame({"mean": np.exp(logs), "sd": np.exp(logs) * doubt}, list(sizes))


def _fit_effects(
    rows: pd.DataFrame, outcome: pd.Series, weight: pd.Series, effects: Mapping[str, Prior]
) -> pd.DataFrame:
    if not effects:
        return pd.DataFrame({"mean": [], "sd": []})
    return regress(rows, outcome, weight, effects).drop(SPREAD)


def _effect(rows: pd.DataFrame, effects: Mapping[str, Prior], fit: pd.DataFrame) -> pd.Series:
    return columns(rows, effects) @ fit["mean"][list(effects)]


def _scale(rows: pd.DataFrame, sizes: Mapping[str, Prior], fit: pd.DataFrame) -> pd.Series:
    return np.sqrt(columns(rows, sizes) @ fit["mean"][list(sizes)] ** 2)
