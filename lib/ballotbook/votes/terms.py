"""Races joined to what is stored of their places: the columns that `design` refers to.

`races` are by race id, with `year`, `office`, `state`, `district`, `contested` and `independent`.
"""

import numpy as np
import pandas as pd

# Candidates of one party can meet here in November, so a one-party seat is often a real contest.
ALL_PARTY_STATES = ["CA", "LA", "WA"]

type Places = dict[str, pd.DataFrame]  # `counties`, `states` and `districts`


def county_rows(races: pd.DataFrame, places: Places, ballots: pd.Series) -> pd.DataFrame:
    """A row for each statewide race and county. A county's `part` of the race's votes is its part
    of the `ballots` that are expected in the cycle's even year."""
    statewide = races.query("office != 'house' and district == 0")
    statewide = statewide[["year", "office", "state", "independent"]].rename_axis("race_id")
    counties = places["counties"].assign(ballots=ballots).reset_index()
    rows = statewide.reset_index().merge(counties, on="state", validate="many_to_many")
    return rows.assign(
        midterm=rows["year"] % 4 != 0,
        part=rows["ballots"] / rows.groupby("race_id")["ballots"].transform("sum"),
    )


def race_rows(races: pd.DataFrame, places: Places, state_ballots: pd.Series) -> pd.DataFrame:
    """Each race's `part` of its state, and the `ballots` expected in its place. An odd year's are
    those of past odd years. These races also need `new_lines` and `folder_votes`."""
    states = places["states"].loc[races["state"]].set_axis(races.index)
    odd_year, office = races["year"] % 2 == 1, races["office"]
    part, equal_part = _district_parts(races, places["districts"], states["presidential_ballots"])
    whole = races["state"].map(state_ballots).where(~odd_year, states["odd_year_votes"])
    return races.assign(
        part=part,
        equal_part=equal_part,
        ballots=whole * part,
        odd_year=odd_year,
        no_precedent=odd_year & states["no_precedent"],
        # An odd year is measured in votes, so those who skip the race are already left out.
        senate_or_governor=office.isin(["senate", "governor"]) & ~odd_year,
        same_party=~races["contested"] & races["state"].isin(ALL_PARTY_STATES),
        below_president=(races["year"] % 4 == 0) & (office != "president"),
    )


def _district_parts(
    races: pd.DataFrame, districts: pd.DataFrame, presidential_ballots: pd.Series
) -> tuple[pd.Series, pd.Series]:
    """Each race's part of its state, and whether it is taken as equal for want of any votes."""
    seats = races[races["district"] > 0]
    its_state = [seats["year"], seats["office"], seats["state"]]
    count = seats.groupby(its_state)["state"].transform("size")
    known = seats[["state", "district"]].join(districts, on=["state", "district"])
    given = seats["folder_votes"] / (presidential_ballots[seats.index] / count)
    size = given.fillna(known["new_size"].where(seats["new_lines"], known["old_size"]))
    is_equal = size.isna() & (count > 1)
    size = size.fillna(1.0)
    part = size / size.groupby(its_state).transform("sum")
    return part.reindex(races.index, fill_value=1), is_equal.reindex(races.index, fill_value=False)


def about_the_mean(table: pd.DataFrame, weight: pd.Series, groups: pd.Series) -> pd.DataFrame:
    """Each column less its weighted mean in its group. What is missing is taken to be the mean."""
    weights = table.notna().mul(weight, axis="index")
    totals = (table * weights).groupby(groups).transform("sum")
    return (table - totals / weights.groupby(groups).transform("sum").replace(0, np.nan)).fillna(0)
