"""Past ballots as they looked before there were nominees, and how often holders ran again."""

import numpy as np
import pandas as pd

from ballotbook.calendar import LAST_SOURCED_CYCLE
from ballotbook.history.days import cycle_starts, day_in, year_end
from ballotbook.history.folder.lines import redrawn_states
from ballotbook.history.people import winners
from ballotbook.history.races import all_returns, first_term, races
from ballotbook.reads import data_file
from ballotbook.store import cached

# Before these years we lack the term limits, or the districts' leans.
FIRST_YEARS = {"senate": 1990, "governor": 2005, "house": 2006}
# Into a cycle: when its holders are looked up afresh, since special elections change some.
HOLDER_MONTHS = (0, 6, 16)
# States whose districts were not those of the election before. After a census, only a state with
# one seat both times keeps its map.
REDRAWN = {
    2006: "GA TX",
    2014: "TX",
    2016: "FL NC VA",
    2018: "PA",
    2020: "NC",
    2024: "AL GA LA NC NY",
}


@cached
def unnamed_races() -> pd.DataFrame:
    """Each race in the layout of `races`, as known on a few days before it had nominees.

    The holder is the seat's last winner. `holder_ran` is what happened, and is not for forecasts.
    No source dates a new map or a vacancy, so those races count from 1 May, with no holder.
    """
    ballot = races().loc[lambda table: table["cycle"] >= table["office"].map(FIRST_YEARS)]
    won = winners(all_returns())
    won = won.assign(seat=_seats(won), date=won["date"].astype("M8[us]"))
    ballot, start = ballot.assign(seat=_seats(ballot)), cycle_starts(ballot["cycle"])
    dated = pd.concat(
        ballot.assign(known_on=(start + pd.DateOffset(months=months)).astype("M8[us]"))
        for months in HOLDER_MONTHS
    )
    table = pd.merge_asof(
        dated[dated["known_on"].dt.year <= dated["cycle"]].sort_values("known_on"),
        won[["office", "state", "seat", "date", "person", "name", "party"]].sort_values("date"),
        left_on="known_on", right_on="date", by=["office", "state", "seat"],
    )  # fmt: skip
    table["new_lines"] = ~_map_stood(table)
    is_foreseen = ~table["special"] & ~table["new_lines"]
    limits = pd.read_csv(data_file("term_limits.csv"))
    barred = table["race_id"].isin(limits["cycle"].astype(str) + "-governor-" + limits["state"])
    # Independents who won have stood in the Democrats' place.
    side = table["party"].map({"D": 1, "I": 1, "R": -1}).fillna(0).astype(int)
    side = side.where(is_foreseen & ~barred, 0)
    person = table["person"].fillna("")
    table = table.assign(
        known_on=table["known_on"].where(is_foreseen, day_in(table["cycle"], "05-01")),
        holder_ran=(side != 0) & ((person == table["dem_id"]) | (person == table["rep_id"])),
        contested=True, certain_party="", dem_side="D", rep_side="R", dem_candidate="",
        rep_candidate="", third_candidate="", appointed=False, independent_caucus="O",
        incumbency=side, holder_undecided=side != 0, incumbent=table["name"].where(side != 0, ""),
        dem_id=person.where(side == 1, ""), rep_id=person.where(side == -1, ""),
    )  # fmt: skip
    table["first_term"] = first_term(table, winners(all_returns()))
    table = table.sort_values(["race_id", "known_on"], ignore_index=True)
    return table[[*ballot.columns, "new_lines", "holder_ran"]]


def holders_who_ran() -> pd.DataFrame:
    """Whether each holder who was free to run was on November's ballot."""
    table = unnamed_races().drop_duplicates("race_id").query("holder_undecided")
    return table[["cycle", "office", "holder_ran"]].assign(known_on=year_end(table["cycle"]))


def _seats(table: pd.DataFrame) -> np.ndarray:
    """A folder's races have no `seat`. A Senate class is up every six years, class 1 in 2018."""
    regular_class = (table["cycle"] % 6).map({2: 1, 4: 2, 0: 3})
    senate = regular_class.where(~table["special"], table["seat"])
    house = table.get("district", table["seat"])
    return np.select(
        [table["office"] == "senate", table["office"] == "house"], [senate, house], 0
    ).astype(float)


def _map_stood(table: pd.DataFrame) -> pd.Series:
    seats = races().query("office == 'house'").groupby(["cycle", "state"]).size()

    def stood(cycle: int, state: str) -> bool:
        if cycle % 10 == 2:
            return seats.get((cycle, state)) == seats.get((cycle - 2, state)) == 1
        is_sourced = cycle <= LAST_SOURCED_CYCLE
        return state not in (
            REDRAWN.get(cycle, "").split() if is_sourced else redrawn_states(cycle)
        )

    house = table[table["office"] == "house"]
    by_state = house.groupby(["cycle", "state"])["contested"]
    stands = by_state.transform(lambda rows: stood(*rows.name)).astype(bool)
    return stands.reindex(table.index, fill_value=True)
