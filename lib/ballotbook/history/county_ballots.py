"""Ballots in every county unit at every even-year election from 1998."""

import numpy as np
import pandas as pd

from ballotbook.calendar import LAST_SOURCED_CYCLE, closed_cycles, is_midterm
from ballotbook.history.county_units import named_codes, unit_codes, units
from ballotbook.history.cross_check import ESTIMATED, STATUSES, reconcile
from ballotbook.history.days import year_end
from ballotbook.history.folder.ballots import folder_ballots
from ballotbook.history.schema import FLAG, POSITIVE, TEXT, WHOLE, checked, one_of, share
from ballotbook.reads import data_file
from ballotbook.sources import county_counts
from ballotbook.sources.county_counts import county_returns
from ballotbook.sources.president_returns import read_votes
from ballotbook.sources.state_turnout import read_state_turnout
from ballotbook.store import cached

# 1998 serves only as the midterm before last of 2006.
YEARS = range(1998, LAST_SOURCED_CYCLE + 1, 2)
RACES = ["governor", "senate", "special"]
# The survey is the only count of the whole country in this year.
SURVEY_FIRST = 2022


@cached
def county_ballots() -> pd.DataFrame:
    """`dem_share` is the two-party share for president, which a cycle's folder does not give.
    Broomfield, Colorado, begins in 2002."""
    states, counts, totals = units()["state"], usable_counts(), state_totals()
    before = counts.loc[YEARS[0] - 2, "president_check"].reindex(states.index)
    tables = []
    for year in YEARS:
        table = pd.concat(
            reconcile(_ranked(rows, year), before[rows.index], totals[year, state])
            for state, rows in counts.loc[year].reindex(states.index).groupby(states)
        )
        tables.append(table.assign(year=year, state=states).reset_index())
        if not is_midterm(year):
            before = table["ballots"].reindex(states.index)
    table = pd.concat(tables, ignore_index=True)
    table["dem_share"] = _presidential_shares(table)
    for year in closed_cycles():
        if (path := data_file(f"{year}/ballots.csv")).exists():
            alike = table[table["year"] % 4 == year % 4].groupby("fips")["ballots"].last()
            table = pd.concat([table, folder_ballots(path, alike).assign(year=year)])
    table = table.reset_index(drop=True)
    table["estimated"] = table["status"].isin(ESTIMATED)
    # The survey of election officials appears only the next summer: an exception to the as-of rule.
    table["known_on"] = year_end(table["year"])
    return checked(
        table, ["year", "fips"],
        year=WHOLE, fips=TEXT, state=TEXT, ballots=POSITIVE, dem_share=share(nullable=True),
        source=TEXT, status=one_of(*STATUSES), estimated=FLAG,
    )  # fmt: skip


def faults() -> pd.DataFrame:
    """Counts known to be wrong. An empty `fips` means the whole state."""
    return pd.read_csv(data_file("corrections/county_faults.csv"), dtype={"fips": str}).fillna("")


def state_totals() -> pd.Series:
    """Ballots by year and state. Where only the top race is known, that year's usual excess of
    ballots is added to it."""
    table = read_state_turnout().set_index(["year", "state"])
    excess = (table["ballots"] / table["top_race"]).groupby("year").transform("median")
    ballots = np.fmax(table["ballots"].fillna(table["top_race"] * excess), table["top_race"])
    for fault in faults().query("source == 'state_total'").itertuples():
        ballots[fault.first_year, fault.state] = np.nan
    return ballots


def usable_counts() -> pd.DataFrame:
    """By year and unit, a column for each source, less its known faults."""
    counts = _votes().pivot(index=["year", "fips"], columns="source", values="count")
    year, fips = (counts.index.get_level_values(level) for level in ("year", "fips"))
    state = fips.map(units()["state"])
    for fault in faults().query("source != 'state_total'").itertuples():
        place = fips == fault.fips if fault.fips else state == fault.state
        years = (year >= fault.first_year) & (year <= fault.last_year)
        counts.loc[place & years, fault.source] = np.nan
    return counts


def _ranked(counts: pd.DataFrame, year: int) -> pd.DataFrame:
    """One state's sources in order of choice. The race that drew most votes comes first."""
    if not is_midterm(year):
        return counts[["president", "president_check"]]
    drawn = counts[RACES].div(counts[RACES].mean(axis="columns"), axis="index").median()
    races = list(drawn.sort_values(ascending=False, kind="stable").index)
    if year == SURVEY_FIRST:
        return counts[["survey", "state_file", *races]]
    return counts[[*races, "state_file", "survey"]]


@cached
def _votes() -> pd.DataFrame:
    senate, named = county_returns("senate"), county_counts.read_named_counties()
    named["code"] = named_codes(named["state"], named["name"])
    sources = {
        "governor": [county_returns("governor")],
        "senate": [senate[~senate["special"]], county_counts.read_senate_2022()],
        "special": [senate[senate["special"]]],
        "state_file": [named, county_counts.read_precincts_2022()],
        "survey": [county_counts.read_survey()],
        "president": [county_counts.read_president()],
        "president_check": [county_returns("president")],
    }
    rows = pd.concat(
        (table.assign(source=name) for name, tables in sources.items() for table in tables),
        ignore_index=True,
    ).query(f"count > 0 and year >= {YEARS[0] - 2}")
    rows["fips"] = unit_codes(rows["code"], rows["year"])
    rows = rows[rows["fips"].isin(units().index)]
    return rows.groupby(["source", "year", "fips"], as_index=False)[["count", "dem", "rep"]].sum()


def _presidential_shares(table: pd.DataFrame) -> pd.Series:
    """From the source whose count was chosen, or the state's own result if it is kept whole."""
    votes = _votes().set_index(["source", "year", "fips"])
    source = table["source"].where(table["source"] == "president_check", "president")
    chosen = votes.reindex(pd.MultiIndex.from_arrays([source, table["year"], table["fips"]]))
    whole = read_votes().set_index(["cycle", "place"])
    whole = whole.reindex(pd.MultiIndex.from_frame(table[["year", "state"]]))
    shares = np.where(
        table["source"] == "state_total",
        whole["dem_votes"] / (whole["dem_votes"] + whole["rep_votes"]),
        chosen["dem"] / (chosen["dem"] + chosen["rep"]),
    )
    return pd.Series(shares, index=table.index)
