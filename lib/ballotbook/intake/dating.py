"""The one dating rule: a poll counts from the day on which it was public."""

import pandas as pd

from ballotbook.history.days import middle

# Median days from the end of fieldwork to listing, by (partisan, ended in the last week). A test
# derives them again from the files that record both days; see `measured_lags`.
LAG_DAYS = {(False, False): 3, (False, True): 1, (True, False): 5, (True, True): 1}
HALF_A_POLL = pd.Timedelta(days=2)
# A day on which this many polls, each this old, were entered is a back-fill of the database.
BULK_POLLS, BULK_AGE_DAYS = 10, 21


def with_dates(polls: pd.DataFrame) -> pd.DataFrame:
    """Fill in whichever of the middle, the end and the day of publication a list lacks.

    A recorded listing day is kept even where polls were entered in bulk, long after the event:
    it is the first day on which they are known to have been public.
    """
    end = polls["end_date"].fillna(polls["field_date"] + HALF_A_POLL)
    start = polls["start_date"].where(polls["start_date"] <= end)
    field = polls["field_date"].fillna(middle(start.fillna(end), end))
    table = polls.assign(start_date=start, field_date=field.mask(field > end, end), end_date=end)
    public = polls["listed_date"].fillna(likely_release(table).clip(upper=polls["compiled"]))
    known_on = public.mask(public < end, end)
    return table.assign(known_on=known_on, known_imputed=polls["listed_date"].isna())


def lag_groups(polls: pd.DataFrame) -> pd.DataFrame:
    """Campaigns sit on their polls, and nobody waits once the election is near."""
    days_left = (polls["election_date"] - polls["end_date"]).dt.days
    return pd.DataFrame({"partisan": polls["partisan"] != 0, "last_week": days_left <= 7})


def likely_release(polls: pd.DataFrame) -> pd.Series:
    """The end of fieldwork, plus the usual wait for a poll of that kind."""
    days = pd.Series(LAG_DAYS).reindex(pd.MultiIndex.from_frame(lag_groups(polls)))
    return polls["end_date"] + pd.to_timedelta(days.to_numpy(), unit="D")


def measured_lags(polls: pd.DataFrame) -> pd.DataFrame:
    """Days from the end of fieldwork to listing, by the groups of `LAG_DAYS`.

    Back-fills say nothing of when a poll came out.
    """
    polls = polls[~polls["known_imputed"]]
    days = (polls["known_on"] - polls["end_date"]).dt.days
    bulk = (days > BULK_AGE_DAYS).groupby(polls["known_on"]).transform("sum") >= BULK_POLLS
    table = lag_groups(polls).assign(days=days.mask(bulk), bulk=bulk)
    lags = table.groupby(["partisan", "last_week"]).agg(
        polls=("days", "count"),
        median_days=("days", "median"),
        hi80_days=("days", lambda days: days.quantile(0.9)),
        back_filled=("bulk", "sum"),
    )
    return lags.reset_index()
