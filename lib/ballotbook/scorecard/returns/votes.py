"""The votes in a row: its total, or a column for each way of voting."""

import re
from dataclasses import replace

import pandas as pd

from ballotbook.errors import BallotBookError
from ballotbook.uploads.table import UserTable, matches
from ballotbook.uploads.values import counts

VOTES = ("votes", "candidatevotes", "total_votes")
LAYOUTS = [
    f"office candidate {column}" for column in (*VOTES, "election_day", "election_day_votes")
]
MODES = "election_day|early|advance|absentee|mail|provisional|in_person|one_stop|_votes$"
# Beside the modes, these may hold numbers that are not a candidate's votes.
NOT_MODES = "year|date|fips|county|town|ward|precinct|district|registered|ballots|writein|special"
# States hide a count with `*` where it is so small that it could show how one person voted.
VOTES_BEHIND_A_MASK = 5


def read_votes(table: UserTable, county: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Each row's total or, where it has none, the sum of its modes; and about how many more may be
    behind a mask, or in a mode that is blank."""
    totals = list(filter(table.has, VOTES))[:1]
    numbers, hidden = _numbers(table, totals)
    votes = numbers.sum(axis="columns", min_count=1).astype(float)
    no_total = replace(table, cells=table.cells[table.text(*totals) == ""])
    modes = [name for name in table.cells if re.search(MODES, name) and not _is_other(name)]
    if not totals:
        _check_modes(table, modes)
    if modes and len(no_total.cells):
        numbers, behind_masks = _numbers(no_total, modes)
        summed = numbers.sum(axis="columns", min_count=1)
        # A blank mode is taken to have its usual part of the votes in that county.
        usual = numbers.groupby(county[numbers.index]).transform("sum")
        lacking, given = (
            usual.where(cells).sum(axis="columns") for cells in (numbers.isna(), numbers.notna())
        )
        in_blanks = (summed * lacking / given).fillna(0)
        hidden[numbers.index] = behind_masks.where(behind_masks > 0, in_blanks)
        votes = votes.fillna(summed)
    return votes, hidden


def _is_other(column: str) -> bool:
    return bool(re.search(f"total|{NOT_MODES}", column))


def _check_modes(table: UserTable, modes: list[str]) -> None:
    for column in table.cells:
        if not column or column in modes or re.search(NOT_MODES, column):
            continue
        if matches(table.text(column), r"^[1-9][\d,. ]*$").any():
            raise BallotBookError(
                f"{table.path} has no votes column, and it is not clear whether {column} is to be "
                f"added to {', '.join(modes)}. Add a votes column, with each row's total."
            )


def _numbers(table: UserTable, columns: list[str]) -> tuple[pd.DataFrame, pd.Series]:
    """With the votes that each row may have behind masks."""
    numbers, hidden = pd.DataFrame(index=table.cells.index), pd.Series(0.0, table.cells.index)
    for column in columns:
        text = table.text(column)
        is_masked = matches(text, r"^\*+$")
        hidden = hidden.mask(is_masked, hidden + VOTES_BEHIND_A_MASK)
        # An unopposed winner with no count is given -1 votes, or none.
        numbers[column] = counts(table, column, text.mask(is_masked | (text == "-1"), ""))
    return numbers, hidden
