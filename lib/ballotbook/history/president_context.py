"""The economy, approval and the states' populations, each dated by when it was published."""

import pandas as pd

from ballotbook.calendar import closed_cycles
from ballotbook.history.days import day_in, year_end
from ballotbook.history.folder.files import folder_approval
from ballotbook.history.president_results import results
from ballotbook.history.schema import (
    DATE,
    NUMBER,
    TEXT,
    WHOLE,
    between,
    checked,
    conformed,
    require,
    share,
)
from ballotbook.reads import data_file
from ballotbook.sources.president_context import (
    read_approval,
    read_census_lines,
    read_growth,
    read_yearly_population,
)
from ballotbook.sources.state_turnout import read_state_turnout
from ballotbook.store import cached

TRAITS = ["college", "black", "hispanic"]
APPROVAL_DELAY = pd.Timedelta(days=7)


def first_quarters() -> pd.DataFrame:
    """First-quarter growth, not annualised: as known in 2020, and as known in 2024 after that."""
    table = read_growth().query("quarter == 1").drop_duplicates("year")
    table["known_on"] = day_in(table["year"], "05-01")  # the first estimate
    return checked(table, ["year"], year=WHOLE, growth=between(-15, 15))


@cached
def approval() -> pd.DataFrame:
    """The president's net approval in each reading, in points: Gallup's to January 2025, and
    then those in the cycles' folders, whoever took them."""
    cycles = [c for c in closed_cycles() if data_file(f"{c}/approval.csv").exists()]
    return net_approval(pd.concat([read_approval(), *map(folder_approval, cycles)]))


def net_approval(readings: pd.DataFrame) -> pd.DataFrame:
    table = readings.reset_index(drop=True)
    table = table.assign(
        net=table["approve"] - table["disapprove"],
        known_on=table["published"].fillna(table["end_date"] + APPROVAL_DELAY),
    )
    table = table.dropna(subset=["net", "known_on"])
    table = table.sort_values(["end_date", "net"], ignore_index=True)
    return conformed(table, end_date=DATE, net=between(-100, 100), known_on=DATE)


def censuses() -> pd.DataFrame:
    """Each state's make-up at each census from 1980, published two years on.

    The source's years between censuses already use the next one, so only census years are kept.
    It skips 1990 and 2010, which lie at the end of the line through the two rows before them.
    """
    lines = read_census_lines().set_index(["year", "state"])
    counts = {year: lines.loc[year] for year in lines.index.unique("year") if year % 20 == 0}
    counts |= {year: 1.5 * lines.loc[year - 2] - 0.5 * lines.loc[year - 6] for year in (1990, 2010)}
    table = pd.concat(counts, names=["year"]).reset_index()
    table["college"] = table["graduates"] / table["adults"]
    table["known_on"] = day_in(table["year"] + 2, "09-30")
    shares = dict.fromkeys(TRAITS, share())
    return checked(table, ["year", "state"], year=WHOLE, state=TEXT, **shares)


def population_changes() -> pd.DataFrame:
    """The yearly change, in points, in each state's Black, young and old shares."""
    shares = read_yearly_population().sort_values("year").set_index(["year", "state"])
    table = shares.groupby("state").diff().dropna().reset_index()
    table["known_on"] = day_in(table["year"] + 1, "06-30")
    return checked(
        table, ["year", "state"], year=WHOLE, state=TEXT, black=NUMBER, young=NUMBER, old=NUMBER
    )


@cached
def electorates() -> pd.DataFrame:
    counted = results().rename(columns={"place": "state"})[["cycle", "state", "votes"]]
    table = read_state_turnout().rename(columns={"year": "cycle"})
    table = table.query("cycle % 4 == 0 and state != 'US'")
    table = table.merge(counted, how="left", validate="one_to_one")
    table["votes"] = table["votes"].fillna(table["top_race"])
    table["known_on"] = year_end(table["cycle"])
    require((table["votes"] / table["eligible"]).between(0.3, 0.85), "turnout is plausible", table)
    return checked(
        table, ["cycle", "state"],
        cycle=WHOLE, state=TEXT, citizens=NUMBER, eligible=NUMBER, votes=NUMBER,
    )  # fmt: skip
