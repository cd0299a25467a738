"""The 2026 ballot, from data/2026/, in the layout of past races."""

import numpy as np
import pandas as pd

from ballotbook.calendar import CYCLE, election_day
from ballotbook.history.names import surname
from ballotbook.history.people import identify
from ballotbook.paths import DATA

RULES = {"majority_runoff": "runoff", "top4_rcv": "ranked_choice", "rcv": "ranked_choice"}
HOUSE_RULES = {"AK": "ranked_choice", "ME": "ranked_choice", "GA": "runoff", "LA": "first_round"}


def races_2026(earlier_returns: pd.DataFrame) -> pd.DataFrame:
    table = pd.concat([_statewide(), _house()], ignore_index=True)
    table = table.assign(cycle=CYCLE, election_date=pd.Timestamp(election_day(CYCLE)))
    for side, sign in (("dem", 1), ("rep", -1)):
        names = table[f"{side}_candidate"].str.split("; ")
        sitting = table["incumbent"].map(surname).where(table["incumbency"] == sign)
        # Of several candidates, only a sitting member speaks for the side.
        name = [
            listed[0] if len(listed) == 1 else next((n for n in listed if surname(n) == held), "")
            for listed, held in zip(names, sitting, strict=True)
        ]
        people = table.assign(name=name, party=table[f"{side}_side"]).query("name != ''")
        table[f"{side}_id"] = identify(people, earlier_returns).reindex(table.index).fillna("")
    return table


def _read(name: str) -> pd.DataFrame:
    return pd.read_csv(DATA / "2026" / name, keep_default_na=False)


def _statewide() -> pd.DataFrame:
    rows = _read("races.csv")
    independent = rows["ind_candidate"] != ""
    running = rows["incumbent_running"]
    return rows[["race_id", "office", "state", "special", "rep_candidate"]].assign(
        district=0,
        contested=True,
        certain_party="",
        dem_side=np.where(independent, "I", "D"),
        rep_side="R",
        dem_candidate=rows["ind_candidate"].where(independent, rows["dem_candidate"]),
        third_candidate=rows["dem_candidate"].where(independent, ""),
        incumbent=rows["incumbent"].where(running, ""),
        incumbency=rows["incumbent_party"].map({"D": 1, "R": -1}) * running,
        appointed=running & (rows["incumbent_status"] != "elected"),
        rule=rows["rule"].map(RULES).fillna("plurality"),
    )


def _house() -> pd.DataFrame:
    """A named independent leads a side in Alaska, or by sitting for the seat. Others are minor."""
    rows = _read("house_districts.csv")
    stands_for_dem = (rows["other_candidate"] != "") & (rows["contest"] == "dem_v_rep")
    stands_for_rep = rows["incumbent_party"] == "I"
    contested = (rows["contest"] == "dem_v_rep") | stands_for_rep
    only_party = np.where(rows["dem_candidates"] != "", "D", "R")
    return rows[["race_id", "state", "incumbent"]].assign(
        office="house",
        special=False,
        district=rows["race_id"].str[-2:].astype(int),
        contested=contested,
        certain_party=np.where(contested, "", only_party),
        dem_side=np.where(stands_for_dem, "I", "D"),
        rep_side=np.where(stands_for_rep, "I", "R"),
        dem_candidate=rows["other_candidate"].where(stands_for_dem, rows["dem_candidates"]),
        rep_candidate=rows["other_candidate"].where(stands_for_rep, rows["rep_candidates"]),
        third_candidate="",
        incumbency=rows["incumbent_party"].map({"D": 1, "R": -1, "I": -1, "": 0}),
        appointed=False,
        rule=rows["state"].map(HOUSE_RULES).fillna("plurality"),
    )
