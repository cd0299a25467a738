"""What the columns of history's tables may hold."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Column:
    dtype: type | str
    allows: Callable[[pd.Series], pd.Series] = pd.notna
    nullable: bool = False


DATE = Column("datetime64[ns]")
TEXT, FLAG, WHOLE, NUMBER = Column(str), Column(bool), Column(int), Column(float)
POSITIVE = Column(float, lambda values: values > 0)


def between(low: float, high: float, nullable: bool = False) -> Column:
    return Column(float, lambda values: values.between(low, high), nullable)


def share(nullable: bool = False) -> Column:
    return between(0, 1, nullable)


def one_of(*choices: object) -> Column:
    return Column(type(choices[0]), lambda values: values.isin(choices))


def conformed(table: pd.DataFrame, **columns: Column) -> pd.DataFrame:
    """The named columns, each in its type. A value that its column does not allow is an error."""
    for name, column in columns.items():
        values = table[name].dropna() if column.nullable else table[name]
        require(column.allows(values), f"{name} holds an allowed value", values)
    return table[list(columns)].astype({name: column.dtype for name, column in columns.items()})


def checked(table: pd.DataFrame, key: list[str], **columns: Column) -> pd.DataFrame:
    """The named columns and `known_on`, in order of `key`, which no two rows may share."""
    table = conformed(table, **columns, known_on=DATE).sort_values(key, ignore_index=True)
    require(~table.duplicated(key), "no two rows share a key", table[key])
    return table


def require(holds: pd.Series, rule: str, rows: pd.Series | pd.DataFrame) -> None:
    if not holds.all():
        raise ValueError(f"These rows break the rule that {rule}:\n{rows[~holds]}")


def in_results_layout(table: pd.DataFrame) -> pd.DataFrame:
    votes = Column(float, lambda values: values >= 0)
    return checked(
        table, ["race_id"],
        race_id=TEXT, cycle=WHOLE, dem_votes=votes, rep_votes=votes, dem_share=share(True),
        other_share=share(True), clean=FLAG, dem_won=FLAG, winner_party=one_of("D", "R", "I"),
        winner_caucus=one_of("D", "R", "O"), runoff_share=share(True),
    )  # fmt: skip
