"""Who was the incumbent in each past race, settled between three imperfect witnesses."""

from datetime import date

import numpy as np
import pandas as pd

from ballotbook.reads import data_file
from ballotbook.sources.incumbent_lists import read_cage_incumbents, read_tan_incumbents
from ballotbook.sources.race_returns import PLACE, SEAT


def caucuses(day: date | None = None) -> pd.Series:
    """By race id, the party that a winner counts for, where that is not the one on the ballot.

    As elected, unless a `day` is given, by which some had changed party.
    """
    path = data_file("corrections/caucuses.csv")
    rows = pd.read_csv(path, index_col="race_id", parse_dates=["changed_on"])
    return rows.loc[rows["changed_on"].isna() | (rows["changed_on"] <= pd.Timestamp(day)), "caucus"]


def witnesses(races: pd.DataFrame) -> pd.DataFrame:
    """By race id: the seat's last winner, and the two lists. +1 is the Democratic side."""
    is_senate = races["office"] == "senate"
    places = races.assign(special=races["special"] & is_senate)[[*PLACE, "special"]]
    cage = places.merge(read_cage_incumbents(), how="left", validate="many_to_one")
    tan = races[SEAT].merge(read_tan_incumbents(), how="left", validate="many_to_one")
    table = {
        "last_winner": (races["dem_sitting"].astype(int) - races["rep_sitting"]).to_numpy(),
        "anyone_sitting": (races["dem_sitting"] | races["rep_sitting"]).to_numpy(),
        "cage": cage["sign"].clip(-1, 1).to_numpy(),
        "cage_appointed": cage["appointed"].eq(True).to_numpy(),
        "tan": tan["sign"].to_numpy(),
    }
    return pd.DataFrame(table, index=races["race_id"])


def incumbency(races: pd.DataFrame) -> pd.DataFrame:
    """The last winner decides. The lists add appointees, and winners of unrecorded specials."""
    told = witnesses(races)
    office, cycle = (races[column].to_numpy() for column in ("office", "cycle"))
    # Tan's list is wrong about several open seats of 2022, a year whose specials we hold in full.
    tan = told["tan"].where((cycle != 2022) & ((office == "house") | (cycle < 2006)))
    agreed = told["cage"].where((told["cage"] == tan) | tan.isna(), 0)
    listed = agreed.where(told["cage"].notna(), tan).fillna(0)
    sign = told["last_winner"].where(told["anyone_sitting"], listed).astype(int)
    unelected = np.where(told["cage"].notna(), told["cage_appointed"], ~told["anyone_sitting"])
    table = pd.DataFrame(
        {
            "incumbency": sign,
            "appointed": (sign != 0) & (office != "house") & unelected & ~told["anyone_sitting"],
        }
    )
    fixes = pd.read_csv(data_file("corrections/incumbents.csv"), index_col="race_id")
    table.loc[fixes.index] = fixes[table.columns]
    return table
