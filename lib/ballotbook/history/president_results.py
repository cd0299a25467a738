"""Presidential contests, their nominees and their results, in 56 places and the nation."""

from datetime import date

import pandas as pd

from ballotbook.calendar import closed_cycles, president_party
from ballotbook.history.days import cycle_starts, year_end
from ballotbook.history.folder.files import folder_electors
from ballotbook.history.folder.races import folder_nominees
from ballotbook.history.folder.results import folder_results
from ballotbook.history.schema import (
    DATE,
    FLAG,
    POSITIVE,
    TEXT,
    WHOLE,
    Column,
    checked,
    conformed,
    one_of,
    require,
    share,
)
from ballotbook.settings import cycle_setting
from ballotbook.sources.president_returns import (
    NATION,
    read_electors,
    read_nominees,
    read_peer_forecasts,
    read_shares,
    read_votes,
)

FIRST_STATE_RESULTS = 1972
# The first election at which each state gave an elector to each district, and how many it has.
SPLIT = {"ME": (1972, 2), "NE": (1992, 3)}
# Where the Democratic and the Republican nominee lived, or made their careers.
HOME_STATES = {
    1976: ("GA", "MI"), 1980: ("GA", "CA"), 1984: ("MN", "CA"), 1988: ("MA", "TX"),
    1992: ("AR", "TX"), 1996: ("AR", "KS"), 2000: ("TN", "TX"), 2004: ("MA", "TX"),
    2008: ("IL", "AZ"), 2012: ("IL", "MA"), 2016: ("NY", "NY"), 2020: ("DE", "FL"),
    2024: ("CA", "FL"),
}  # fmt: skip
# Nominees are taken as given from 1 June, unless one took the place of someone who withdrew.
LATE_NOMINEES = {2024: date(2024, 7, 21)}


def race_ids(table: pd.DataFrame) -> pd.Series:
    return table["cycle"].astype(str) + "-president-" + table["place"]


def nominees_settled(cycle: int) -> date:
    return LATE_NOMINEES.get(cycle, date(cycle, 6, 1))


def _described() -> list[int]:
    return [cycle for cycle in closed_cycles() if "president" in cycle_setting(cycle, "offices")]


def contests() -> pd.DataFrame:
    """Each place that chooses electors. A state that splits them keeps two for its winner."""
    states = read_electors().query(f"cycle >= {FIRST_STATE_RESULTS}").assign(district=0)
    states["state"] = states["place"]
    districts = []
    for state, (since, count) in SPLIT.items():
        split = (states["state"] == state) & (states["cycle"] >= since)
        states.loc[split, "electors"] -= count
        districts += [
            states[split].assign(place=f"{state}-{number:02}", district=number, electors=1)
            for number in range(1, count + 1)
        ]
    table = pd.concat([states, *districts, *map(folder_contests, _described())])
    return checked(
        table.assign(race_id=race_ids(table), known_on=cycle_starts(table["cycle"])), ["race_id"],
        cycle=WHOLE, place=TEXT, electors=Column(int, POSITIVE.allows), district=WHOLE, state=TEXT,
        race_id=TEXT,
    )  # fmt: skip


def folder_contests(cycle: int) -> pd.DataFrame:
    places = folder_electors(cycle).drop(columns="office")
    return places.assign(cycle=cycle, place=places["race_id"].str[15:])


def nominees() -> pd.DataFrame:
    """`party` holds the White House (+1 Democratic), and `incumbent` says its president runs."""
    sides = read_nominees().set_index(["side", "cycle"])
    dem, rep = sides.loc["dem"], sides.loc["rep"]
    table = pd.DataFrame(
        {
            "dem_candidate": dem["candidate"],
            "rep_candidate": rep["candidate"],
            "party": dem["holds_office"].astype(int) - rep["holds_office"].astype(int),
            "incumbent": dem["is_president"] | rep["is_president"],
        }
    )
    homes = pd.DataFrame(HOME_STATES, index=["dem_home", "rep_home"]).T
    table = table.join(homes)
    for cycle in _described():
        known = {"party": president_party(cycle), "incumbent": False}
        table.loc[cycle] = folder_nominees(cycle) | known
    table = table.reset_index()
    table["known_on"] = pd.to_datetime(table["cycle"].map(nominees_settled))
    home = Column(str, nullable=True)
    return checked(
        table, ["cycle"],
        cycle=WHOLE, dem_candidate=TEXT, rep_candidate=TEXT, party=one_of(-1, 1), incumbent=FLAG,
        dem_home=home, rep_home=home,
    )  # fmt: skip


def results() -> pd.DataFrame:
    """Two-party shares, from counted votes where we hold them. The nation's go back to 1948."""
    counted = read_votes()
    for cycle in _described():
        rows = folder_results(cycle).query("race_id.str.contains('president')")
        cast = (rows["dem_votes"] + rows["rep_votes"]) / (1 - rows["other_share"].fillna(0))
        rows = rows.assign(place=rows["race_id"].str[15:], votes=cast)
        counted = pd.concat([counted, rows[["cycle", "place", "dem_votes", "rep_votes", "votes"]]])
    is_state = ~counted["place"].str.contains("-")
    nation = counted[is_state].groupby("cycle", as_index=False).sum(numeric_only=True)
    counted = pd.concat([counted, nation.assign(place=NATION)])
    counted["dem_of_all"] = counted["dem_votes"] / counted["votes"]
    counted["rep_of_all"] = counted["rep_votes"] / counted["votes"]
    shares = read_shares().query(f"cycle >= {FIRST_STATE_RESULTS}")
    table = pd.concat([counted, shares], ignore_index=True)
    two_parties = table["dem_of_all"] + table["rep_of_all"]
    table = table.assign(dem_share=table["dem_of_all"] / two_parties, other_share=1 - two_parties)
    earlier = read_nominees().query("side == 'dem'").dropna(subset="share")
    earlier = earlier.assign(place=NATION, dem_share=earlier["share"])
    table = pd.concat([table, earlier]).drop_duplicates(["cycle", "place"])
    table = table.assign(
        race_id=race_ids(table),
        other_share=table["other_share"].clip(lower=0),  # published shares are rounded
        known_on=year_end(table["cycle"]),
    )
    return checked(
        table, ["race_id"],
        race_id=TEXT, cycle=WHOLE, place=TEXT, dem_share=share(), other_share=share(nullable=True),
        votes=Column(float, POSITIVE.allows, nullable=True),
    )  # fmt: skip


def peer_forecasts() -> pd.DataFrame:
    """Two published forecasts' chances in each place, day by day."""
    table = read_peer_forecasts().rename(columns={"as_of": "known_on"})
    table["race_id"] = race_ids(table.assign(cycle=table["known_on"].dt.year))
    require(~table.duplicated(["race_id", "known_on"]), "a place has one forecast a day", table)
    return conformed(table, peer=TEXT, known_on=DATE, dem_win_prob=share(), race_id=TEXT)
