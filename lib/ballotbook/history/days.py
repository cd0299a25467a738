"""Columns of days, by which history's rows are dated."""

import pandas as pd

from ballotbook.calendar import election_day


def day_in(years: pd.Series, month_and_day: str) -> pd.Series:
    return pd.to_datetime(years.astype(str) + f"-{month_and_day}")


def cycle_starts(years: pd.Series) -> pd.Series:
    """1 January after the last even-year election."""
    return day_in(years + years % 2 - 1, "01-01")


def year_end(years: pd.Series) -> pd.Series:
    """Results are dated here, although a few counts and one runoff have ended later."""
    return day_in(years, "12-31")


def election_dates(cycles: pd.Series) -> pd.Series:
    return pd.to_datetime(cycles.map({cycle: election_day(cycle) for cycle in cycles.unique()}))


def middle(start: pd.Series, end: pd.Series) -> pd.Series:
    return (start + (end - start) / 2).dt.normalize()
