"""The two tables of the road: the answers that every reader gives, and the polls that come out."""

from dataclasses import dataclass
from datetime import date

import pandas as pd

DAY = "datetime64[ns]"
# A row for each candidate in each question. A reader gives what it has, and the rest is blank.
ANSWERS: dict[str, type | str] = {
    "row": int,  # in its file
    "question": str,
    "poll": str,  # the publisher's id
    "race_id": str,  # if the file names the race; otherwise the next five find it
    "year": float,
    "election_date": DAY,
    "office": str,
    "state": str,
    "district": float,
    "pollster": str,
    "start_date": DAY,
    "field_date": DAY,  # the middle day
    "end_date": DAY,
    "listed_date": DAY,
    "sample_size": float,
    "population": str,
    "sponsor": str,  # a party
    "tracking": bool,
    "round": float,  # of a ranked choice
    "candidate": str,
    "party": str,
    "pct": float,
    "cause": str,  # why the reader left the row out
    "detail": str,
}
POLLS = [
    "race_id", "cycle", "election_date", "office", "state", "pollster", "listed_as", "field_date",
    "end_date", "known_on", "known_imputed", "sample_size", "population", "partisan", "trial_heat",
    "dem_pct", "rep_pct", "third_pct", "source",
]  # fmt: skip
POPULATION_RANK = {"lv": 0, "": 1, "rv": 2, "a": 3}


@dataclass(frozen=True)
class PollList:
    """One file's answers. Where two lists hold a poll, that of the lower `rank` gives it."""

    name: str
    answers: pd.DataFrame
    rank: int
    compiled: date = date.max  # a day by which all its polls were public
    complete_days: int = 0  # so near the election, it has every poll of the races in it


def as_answers(rows: pd.DataFrame) -> pd.DataFrame:
    """From a table indexed by the rows of its file. With no `question`, each row is one."""
    table = rows.rename_axis("row").reset_index().reindex(columns=list(ANSWERS))
    texts = [name for name, kind in ANSWERS.items() if kind is str]
    table = table.assign(tracking=table["tracking"].eq(True)).astype(ANSWERS)
    table = table.fillna({"question": table["row"].astype(str)}).fillna(dict.fromkeys(texts, ""))
    return table.assign(
        population=table["population"].where(table["population"].isin(POPULATION_RANK), ""),
        sample_size=table["sample_size"].where(table["sample_size"] > 0),
    )


def by_party(questions: pd.DataFrame, dem: pd.Series, rep: pd.Series) -> pd.DataFrame:
    """The answers of a file that has a row for each question, and names nobody."""
    sides = [questions.assign(party="D", pct=dem), questions.assign(party="R", pct=rep)]
    return as_answers(pd.concat(sides))
