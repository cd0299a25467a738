"""The polls and ratings in a cycle's folder, in the layouts of past ones."""

import pandas as pd

from ballotbook.history.folder.files import read_file
from ballotbook.history.folder.races import whole_ballot
from ballotbook.intake import typed as poll_table
from ballotbook.intake.layout import in_layout, likely_release
from ballotbook.settings import cycle_setting
from ballotbook.uploads.values import dates

POLL_FILES = {
    "race_polls": "race_id end_date dem_pct rep_pct",
    "house_polls": "race_id end_date dem_pct rep_pct",
    "generic_ballot_polls": "end_date dem_pct rep_pct",
}


def folder_polls(cycle: int) -> pd.DataFrame:
    """The polls of every office and of the generic ballot, in the one layout."""
    races = poll_table.pollable(whole_ballot(cycle), cycle)
    rows = pd.concat([_polls(cycle, name, races) for name in POLL_FILES], ignore_index=True)
    # Of two likely-voter screens on one sample, the wider is kept.
    widest = rows.sort_values("sample_size", ascending=False)
    again = widest.duplicated(["race_id", "pollster", "paid_by", "start_date", "end_date"])
    rows = rows[~again.sort_index() & rows["contested"]]
    compiled = pd.Timestamp(cycle_setting(cycle, "compiled"))
    known_on = rows["listed_date"].fillna(likely_release(rows).clip(upper=compiled))
    known_on = known_on.mask(known_on < rows["end_date"], rows["end_date"])
    return in_layout(rows.assign(known_on=known_on, known_imputed=rows["listed_date"].isna()))


def _polls(cycle: int, name: str, races: pd.DataFrame) -> pd.DataFrame:
    table = read_file(cycle, f"{name}.csv", POLL_FILES[name], poll_table.ALIASES)
    table.leave_out(table.text("matchup").str.upper().isin(["D_V_D", "R_V_R"]), "one party")
    rows = poll_table.typed_polls(table, races)
    days = {column: table.text(column) for column in ("listed_date", "end_date")}
    listed = dates(table, days, cycle + 1)["listed_date"] if table.has("listed_date") else pd.NaT
    rows = rows.assign(source=name, paid_by=table.text("sponsor"), listed_date=listed)
    return rows.loc[table.sound().cells.index].astype({"listed_date": "datetime64[ns]"})
