"""How the files of a cycle's folder in data/ are read, and its small tables."""

import pandas as pd

from ballotbook.reads import data_file
from ballotbook.uploads.places import STATES, spelt_id, state_codes
from ballotbook.uploads.reading import read_table
from ballotbook.uploads.table import UserTable
from ballotbook.uploads.values import counts, dates, decimals, fieldwork, parties

# A year of two digits is of this century.
LATEST_YEAR = 2099


def read_file(
    cycle: int, name: str, columns: str, aliases: dict[str, str] | None = None
) -> UserTable:
    """However long the table, a wrong row in the project's own data stops the run."""
    table = read_table(data_file(f"{cycle}/{name}"), [columns], aliases, may_be_empty=True)
    table.insist()
    return table


def own_ids(table: UserTable, cycle: int) -> pd.Series:
    """In a file that lists the races, and so has no list to be checked against."""
    ids = table.text("race_id").map(spelt_id).astype(str)
    state = "|".join(STATES)
    statewide = rf"({cycle}|{cycle - 1})-(senate|governor)-({state})(-special)?"
    form = rf"{statewide}|{cycle}-house-({state})-\d\d|{cycle}-president-({state})(-\d\d)?"
    cause = f"is not an id like {cycle}-senate-TX or {cycle}-house-AK-01"
    table.refuse(~ids.str.fullmatch(form), "race_id", cause)
    return ids


def party_codes(table: UserTable, column: str) -> pd.Series:
    party = parties(table.text(column))
    table.refuse(party.isna() & (table.text(column) != ""), column, "is not D, R, I or blank")
    return party.fillna("")


def own_places(table: UserTable, cycle: int) -> pd.DataFrame:
    """All that an id says, which the columns that repeat it must agree with."""
    places = places_of(own_ids(table, cycle))
    table.refuse(places["race_id"].duplicated(), "race_id", "is given twice")
    table.refuse(own_states(table) != places["state"], "state", "is not race_id's")
    office = table.text("office").str.lower()
    table.refuse((office != "") & (office != places["office"]), "office", "is not race_id's")
    return places


def places_of(ids: pd.Series) -> pd.DataFrame:
    parts = ids.astype(str).str.extract(r"-(\w+)-(\w+)-?(\d*)")
    district = parts[2].replace("", "0").astype(int)
    return pd.DataFrame(
        {"race_id": ids, "office": parts[0], "state": parts[1], "district": district}
    )


def folder_electors(cycle: int) -> pd.DataFrame:
    """`race_id`, `state`, `district` and `electors` of each place that chooses the president."""
    table = read_file(cycle, "electors.csv", "race_id state electors")
    electors = counts(table, "electors")
    table.refuse(~(electors > 0), "electors", "is not a number of electors")
    return own_places(table, cycle).assign(electors=electors.astype(int))


def presidential_shares(table: UserTable, column: str) -> pd.Series:
    shares = decimals(table, column)
    table.refuse((shares <= 0) | (shares >= 1), column, "is not a share between 0 and 1")
    return shares


def own_days(table: UserTable, column: str) -> pd.Series:
    """Blank where the file is."""
    if (table.text(column) == "").all():
        return pd.Series(pd.NaT, table.cells.index, "datetime64[ns]")
    return dates(table, {column: table.text(column)}, LATEST_YEAR)[column]


def folder_special_elections(cycle: int) -> pd.DataFrame:
    columns = "cycle median_swing baseline_pres_margin"
    table = read_file(cycle, "special_elections.csv", columns)
    return _figures(table, columns).astype({"cycle": int})


def folder_approval(cycle: int) -> pd.DataFrame:
    table = read_file(cycle, "approval.csv", "end_date approve disapprove")
    days = fieldwork(table, cycle + 1)["end_date"]
    return _figures(table, "approve disapprove").assign(end_date=days, published=pd.NaT)


def _figures(table: UserTable, columns: str) -> pd.DataFrame:
    for column in columns.split():
        table.refuse(table.text(column) == "", column, "is blank")
    return pd.DataFrame({column: decimals(table, column) for column in columns.split()})


def own_states(table: UserTable, column: str = "state") -> pd.Series:
    codes = state_codes(table.text(column))
    table.refuse(codes.isna(), column, "is not a state")
    return codes
