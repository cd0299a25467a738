"""Stored posterior draws, read without PyMC."""

from dataclasses import dataclass

import pandas as pd

CHAINS = 4


@dataclass(frozen=True)
class Posterior:
    """A row for each draw, and a column for each number: `spread`, `slope[senate,lean]`."""

    draws: pd.DataFrame

    def vector(self, name: str, *leading: str) -> pd.DataFrame:
        """The draws along a variable's last dimension, given labels for any before it."""
        prefix = f"{name}[" + "".join(f"{label}," for label in leading)
        columns = [column for column in self.draws if column.startswith(prefix)]
        if not columns:
            raise KeyError(prefix)
        return self.draws[columns].astype(float).rename(columns=lambda c: c[len(prefix) : -1])

    def means(self) -> pd.Series:
        """By label, or by name where a variable has no labels."""
        summary = self.summary()
        return summary["mean"].set_axis(summary["label"].replace("", pd.NA).fillna(summary["name"]))

    def summary(self) -> pd.DataFrame:
        """A row for each number: its `name`, `label`, mean, SD and 80% interval."""
        draws = self.draws.astype(float)
        parts = draws.columns.str.extract(r"^(?P<name>[^\[]+)\[?(?P<label>.*?)\]?$")
        return parts.assign(
            mean=draws.mean().to_numpy(),
            sd=draws.std().to_numpy(),
            lo80=draws.quantile(0.1).to_numpy(),
            hi80=draws.quantile(0.9).to_numpy(),
        )
