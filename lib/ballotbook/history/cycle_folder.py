"""How the files of a cycle's folder in data/ are read, and its small tables."""

import pandas as pd

from ballotbook.reads import data_file, data_files
from ballotbook.uploads.places import spelt_id, state_codes
from ballotbook.uploads.reading import read_table
from ballotbook.uploads.table import UserTable
from ballotbook.uploads.values import counts, decimals, fieldwork, parties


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
    form = rf"{cycle}-(house-..-\d|senate-|governor-|president-)|{cycle - 1}-governor-"
    known = ids.str.match(form)
    table.refuse(~known, "race_id", f"is not an id like {cycle}-senate-TX or {cycle}-house-AK-01")
    table.refuse(ids.duplicated(), "race_id", "is given twice")
    return ids


def party_codes(table: UserTable, column: str) -> pd.Series:
    party = parties(table.text(column))
    table.refuse(party.isna() & (table.text(column) != ""), column, "is not D, R, I or blank")
    return party.fillna("")


def own_places(table: UserTable, cycle: int) -> pd.DataFrame:
    """All that an id says, which the columns that repeat it must agree with."""
    ids = own_ids(table, cycle)
    parts = ids.str.extract(r"-(\w+)-(\w+)-?(\d*)")
    table.refuse(_states(table) != parts[1], "state", "is not race_id's")
    office = table.text("office").str.lower()
    table.refuse((office != "") & (office != parts[0]), "office", "is not race_id's")
    district = parts[2].replace("", "0").astype(int)
    return pd.DataFrame(
        {"race_id": ids, "office": parts[0], "state": parts[1], "district": district}
    )


def folder_leans(cycle: int) -> pd.DataFrame:
    """Districts' presidential shares, from every column named like `pres24_dem_2p`."""
    redrawn = [name.split("/")[1] for name in data_files(f"{cycle}/redrawn_pres*.csv")]
    parts = []
    for name in ["house_districts.csv", *redrawn]:
        table = read_file(cycle, name, "race_id")
        shares = pd.DataFrame(index=table.cells.index)
        for column in table.cells.filter(regex=r"^pres\d\d_dem_2p$"):
            shares[column] = decimals(table, column)
            wrong = (shares[column] <= 0) | (shares[column] >= 1)
            table.refuse(wrong, column, "is not a share between 0 and 1")
        parts.append(shares.set_axis(own_ids(table, cycle)).stack())
    rows = pd.concat(parts).dropna()
    table = rows.rename_axis(["race_id", "column"]).reset_index(name="dem_share")
    table["election"] = 2000 + table.pop("column").astype(str).str[4:6].astype(int)
    return table.assign(cycle=cycle)


def folder_seats_not_up(cycle: int) -> pd.DataFrame:
    table = read_file(cycle, "seats_not_up.csv", "office state caucus")
    offices = {office: office for office in ("senate", "governor")}
    caucuses = {code.lower(): code for code in "DRO"}
    return pd.DataFrame(
        {
            "office": table.choices("office", offices, "senate or governor"),
            "state": _states(table),
            "party": party_codes(table, "party"),
            "caucus": table.choices("caucus", caucuses, "D, R or O"),
            "cycle": cycle,
        }
    ).reset_index(drop=True)


def folder_electors(cycle: int) -> pd.DataFrame:
    """`race_id`, `state`, `district` and `electors` of each place that chooses the president."""
    table = read_file(cycle, "electors.csv", "race_id state electors")
    return own_places(table, cycle).assign(electors=counts(table, "electors").astype(int))


def folder_special_elections(cycle: int) -> pd.DataFrame:
    columns = "cycle median_swing baseline_pres_margin"
    table = read_file(cycle, "special_elections.csv", columns)
    return _figures(table, columns).astype({"cycle": int})


def folder_approval(cycle: int) -> pd.DataFrame:
    table = read_file(cycle, "approval.csv", "end_date approve disapprove")
    days = fieldwork(table, cycle + 1)["end_date"]
    return _figures(table, "approve disapprove").assign(end_date=days)


def _figures(table: UserTable, columns: str) -> pd.DataFrame:
    for column in columns.split():
        table.refuse(table.text(column) == "", column, "is blank")
    return pd.DataFrame({column: decimals(table, column) for column in columns.split()})


def _states(table: UserTable) -> pd.Series:
    codes = state_codes(table.text("state"))
    table.refuse(codes.isna(), "state", "is not a state")
    return codes
