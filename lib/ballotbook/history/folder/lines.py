"""The district lines of a cycle's folder on a day, and how each district voted for president."""

from datetime import date

import pandas as pd

from ballotbook.errors import BallotBookError
from ballotbook.history.folder.files import own_ids, presidential_shares, read_file
from ballotbook.history.folder.news import NEW_LINES, news_by
from ballotbook.reads import data_files
from ballotbook.settings import cycle_setting
from ballotbook.store import remembered

STATE = slice(11, 13)  # of a district's id


def redrawn_states(cycle: int, day: date | None = None) -> set[str]:
    """Those whose districts are not the last cycle's."""
    return {*cycle_setting(cycle, "redrawn", []), *_dated(cycle, day)["race_id"].str[STATE]}


def folder_leans(cycle: int, day: date | None, before: pd.DataFrame) -> pd.DataFrame:
    """`race_id`, `election` and `dem_share`. Where its lines stand, a district keeps its rows of
    `before`, which are the last cycle's."""
    dated, listed, redrawn = _dated(cycle, day), _listed(cycle), redrawn_states(cycle, day)
    listed = listed[~listed["race_id"].str[STATE].isin(dated["race_id"].str[STATE])]
    own = pd.concat([dated, listed]).astype({"value": float})
    own = own.assign(election=2000 + own["field"].str[4:6].astype(int), dem_share=own["value"])
    before = before[~before["race_id"].str[STATE].isin(redrawn) & (cycle - before["election"] <= 8)]
    kept = before.assign(race_id=str(cycle) + before["race_id"].str[4:])
    table = pd.concat([own, kept])[["race_id", "election", "dem_share"]]
    last = (cycle - 1) // 4 * 4
    for race in sorted({*_districts(cycle)} - {*table.loc[table["election"] == last, "race_id"]}):
        raise BallotBookError(
            f"data/{cycle}/ gives no presidential share for {race} on its lines: add its "
            f"{_last_share(cycle)}."
        )
    return table.drop_duplicates(["race_id", "election"]).assign(cycle=cycle)


def _last_share(cycle: int) -> str:
    return f"pres{(cycle - 1) // 4 * 4 % 100}_dem_2p"


def _dated(cycle: int, day: date | None) -> pd.DataFrame:
    """A map is a day's shares for every district of a state. It replaces all earlier ones."""
    news = news_by(cycle, day)
    rows = news[news["field"].str.fullmatch(NEW_LINES)]
    state, seats = rows["race_id"].str[STATE], _districts(cycle).str[STATE].value_counts()
    latest = rows["race_id"].where(rows["field"] == _last_share(cycle))
    given = latest.groupby([state, rows["known_on"]]).transform("nunique")
    since = rows["known_on"].where(given == state.map(seats)).groupby(state).transform("max")
    for row, race in rows.loc[since.isna(), "race_id"].items():
        raise BallotBookError(
            f"data/{cycle}/news.csv, row {row}: a new map of {race[STATE]} needs a "
            f"{_last_share(cycle)} for each of its districts on one day, "
            "those that have not changed too."
        )
    return rows[rows["known_on"] >= since].drop_duplicates(["race_id", "field"], keep="last")


@remembered
def _districts(cycle: int) -> pd.Series:
    return own_ids(read_file(cycle, "house_districts.csv", "race_id"), cycle)


@remembered
def _listed(cycle: int) -> pd.DataFrame:
    """From every column named like `pres24_dem_2p`."""
    redrawn = [name.split("/")[1] for name in data_files(f"{cycle}/redrawn_pres*.csv")]
    parts = [pd.DataFrame(columns=["race_id", "field"], dtype=str).assign(value=0.0)]
    for name in ["house_districts.csv", *redrawn]:
        table = read_file(cycle, name, "race_id")
        ids = own_ids(table, cycle)
        table.refuse(~ids.isin(_districts(cycle)), "race_id", "is not in house_districts.csv")
        table.refuse(ids.duplicated(), "race_id", "is given twice")
        for column in table.cells.filter(regex=f"^{NEW_LINES}$"):
            shares = presidential_shares(table, column)
            parts.append(pd.DataFrame({"race_id": ids, "field": column, "value": shares}))
    return pd.concat(parts).dropna()
