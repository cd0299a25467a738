"""Presidential polls and polling averages, in the layout that every office's polls share."""

import pandas as pd

from ballotbook.history.days import election_dates, middle
from ballotbook.history.president_results import race_ids
from ballotbook.history.schema import DATE, TEXT, Column, conformed, one_of
from ballotbook.intake.layout import checked_polls, likely_release
from ballotbook.intake.pollsters import reconcile
from ballotbook.intake.president_files import (
    GRADE_YEARS,
    read_averages,
    read_grades,
    read_single_polls,
)
from ballotbook.reads import data_file
from ballotbook.store import cached

USUAL_FIELDWORK = pd.Timedelta(days=4)
# FiveThirtyEight's 2020 file was compiled on election eve, so it holds nothing published later.
COMPILED_2020 = pd.Timestamp("2020-11-02")
BEST_POPULATION = {"lv": 0, "rv": 1, "": 2, "a": 3}
# An average has no sampling error of its own to speak of: what it gets wrong, the race gets wrong.
AVERAGE_SAMPLE = 5000.0
AVERAGE_EVERY_DAYS = 7


@cached
def single_polls() -> pd.DataFrame:
    """One row for each poll, from 2004. `listed_as` is the pollster's name in its own file."""
    questions = read_single_polls()
    questions = questions[questions["end_date"] < election_dates(questions["cycle"])]
    firms = pd.read_csv(data_file("corrections/president_pollsters.csv"), index_col="listed_as")
    imputed = likely_release(questions)
    imputed = imputed.mask(questions["cycle"] == 2020, imputed.clip(upper=COMPILED_2020))
    start = questions["start_date"].fillna(questions["end_date"] - USUAL_FIELDWORK)
    questions = questions.assign(
        field_date=middle(start, questions["end_date"]),
        known_on=questions["published"].fillna(imputed),
        known_imputed=questions["published"].isna(),
        listed_as=questions["pollster"],
        pollster=reconcile(questions["pollster"].replace(firms["pollster"].to_dict())),
    )
    return _layout(one_question_each(questions), listed_as=TEXT)


def one_question_each(questions: pd.DataFrame) -> pd.DataFrame:
    """Of a poll's questions, the first published; then likely voters; then the straightest fight.

    So a question that adds minor candidates never stands in for the head-to-head beside it.
    """
    ranked = questions.assign(
        rank=questions["population"].map(BEST_POPULATION),
        others=100 - questions["dem_pct"] - questions["rep_pct"],
    ).sort_values(["known_on", "rank", "others"], kind="stable")
    chosen = ranked.drop_duplicates(["cycle", "place", "listed_as", "field_date", "end_date"])
    return questions.loc[chosen.index]


@cached
def averages() -> pd.DataFrame:
    """Each dated polling average from 1972, laid out as a poll by nobody in particular."""
    table = read_averages()
    table = table[table["date"] < election_dates(table["cycle"])]
    return _layout(
        table.assign(
            pollster="", field_date=table["date"], end_date=table["date"], known_on=table["date"],
            known_imputed=True, sample_size=AVERAGE_SAMPLE, population="", partisan=0,
        )
    )  # fmt: skip


@cached
def presidential_polls() -> pd.DataFrame:
    """Single polls, and averages for the years that lack them.

    An average repeats itself from day to day, so only its last value in each week is kept.
    """
    singles, smoothed = single_polls().drop(columns="listed_as"), averages()

    def campaign(polls: pd.DataFrame) -> pd.Series:
        return polls["cycle"].astype(str) + (polls["state"] == "US").astype(str)

    smoothed = smoothed[~campaign(smoothed).isin(campaign(singles))]
    days_left = (election_dates(smoothed["cycle"]) - smoothed["field_date"]).dt.days
    smoothed = smoothed.groupby(["race_id", (days_left - 1) // AVERAGE_EVERY_DAYS]).tail(1)
    return pd.concat([smoothed, singles], ignore_index=True)


def grades() -> pd.DataFrame:
    """FiveThirtyEight's letter grades, each edition published by the end of May."""
    editions = (
        read_grades(year).assign(known_on=pd.Timestamp(year, 5, 31)) for year in GRADE_YEARS
    )
    table = pd.concat(editions, ignore_index=True)
    return conformed(table, pollster=TEXT, grade=one_of(*"ABCDF"), known_on=DATE)


def _layout(table: pd.DataFrame, **extra: Column) -> pd.DataFrame:
    table = table.assign(
        race_id=race_ids(table), office="president", state=table["place"].str[:2],
        third_pct=float("nan"),
    )  # fmt: skip
    table = table.sort_values(["race_id", "field_date", "pollster"], ignore_index=True)
    return checked_polls(table, **extra)
