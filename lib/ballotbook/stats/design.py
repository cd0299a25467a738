"""What a model is made of: the inputs that are on, and a prior for each number that it learns."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from ballotbook.errors import BallotBookError


@dataclass(frozen=True)
class Input:
    """A source of information, for the selection rule to judge."""

    label: str
    starts_in: bool = False
    fixed: str = ""  # why it stays as it starts, whatever its verdict


@dataclass(frozen=True)
class Prior:
    """Normal(centre, spread), or for a size, log-normal with that median and that SD of its log."""

    label: str
    centre: float
    spread: float
    size: bool = False
    unit: Literal["logit", "ratio", "log"] = "logit"  # a reader sees logits as points
    input: str = ""  # without this input, the model has no such number
    column: str = ""  # what it multiplies, as an expression in a table's columns


def size(label: str, typical: float, column: str = "", **more: Any) -> Prior:
    """Within about a factor of two of `typical`, four times in five."""
    return Prior(label, typical, 0.5, size=True, column=column, **more)


def columns(table: pd.DataFrame, priors: Mapping[str, Prior]) -> pd.DataFrame:
    """What each prior multiplies, under its name. Text gives a column for each of its values,
    and `name_*` gives every column that starts so."""
    names, blocks = [], [np.empty((len(table), 0))]
    for name, prior in priors.items():
        block = _block(table, name, prior.column)
        names += [name] * block.shape[1]
        blocks.append(block.to_numpy(float))
        if len(wrong := table.index[~np.isfinite(blocks[-1]).all(axis=1)]):
            raise BallotBookError(
                f"The term {name!r}, which is {prior.column}, is infinite or not a number in "
                f"{len(wrong):,} rows, such as {wrong[0]}. Does it divide by nought?"
            )
    return pd.DataFrame(np.hstack(blocks), table.index, names)


def _block(table: pd.DataFrame, name: str, column: str) -> pd.DataFrame:
    if column.endswith("_*"):
        return table.filter(regex=f"^{column[:-1]}")
    values = _evaluated(table, name, column)
    return pd.get_dummies(values) if values.dtype.kind == "O" else values.to_frame()


def _evaluated(table: pd.DataFrame, name: str, expression: str) -> pd.Series:
    try:
        # The expressions are the model's own code, as written in a design.
        return pd.Series(eval(expression, {}, table), table.index)
    except NameError as error:
        nearest = difflib.get_close_matches(error.name or "", table.columns, cutoff=0)
        raise BallotBookError(
            f"The term {name!r} uses {error.name!r}, which is no column. "
            f"The nearest are {', '.join(nearest)}."
        ) from error
    except (ArithmeticError, AttributeError, SyntaxError, TypeError, ValueError) as error:
        raise BallotBookError(
            f"The term {name!r}, which is {expression}, cannot be worked out: {error}."
        ) from error


@dataclass(frozen=True)
class Design:
    """One variant of a model. It lists what is on, and any prior that is not the usual one."""

    inputs: tuple[str, ...] = ()
    changed_priors: tuple[tuple[str, Prior], ...] = ()
    extra_terms: tuple[tuple[str, Prior], ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "inputs", tuple(sorted(self.inputs)))

    @classmethod
    def start(cls, inputs: Mapping[str, Input]) -> "Design":
        return cls(tuple(name for name, source in inputs.items() if source.starts_in))

    def uses(self, name: str) -> bool:
        return name in self.inputs

    def flipped(self, name: str) -> "Design":
        return replace(self, inputs=tuple({*self.inputs} ^ {name}))

    def priors(self, usual: Mapping[str, Prior]) -> dict[str, Prior]:
        """Those of `usual` that are on, with this design's changes."""
        changed = dict(self.changed_priors)
        on = {name: p for name, p in usual.items() if not p.input or self.uses(p.input)}
        return {name: changed.get(name, prior) for name, prior in on.items()}

    def fundamentals(self, usual: Mapping[str, Prior]) -> dict[str, Prior]:
        """The same, with this design's extra terms."""
        return self.priors(usual) | dict(self.extra_terms)
