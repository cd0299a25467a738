"""How each race's place voted for president, on the lines of that race."""

import pandas as pd

from ballotbook.calendar import closed_cycles
from ballotbook.history import president_results
from ballotbook.history.folder.lines import folder_leans
from ballotbook.history.races import races
from ballotbook.history.schema import TEXT, WHOLE, checked, share
from ballotbook.sources.district_leans import read_district_leans
from ballotbook.store import cached

# Before these years the records cannot say who the incumbent was.
FIRST_CYCLES = {"senate": 1982, "governor": 2000}


@cached
def leans() -> pd.DataFrame:
    """The two presidential elections before each race, and the one on its own day, if any."""
    table = with_state_leans(_district_leans(), races(), president_results.results())
    return checked(
        table, ["race_id", "election"],
        race_id=TEXT, election=WHOLE, dem_share=share(), national_share=share(),
    )  # fmt: skip


def with_state_leans(
    districts: pd.DataFrame, ballot: pd.DataFrame, outcomes: pd.DataFrame
) -> pd.DataFrame:
    """Adds the ballot's statewide races, and the nation's share, from presidential `outcomes`."""
    votes = outcomes.rename(columns={"cycle": "election", "place": "state"})
    nation = votes[votes["state"] == "US"].set_index("election")
    statewide = ballot[ballot["cycle"] >= ballot["office"].map(FIRST_CYCLES)]
    states = statewide[["race_id", "cycle", "state"]].merge(
        votes[["state", "election", "dem_share"]]
    )
    table = pd.concat([states[(states["cycle"] - states["election"]).between(0, 8)], districts])
    return table.assign(
        national_share=table["election"].map(nation["dem_share"]),
        known_on=table["election"].map(nation["known_on"]),
    )


def _district_leans() -> pd.DataFrame:
    tables = [read_district_leans()]
    for cycle in closed_cycles():
        tables.append(folder_leans(cycle, None, tables[-1].query(f"cycle == {cycle - 2}")))
    return pd.concat(tables)


def latest_lean(table: pd.DataFrame) -> pd.Series:
    """By race id, the latest presidential share among these rows of `leans`."""
    return table.sort_values("election").groupby("race_id")["dem_share"].last()
