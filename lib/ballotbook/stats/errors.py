"""Errors that a cycle's races share in part: of the fundamentals, and again of poll averages.

    error = bias terms + shared factors + its state's error + its own

Factors and state errors are drawn afresh each year, from normals whose sizes are learned.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ballotbook.stats.design import Design, Prior, columns

# By role: `bias`, `shared`, `state`, `own` (one applies to each race) and `widening` (of its log).
type ErrorPriors = Mapping[str, Mapping[str, Prior]]


@dataclass(frozen=True)
class Errors:
    """One cycle's, by race id."""

    bias: pd.Series
    shared: pd.DataFrame  # loadings on independent standard normals, each under its size's name
    own_variance: pd.Series
    year: np.ndarray  # of each race's election

    @property
    def shared_covariance(self) -> np.ndarray:
        loadings = self.shared.to_numpy()
        return np.where(np.equal.outer(self.year, self.year), loadings @ loadings.T, 0)

    @property
    def variance(self) -> pd.Series:
        return self.own_variance + (self.shared**2).sum(axis="columns")


def in_use(priors: ErrorPriors, design: Design) -> ErrorPriors:
    return {role: design.priors(its_priors) for role, its_priors in priors.items()}


def errors_of(races: pd.DataFrame, priors: ErrorPriors, values: pd.Series) -> Errors:
    """`values` holds what was learned, under each prior's name."""

    def scaled(role: str) -> pd.DataFrame:
        table = columns(races, priors[role])
        return table * values[table.columns].to_numpy()

    own = scaled("own").sum(axis="columns") * np.exp(scaled("widening").sum(axis="columns"))
    shared = pd.concat([scaled("shared"), scaled("state")], axis="columns")
    return Errors(scaled("bias").sum(axis="columns"), shared, own**2, races["year"].to_numpy())
