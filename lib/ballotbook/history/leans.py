"""How each race's place voted for president, on the lines of that race."""

import pandas as pd

from ballotbook.calendar import cycle_setting, described_cycles
from ballotbook.errors import BallotBookError
from ballotbook.history import president_results
from ballotbook.history.cycle_folder import folder_leans
from ballotbook.history.folder_races import folder_races
from ballotbook.history.races import races
from ballotbook.history.schema import TEXT, WHOLE, checked, share
from ballotbook.sources.district_leans import read_district_leans
from ballotbook.store import cached

# Before these years the records cannot say who the incumbent was.
FIRST_CYCLES = {"senate": 1982, "governor": 2000}


@cached
def leans() -> pd.DataFrame:
    """The two presidential elections before each race, and the one on its own day, if any."""
    votes = president_results.results().rename(columns={"cycle": "election", "place": "state"})
    nation = votes[votes["state"] == "US"].set_index("election")
    ballot = races()
    statewide = ballot[ballot["cycle"] >= ballot["office"].map(FIRST_CYCLES)]
    states = statewide[["race_id", "cycle", "state"]].merge(
        votes[["state", "election", "dem_share"]]
    )
    states = states[(states["cycle"] - states["election"]).between(0, 8)]
    table = pd.concat([states, _district_leans()])
    table = table.assign(
        national_share=table["election"].map(nation["dem_share"]),
        known_on=table["election"].map(nation["known_on"]),
    )
    return checked(
        table, ["race_id", "election"],
        race_id=TEXT, election=WHOLE, dem_share=share(), national_share=share(),
    )  # fmt: skip


def _district_leans() -> pd.DataFrame:
    """A folder's own figures come first. Where its lines stand, a district keeps the others."""
    tables = [read_district_leans()]
    for cycle in described_cycles():
        before = tables[-1].query(f"cycle == {cycle - 2}")
        own, redrawn = folder_leans(cycle), cycle_setting(cycle, "redrawn", [])
        seats = folder_races(cycle).query("office == 'house' and state in @redrawn")["race_id"]
        if len(lacking := seats[~seats.isin(own["race_id"])]):
            raise BallotBookError(
                f"data/{cycle}/ says that {lacking.iloc[0]} is on new lines, but gives no "
                "presidential share for it, in a column named like pres24_dem_2p."
            )
        before = before[~before["race_id"].str[11:13].isin(redrawn)]
        kept = before.assign(race_id=str(cycle) + before["race_id"].str[4:], cycle=cycle)
        table = pd.concat([own, kept.query("cycle - election <= 8")])
        tables.append(table.drop_duplicates(["race_id", "election"]))
    return pd.concat(tables)


def latest_lean(table: pd.DataFrame) -> pd.Series:
    """By race id, the latest presidential share among these rows of `leans`."""
    return table.sort_values("election").groupby("race_id")["dem_share"].last()
