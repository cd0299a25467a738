"""A user's own polls, checked against the forecast and added to its cycle."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from ballotbook.calendar import cycle_of
from ballotbook.errors import BallotBookError
from ballotbook.history.names import name_words
from ballotbook.intake import published as published_polls
from ballotbook.intake import typed as poll_table
from ballotbook.intake.layout import POPULATION_RANK, in_layout
from ballotbook.intake.pollsters import reconcile
from ballotbook.polls.average import OLDEST_DAYS
from ballotbook.races.cycle import Cycle
from ballotbook.races.result import Forecast
from ballotbook.uploads.reading import read_table
from ballotbook.uploads.table import LEFT_OUT, UserTable

MAX_ROWS = 200_000
# In two-party share. Nearer outliers are the model's to discount.
LIKELY_SLIP = 0.25
# Lists differ by up to this many days on when a poll ended.
DATING_DAYS = 2
# Two questions of one poll, put to the same people, are no further apart in share than this.
SAME_PEOPLE = 0.03
SUBGROUP = dict.fromkeys(["group", "sub_group", "demographic", "crosstab", "segment"], "subgroup")
COMMON_WORDS = {
    "the", "and", "of", "for", "poll", "polls", "polling", "research", "group", "university",
    "college", "strategies", "associates", "insights", "analytics", "news", "public", "opinion",
}  # fmt: skip


def with_user_polls(
    cycle: Cycle, before: Forecast, paths: Sequence[Path], keep_outliers: bool = False
) -> tuple[Cycle, pd.DataFrame]:
    """The cycle with the files' new polls, and every row's fate. `before` is its own forecast."""
    expected = before.races.set_index("race_id")["dem_share"]
    expected[cycle.national_id] = before.national["house_vote"].mean()
    if "popular_vote" in before.national:
        expected[f"{cycle.year}-president-US"] = before.national["popular_vote"].mean()
    if keep_outliers:
        expected = pd.Series()
    races = cycle.races.reset_index()
    added, fates = read_user_polls(paths, races, cycle.polls, cycle.as_of, expected)
    return replace(cycle, polls=pd.concat([cycle.polls, added], ignore_index=True)), fates


def read_user_polls(
    paths: Sequence[Path], races: pd.DataFrame, held: pd.DataFrame, as_of: date, expected: pd.Series
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The polls that are not `held`, and the fates. Shares are checked against those `expected`."""
    races = poll_table.pollable(races, cycle_of(as_of))
    tables = [_read(path) for path in dict.fromkeys(paths)]
    rows = pd.concat(
        [_usable(table, races, as_of, expected) for table in tables], keys=range(len(tables))
    )
    names = reconcile(rows["pollster"])
    spellings = pd.concat([held["pollster"], names])
    spellings = spellings.groupby(spellings.str.casefold().to_numpy()).first()
    rows["pollster"] = names.str.casefold().map(spellings)
    repeats = _repeats(rows, held)
    for (file, row), (first_file, first_row) in repeats.items():
        elsewhere = f" of {tables[first_file].path}" if first_file != file else ""
        repeated = "it is the same poll as another row", f"row {first_row}{elsewhere}"
        cause, detail = repeated if first_row else ("the forecast already holds it", "")
        tables[file].remarks[row] = (LEFT_OUT, cause, detail)
    for table in tables:
        for row, first in published_polls.question_rows(table).items():
            if first in table.remarks:
                table.remarks.setdefault(row, table.remarks[first])
    added = rows[~rows.index.isin(list(repeats))].assign(source="user", known_imputed=False)
    return in_layout(added), pd.concat([table.fates() for table in tables], ignore_index=True)


def _read(path: Path) -> UserTable:
    table = read_table(
        path, poll_table.LAYOUTS, poll_table.ALIASES | SUBGROUP, published_polls.LAYOUTS
    )
    if len(table.cells) > MAX_ROWS:
        raise BallotBookError(f"{path} is over the limit of {MAX_ROWS:,} rows of polls.")
    return table


def _usable(
    table: UserTable, races: pd.DataFrame, as_of: date, expected: pd.Series
) -> pd.DataFrame:
    if any(table.has(*layout.split()) for layout in poll_table.LAYOUTS):
        rows = poll_table.typed_polls(table, races)
        rows["known_on"] = rows["end_date"]
        poll_table.leave_out_other_matchups(table, rows)
    else:
        rows = published_polls.published_polls(table, races)
    day = pd.Timestamp(as_of)
    oldest = day - pd.Timedelta(days=OLDEST_DAYS)
    table.leave_out(rows["end_date"] > day, f"it ended after the as-of date, {as_of}")
    table.leave_out(rows["known_on"] > day, f"it was listed after the as-of date, {as_of}")
    table.leave_out(
        rows["field_date"] < oldest, f"polls before {oldest.date()} are too old to count"
    )
    share = rows["dem_pct"] / (rows["dem_pct"] + rows["rep_pct"])
    forecast = rows["race_id"].map(expected).astype(float)
    slips = (share - forecast).abs() > LIKELY_SLIP
    table.leave_out(
        slips,
        f"it is a likely slip, over {100 * LIKELY_SLIP:.0f} points of share from the forecast; "
        "--keep-outliers would use it",
        pd.Series(
            {
                r: f"{rows.at[r, 'race_id']}: {share[r]:.0%} against {forecast[r]:.0%}"
                for r in rows.index[slips]
            }
        ),
    )
    rows = rows[rows.index.isin(table.sound().cells.index)]
    alike = ["race_id", "pollster", "start_date", "end_date", "population", "sample_size"]
    shares = share[rows.index].groupby([rows[column] for column in alike], dropna=False)
    at_odds = shares.transform("max") - shares.transform("min") > SAME_PEOPLE
    at_odds &= rows["pollster"] != ""
    table.leave_out(
        at_odds, "another row gives other figures for the same poll: keep the right one"
    )
    return rows[~at_odds]


def _repeats(rows: pd.DataFrame, held: pd.DataFrame) -> dict[tuple[int, int], tuple[int, int]]:
    """From each (file, row) that repeats a poll to the first of it, with row 0 for one held.
    Of two questions from one poll, that of likely voters is kept, and then the larger sample."""
    rows = rows.sort_values("sample_size", ascending=False, kind="stable")
    rows = rows.sort_values("population", key=lambda p: p.map(POPULATION_RANK), kind="stable")
    polls = pd.concat([held, rows[[*held.columns.intersection(rows.columns), "start_date"]]])
    polls["day"] = polls["end_date"].astype("datetime64[s]").astype(int) // 86_400
    kept: dict[tuple, list] = defaultdict(list)
    repeats = {}
    for place, poll in zip(
        [(0, 0)] * len(held) + list(rows.index), polls.itertuples(), strict=True
    ):
        # Only polls that share a firm or their figures are compared, so the work grows in step.
        marks = [_figures(poll), *filter(None, [poll.pollster])]
        days = range(poll.day - DATING_DAYS, poll.day + DATING_DAYS + 1)
        near = (one for m in marks for day in days for one in kept.get((poll.race_id, m, day), ()))
        if place[1] and (first := next((at for at, other in near if _same(poll, other)), None)):
            repeats[place] = first
            continue
        for mark in marks:
            kept[poll.race_id, mark, poll.day].append((place, poll))
    return repeats


def _figures(poll: Any) -> tuple[int, int]:
    return int(poll.dem_pct + 0.5), int(poll.rep_pct + 0.5)


def _same(poll: Any, other: Any) -> bool:
    """Whether two polls of a race that ended at about the same time are one."""
    same_day, same_figures = poll.day == other.day, _figures(poll) == _figures(other)
    same_size = poll.sample_size == other.sample_size
    # Two firms may well both ask 600 people, but hardly 613.
    telling_size = same_size and poll.sample_size % 50 != 0
    if poll.pollster and poll.pollster == other.pollster:
        same_dates = same_day and _same_start(poll, other)
        other_size = abs(poll.sample_size - other.sample_size) > 0
        return same_dates or telling_size or (same_figures and (same_day or not other_size))
    if not (poll.pollster and other.pollster):
        return same_figures and (same_day or same_size)
    shared = {*name_words(poll.pollster)} & {*name_words(other.pollster)} - COMMON_WORDS
    return same_figures and (telling_size or (same_day and same_size and bool(shared)))


def _same_start(poll: Any, other: Any) -> bool:
    """A poll that we hold has only its middle day, and one with no start has its end for that."""
    if pd.notna(poll.start_date) and pd.notna(other.start_date):
        return poll.start_date == other.start_date
    return (
        poll.field_date in (other.field_date, poll.end_date) or other.field_date == other.end_date
    )
