"""The races that a cycle's folder describes, in the layout of past races."""

import numpy as np
import pandas as pd

from ballotbook.calendar import cycle_setting
from ballotbook.errors import BallotBookError
from ballotbook.history.cycle_folder import folder_electors, own_places, party_codes, read_file
from ballotbook.history.days import election_dates
from ballotbook.history.people import surname
from ballotbook.reads import states
from ballotbook.store import remembered

# Vermont's legislature chooses if nobody has a majority, and has chosen the leader since 1853.
# So it keeps its name, and the leader wins.
RULES = {
    "plurality": "plurality",
    "majority_legislature": "legislature",
    "top_two": "plurality",
    "majority_runoff": "runoff",
    "top4_rcv": "ranked_choice",
    "rcv": "ranked_choice",
    "all_party_first_round": "first_round",
}
CONTESTS = {"dem_v_rep": True, "one_party": False, "party_v_other": False}
BALLOT_FILES = ("cycle.toml", "races.csv", "house_districts.csv", "electors.csv")


def folder_races(cycle: int) -> pd.DataFrame:
    table = whole_ballot(cycle)
    return table[table["office"].isin(cycle_setting(cycle, "offices"))].reset_index(drop=True)


def whole_ballot(cycle: int) -> pd.DataFrame:
    """Read again only once one of its files has been edited."""
    hashes = states(f"{cycle}/{name}" for name in BALLOT_FILES)
    return _read_ballot(cycle, *hashes.values()).copy()


@remembered
def _read_ballot(cycle: int, *_hashes: str) -> pd.DataFrame:
    table = pd.concat([_statewide(cycle), _house(cycle), *_presidency(cycle)], ignore_index=True)
    nominee = table["dem_candidate"].where(table["incumbency"] == 1, table["rep_candidate"])
    table["holder_undecided"] = (table["incumbency"] != 0) & (nominee == "") & table["contested"]
    unknown = table[~table["rule"].isin(RULES)]
    if len(unknown):
        race = unknown.iloc[0]
        raise BallotBookError(
            f"data/{cycle}/ gives {race['race_id']} the voting rule {race['rule']!r}. "
            f"The rules are {', '.join(RULES)}."
        )
    day = election_dates(table["race_id"].str[:4].astype(int))
    return table.assign(cycle=cycle, election_date=day, rule=table["rule"].map(RULES))


def _statewide(cycle: int) -> pd.DataFrame:
    table = read_file(cycle, "races.csv", "race_id state dem_candidate rep_candidate rule")
    democrat, independent = table.text("dem_candidate"), table.text("ind_candidate")
    stands_in, running = independent != "", table.flag("incumbent_running")
    # Left blank, it holds until the incumbent's party has another nominee.
    theirs = table.text("rep_candidate").where(
        party_codes(table, "incumbent_party") == "R", democrat
    )
    holder = table.text("incumbent").map(surname)
    may_run = (holder != "") & ((theirs == "") | (theirs.map(surname) == holder))
    running |= (table.text("incumbent_running") == "") & may_run
    table.refuse(table.text("contest") != "", "contest", "is for House districts only")
    sign = party_codes(table, "incumbent_party").map({"D": 1, "R": -1})
    table.refuse(
        running & sign.isna(), "incumbent_party", "is not the side, D or R, that they take"
    )
    return own_places(table, cycle).assign(
        special=table.flag("special"),
        rep_candidate=table.text("rep_candidate"),
        contested=True,
        certain_party="",
        dem_side=np.where(stands_in, "I", "D"),
        rep_side="R",
        dem_candidate=independent.where(stands_in, democrat),
        third_candidate=democrat.where(stands_in, ""),
        incumbent=table.text("incumbent").where(running, ""),
        incumbency=sign.where(running, 0).astype(int),
        appointed=running & (table.text("incumbent_status").str.lower() != "elected"),
        rule=table.text("rule").str.lower(),
    )


def _house(cycle: int) -> pd.DataFrame:
    """A named independent leads a side in Alaska, or by sitting for the seat. Others are minor."""
    table = read_file(
        cycle, "house_districts.csv", "race_id state dem_candidates rep_candidates contest"
    )
    dems, reps, other = map(table.text, ("dem_candidates", "rep_candidates", "other_candidate"))
    two_party = table.choices("contest", CONTESTS, " or ".join(CONTESTS)).astype(bool)
    party = party_codes(table, "incumbent_party")
    stands_for_dem, stands_for_rep = (other != "") & two_party, party == "I"
    contested = two_party | stands_for_rep
    unclear = ~contested & ((dems == "") == (reps == ""))
    table.refuse(unclear, "contest", "needs the candidates of one party named, and of one only")
    places = own_places(table, cycle)
    return places.assign(
        incumbent=table.text("incumbent"),
        special=False,
        contested=contested,
        certain_party=np.where(contested, "", np.where(dems != "", "D", "R")),
        dem_side=np.where(stands_for_dem, "I", "D"),
        rep_side=np.where(stands_for_rep, "I", "R"),
        dem_candidate=other.where(stands_for_dem, dems),
        rep_candidate=other.where(stands_for_rep, reps),
        third_candidate="",
        incumbency=party.map({"D": 1, "R": -1, "I": -1, "": 0}),
        appointed=False,
        rule=places["state"].map(cycle_setting(cycle, "house_rules", {})).fillna("plurality"),
    )


def _presidency(cycle: int) -> list[pd.DataFrame]:
    if "president" not in cycle_setting(cycle, "offices"):
        return []
    nominees = cycle_setting(cycle, "nominees", {})
    names = {name: nominees.get(name, "") for name in ("dem_candidate", "rep_candidate")}
    places = folder_electors(cycle).drop(columns="electors")
    return [
        places.assign(
            **names, special=False, contested=True, certain_party="", dem_side="D", rep_side="R",
            third_candidate="", incumbent="", incumbency=0, appointed=False, rule="plurality",
        )
    ]  # fmt: skip
