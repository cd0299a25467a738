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


def read_votes(table: UserTable) -> tuple[pd.Series, pd.Series]:
    """Each row's total or, where it has none, the sum of its modes; and whether any is masked."""
    totals = list(filter(table.has, VOTES))[:1]
    votes, is_masked = _sum(table, totals)
    blank = replace(table, cells=table.cells[table.text(*totals) == ""])
    modes = [name for name in blank.cells if re.search(MODES, name) and not _is_other(name)]
    if not totals:
        _check_modes(table, modes)
    if modes and len(blank.cells):
        by_mode, is_mode_masked = _sum(blank, modes)
        votes, is_masked[blank.cells.index] = votes.fillna(by_mode), is_mode_masked
    return votes, is_masked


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


def _sum(table: UserTable, columns: list[str]) -> tuple[pd.Series, pd.Series]:
    numbers, masks = pd.DataFrame(index=table.cells.index), pd.DataFrame(index=table.cells.index)
    for column in columns:
        text = table.text(column)
        masks[column] = matches(text, r"^\*+$")
        # An unopposed winner with no count is given -1 votes, or none.
        numbers[column] = counts(table, column, text.mask(masks[column] | (text == "-1"), ""))
    return numbers.sum(axis="columns", min_count=1).astype(float), masks.any(axis="columns")
