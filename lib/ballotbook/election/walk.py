"""The one walk-forward: each cycle is forecast from its own past, on each day of the backtest."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date

import pandas as pd

from ballotbook.calendar import backtest_dates
from ballotbook.store import Tables

AUTUMN = ["1 October", "eve"]


def backtest_days(cycle: int) -> dict[str, date]:
    return dict(zip(AUTUMN, backtest_dates(cycle), strict=True))


def campaign_days(cycle: int) -> dict[str, date]:
    """The rule's seven, by about how long is left."""
    early = {
        "22 months": date(cycle - 1, 1, 1),
        "16 months": date(cycle - 1, 7, 1),
        "12 months": date(cycle - 1, 11, 1),
        "6 months": date(cycle, 5, 1),
        "3 months": date(cycle, 8, 1),
    }
    return early | backtest_days(cycle)


def walk_forward(
    cycles: Iterable[int],
    forecaster: Callable[[int], Callable[[date], Tables]],
    days: Callable[[int], dict[str, date]] = backtest_days,
) -> Tables:
    """`forecaster(cycle)` fits once, and returns what forecasts and judges any day of that cycle.

    Its tables are stacked by name, with `cycle`, `horizon` and `as_of` added.
    """
    parts = defaultdict(list)
    for cycle in cycles:
        judge = forecaster(cycle)
        for horizon, day in days(cycle).items():
            for name, table in judge(day).items():
                parts[name].append(table.assign(cycle=cycle, horizon=horizon, as_of=str(day)))
    return {name: pd.concat(tables, ignore_index=True) for name, tables in parts.items()}


def widened(table: pd.DataFrame) -> pd.DataFrame:
    """One of `compact`'s tables, back in double precision."""
    return table.astype(dict.fromkeys(table.select_dtypes("float32"), float))


def compact(tables: Tables) -> Tables:
    """To five decimals in single precision, which halves what is stored."""
    return {
        name: table.round(dict.fromkeys(floats := table.select_dtypes("floating"), 5)).astype(
            dict.fromkeys(floats, "float32")
        )
        for name, table in tables.items()
    }
