"""The one layout of polls, and the dating of those whose files give no day of publication."""

import pandas as pd

from ballotbook.history.days import election_dates
from ballotbook.history.schema import (
    DATE,
    FLAG,
    POSITIVE,
    TEXT,
    WHOLE,
    Column,
    between,
    conformed,
    one_of,
    require,
)
from ballotbook.intake.pollsters import reconcile

# Median days from the end of fieldwork to listing, by (partisan, ended in the last week). A test
# derives them again from the files that record both days; see `measured_lags`.
LAG_DAYS = {(False, False): 3, (False, True): 1, (True, False): 7, (True, True): 1}
POPULATION_RANK = {"lv": 0, "": 1, "rv": 2, "a": 3}

_PERCENT = Column(float, lambda pct: pct.between(0, 100, inclusive="right"))
POLLS = {
    "race_id": Column(str, lambda ids: ids.str.match(r"\d{4}-[a-z]+-[A-Z]{2}(-\d\d|-special)?$")),
    "cycle": WHOLE,
    "office": one_of("senate", "governor", "house", "president", "generic"),
    "state": TEXT,
    "pollster": TEXT,
    "field_date": DATE,
    "end_date": DATE,
    "known_on": DATE,
    "known_imputed": FLAG,
    "sample_size": Column(float, POSITIVE.allows, nullable=True),
    "population": one_of(*POPULATION_RANK),
    "partisan": one_of(-1, 0, 1),
    "dem_pct": _PERCENT,
    "rep_pct": _PERCENT,
    "third_pct": between(0, 100, nullable=True),
    "source": TEXT,
}
# A day on which this many polls, each this old, were entered is a back-fill of the database.
BULK_POLLS, BULK_AGE_DAYS = 10, 21


def in_layout(polls: pd.DataFrame) -> pd.DataFrame:
    """The checked columns, in order, with the pollsters' names reconciled."""
    table = polls.reindex(columns=list(POLLS)).assign(pollster=reconcile(polls["pollster"]))
    return checked_polls(table).sort_values(["race_id", "end_date", "pollster"], ignore_index=True)


def checked_polls(polls: pd.DataFrame, **extra: Column) -> pd.DataFrame:
    in_order = polls["end_date"].between(polls["field_date"], polls["known_on"])
    require(in_order, "a poll ends after its middle day, and before it is known", polls)
    return conformed(polls, **POLLS, **extra)


def with_sponsor(rows: pd.DataFrame) -> pd.DataFrame:
    """Adds `partisan`: +1 if the `sponsor` is on the Democratic side, and -1 if on the other."""
    for_dem = (rows["sponsor"] == "D") | (rows["sponsor"] == rows["dem_side"])
    for_rep = (rows["sponsor"] == "R") | (rows["sponsor"] == rows["rep_side"])
    return rows.assign(partisan=for_dem.astype(int) - for_rep.astype(int))


def lag_groups(polls: pd.DataFrame) -> pd.DataFrame:
    """Campaigns sit on their polls, and nobody waits once the election is near."""
    days_left = (election_dates(polls["cycle"]) - polls["end_date"]).dt.days
    return pd.DataFrame({"partisan": polls["partisan"] != 0, "last_week": days_left <= 7})


def likely_release(polls: pd.DataFrame) -> pd.Series:
    """The end of fieldwork, plus the usual wait for a poll of that kind."""
    days = pd.Series(LAG_DAYS).reindex(pd.MultiIndex.from_frame(lag_groups(polls)))
    return polls["end_date"] + pd.to_timedelta(days.to_numpy(), unit="D")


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
