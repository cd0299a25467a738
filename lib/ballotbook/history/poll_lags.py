"""How long polls take to become public, measured where the files record it."""

import pandas as pd

from ballotbook.history.poll_layout import election_dates, lag_groups

# A day on which this many polls, each this old, were entered is a back-fill of the database.
BULK_POLLS, BULK_AGE_DAYS = 10, 21


def measured_lags(questions: pd.DataFrame) -> pd.DataFrame:
    """Days from the end of fieldwork to listing, by the groups of `LAG_DAYS`.

    Back-fills, and entries made after the election, say nothing of when a poll came out.
    """
    polls = questions[(questions["dropped"] == "") & ~questions["known_imputed"]]
    days = (polls["known_on"] - polls["end_date"]).dt.days
    bulk = (days > BULK_AGE_DAYS).groupby(polls["known_on"]).transform("sum") >= BULK_POLLS
    timely = ~bulk & (polls["known_on"] <= election_dates(polls["cycle"]))
    table = lag_groups(polls).assign(days=days.where(timely), untimely=~timely)
    lags = table.groupby(["partisan", "last_week"]).agg(
        polls=("days", "count"),
        median_days=("days", "median"),
        hi80_days=("days", lambda days: days.quantile(0.9)),
        back_filled=("untimely", "sum"),
    )
    return lags.reset_index()
