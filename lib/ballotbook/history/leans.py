"""How each race's place voted for president, on the lines of that race."""

import pandas as pd

from ballotbook.history import president_results
from ballotbook.history.races import races
from ballotbook.history.schema import TEXT, WHOLE, checked, share
from ballotbook.sources.cache import cached
from ballotbook.sources.district_leans import read_district_leans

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
    table = pd.concat([states, read_district_leans()])
    table = table.assign(
        national_share=table["election"].map(nation["dem_share"]),
        known_on=table["election"].map(nation["known_on"]),
    )
    return checked(
        table, ["race_id", "election"],
        race_id=TEXT, election=WHOLE, dem_share=share(), national_share=share(),
    )  # fmt: skip


def latest_lean(table: pd.DataFrame) -> pd.Series:
    """By race id, the latest presidential share among these rows of `leans`."""
    return table.sort_values("election").groupby("race_id")["dem_share"].last()
