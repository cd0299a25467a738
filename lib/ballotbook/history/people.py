"""Stable identities for candidates, and who held a seat when they ran."""

from collections import defaultdict
from typing import Any

import pandas as pd

from ballotbook.history.names import share_a_given_name, surname
from ballotbook.reads import data_file
from ballotbook.sources.race_returns import SEAT, read_returns
from ballotbook.store import cached

YEARS_TO_LINK = 14


@cached
def identified_returns() -> pd.DataFrame:
    """The returns, with an id for every major candidate, and `sitting` for a seat's last winner."""
    table = read_returns()
    unknown = (table["person"] == "") & (table["party"] != "O")
    table.loc[unknown, "person"] = identify(table[unknown], table[~unknown])
    return table.assign(sitting=_sitting(table))


def identify(people: pd.DataFrame, earlier: pd.DataFrame) -> pd.Series:
    """The id of an earlier candidate of the same state, party and name, or else a new one.

    A nickname (Bill, William) defeats the match on given names, so the last winner of an office
    is matched on surname alone, unless the corrections say that it is another person.
    """
    earlier = earlier[earlier["party"] != "O"].sort_values("date", ascending=False)
    by_surname = defaultdict(list)
    for other in earlier.itertuples():
        by_surname[other.state, surname(other.name)].append(other)
    strangers = set(pd.read_csv(data_file("corrections/namesakes.csv"))["name"])

    def find(person: Any) -> str:
        kin = [
            other
            for other in by_surname[person.state, surname(person.name)]
            if 1 <= person.cycle - other.cycle <= YEARS_TO_LINK
            and person.party in ("I", other.party)
            and person.name not in strangers
        ]
        peers = [other for other in kin if other.office == person.office]
        named = [other for other in peers + kin if share_a_given_name(other.name, person.name)]
        term = 2 if person.office == "house" else 6
        found = named + [
            other for other in peers if other.won and person.cycle - other.cycle <= term
        ]
        return found[0].person if found else f"{person.state} {person.name.lower()}"

    return pd.Series([find(person) for person in people.itertuples()], index=people.index)


def winners(returns: pd.DataFrame) -> pd.DataFrame:
    """Who took each seat at each election, in order. A runoff overrides its first round."""
    won = returns[returns["won"]].sort_values(["date", "votes"])
    return won.drop_duplicates([*SEAT, "special"], keep="last")


def _sitting(returns: pd.DataFrame) -> pd.Series:
    """District numbers change with the map, so a member may sit for any seat of the state."""
    won = winners(returns)
    sitting = pd.Series(False, index=returns.index)
    for (office, day), field in returns.groupby(["office", "date"]):
        before = won[(won["office"] == office) & (won["date"] < day)]
        before = before[(before["cycle"] < field["cycle"].iloc[0]) | before["special"]]
        if office == "house":
            before = before[before["cycle"] >= field["cycle"].iloc[0] - 2]
        else:
            before = before.drop_duplicates(["state", "seat"], keep="last")
        sitting[field.index] = field["person"].isin(before["person"]) & (field["person"] != "")
    return sitting
