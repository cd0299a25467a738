"""A joint belief about many races."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ballotbook.errors import BallotBookError

# Degrees of freedom of the draws. One year in ten or so, everything misses by more than usual.
DRAWN_TAILS = 8


@dataclass(frozen=True)
class Belief:
    """Logit shares that follow a multivariate Student-t with this mean and covariance."""

    mean: pd.Series  # by race id
    covariance: np.ndarray

    def __post_init__(self) -> None:
        """A share that is not a number is below no half, so it would be drawn as a sure loss."""
        is_number = np.isfinite(self.mean.to_numpy(float)) & np.isfinite(self.covariance).all(
            axis=1
        )
        if not is_number.all():
            raise BallotBookError(
                f"The forecast of {self.mean.index[~is_number][0]} is not a number. Check the "
                "priors, predictors and inputs that you changed."
            )

    @property
    def sd(self) -> pd.Series:
        return pd.Series(np.sqrt(np.diag(self.covariance)), index=self.mean.index)

    def of(self, names: Sequence[str]) -> "Belief":
        places = self.mean.index.get_indexer(names)
        return Belief(self.mean.iloc[places], self.covariance[np.ix_(places, places)])

    def given(self, seen: pd.Series) -> "Belief":
        """The rest, once these are known exactly."""
        known = self.mean.index.get_indexer(seen.index)
        across = self.covariance[:, known]
        gain = across @ np.linalg.inv(across[known])
        mean = self.mean + gain @ (seen - self.mean[seen.index]).to_numpy()
        return Belief(mean, self.covariance - gain @ across.T).of(mean.index.drop(seen.index))

    def draw(self, sims: int, rng: np.random.Generator) -> pd.DataFrame:
        """A row for each simulation and a column for each race."""
        scale = np.sqrt((DRAWN_TAILS - 2) / rng.chisquare(DRAWN_TAILS, sims)).astype("float32")
        normals = rng.standard_normal((len(self.mean), sims), dtype="float32")
        draws = square_root(self.covariance).astype("float32") @ normals
        draws *= scale
        draws += self.mean.to_numpy("float32")[:, None]
        return pd.DataFrame(draws.T, columns=self.mean.index, copy=False)


def square_root(covariance: np.ndarray) -> np.ndarray:
    """The symmetric root, which is unique, so a seed gives the same draws on any machine."""
    values, vectors = np.linalg.eigh(covariance)
    return (vectors * np.sqrt(values.clip(min=0))) @ vectors.T
