"""The region and make-up of each race's electorate."""

from collections.abc import Callable

import pandas as pd
from scipy.special import logit

from ballotbook.calendar import LAST_SOURCED_CYCLE
from ballotbook.history.days import cycle_starts
from ballotbook.history.folder.lines import redrawn_states
from ballotbook.history.leans import latest_lean, leans
from ballotbook.history.president_context import TRAITS, censuses
from ballotbook.history.president_results import contests
from ballotbook.history.races import races
from ballotbook.reads import data_file
from ballotbook.sources.census import (
    read_district_college_2018,
    read_district_race,
    read_districts_2024,
    read_districts_2026,
)
from ballotbook.store import cached

# The survey of race that shares each cycle's lines, and the states whose lines differ from the
# survey of education's (2018's lines until 2020, then 2024's).
RACE_SURVEYS = {
    2006: 2009, 2008: 2009, 2010: 2009, 2012: 2012, 2014: 2013, 2016: 2016, 2018: 2018, 2020: 2020,
}  # fmt: skip
OTHER_LINES = {
    2012: "FL NC PA VA", 2014: "FL NC PA VA", 2016: "PA", 2018: "", 2020: "NC",
    2022: "AL GA LA NC NY", 2024: "",
}  # fmt: skip
# Districts differ about this many times as much as states do, and the scores are in their SDs.
DISTRICT_SPREAD, WIDEST = 1.5, 2.5

_STATES = {
    "New England": "CT ME MA NH RI VT",
    "Middle Atlantic": "NJ NY PA",
    "East North Central": "IL IN MI OH WI",
    "West North Central": "IA KS MN MO NE ND SD",
    "South Atlantic": "DE DC FL GA MD NC SC VA WV",
    "East South Central": "AL KY MS TN",
    "West South Central": "AR LA OK TX",
    "Mountain": "AZ CO ID MT NV NM UT WY",
    "Pacific": "AK CA HI OR WA",
}
DIVISIONS = {state: name for name, states in _STATES.items() for state in states.split()}


@cached
def traits() -> pd.DataFrame:
    """A state has its last published census; a district adds how it differs from its state.

    The district surveys at hand mostly came out after the races that they describe, which is an
    exception to the as-of rule. They hold no votes.
    """
    ballot = pd.concat([races(), contests()], ignore_index=True)
    before = leans().merge(ballot[["race_id", "cycle"]]).query("election < cycle")
    ballot["lean"] = logit(ballot["race_id"].map(latest_lean(before)))
    return with_traits(ballot, censuses(), district_survey)


def with_traits(
    ballot: pd.DataFrame, census: pd.DataFrame, survey: Callable[[int], pd.DataFrame]
) -> pd.DataFrame:
    """`ballot` has each district's `lean`, and `survey` gives the districts of a cycle.

    Each trait is a standard score against the states of the same census, whatever races are on
    the ballot, and its `_share` is as counted. `east` and `south` place the state on the map.
    """
    table = pd.merge_asof(
        ballot.assign(known_on=cycle_starts(ballot["cycle"])).sort_values("known_on"),
        census.astype({"known_on": "datetime64[us]"}).sort_values("known_on"),
        on="known_on",
        by="state",
    ).dropna(subset=TRAITS)
    for cycle, seats in table.query("office == 'house' and lean.notna()").groupby("cycle"):
        table.loc[seats.index, TRAITS] += _differences(seats, survey(int(cycle)))
    shares, states = table[TRAITS].clip(0, 1), census.groupby("year")[TRAITS]
    usual, spread = (its.loc[table["year"]].to_numpy() for its in (states.mean(), states.std()))
    scores = ((shares - usual) / (DISTRICT_SPREAD * spread)).clip(-WIDEST, WIDEST)
    centres = pd.read_csv(data_file("geography/state_labels.csv"), index_col="state")
    table = table[["race_id", "known_on", "state"]].join([scores, shares.add_suffix("_share")])
    table = table.join(centres.set_axis(["east", "south"], axis="columns"), on="state")
    return table.assign(region=table["state"].map(DIVISIONS)).drop(columns="state")


def _differences(seats: pd.DataFrame, survey: pd.DataFrame) -> pd.DataFrame:
    """Where no survey has a district's lines, its lean says roughly how it differs."""
    survey = survey.reindex(pd.MultiIndex.from_frame(seats[["state", "district"]]))
    values = survey.reindex(columns=TRAITS).set_axis(seats.index).assign(lean=seats["lean"])
    apart = values - values.groupby(seats["state"]).transform("mean")
    slopes = (apart.cov()["lean"] / apart["lean"].var()).fillna(0.0)
    return pd.DataFrame({t: apart[t].fillna(slopes[t] * apart["lean"]) for t in TRAITS})


def district_survey(cycle: int) -> pd.DataFrame:
    """By state and district, where a survey has the cycle's lines."""
    if cycle > LAST_SOURCED_CYCLE:
        return on_same_lines(survey_of_last_lines(cycle), redrawn_states(cycle))
    if cycle not in OTHER_LINES:
        return read_district_race(RACE_SURVEYS[cycle])
    survey = read_district_college_2018() if cycle in RACE_SURVEYS else read_districts_2024()
    survey = survey.drop(index=OTHER_LINES[cycle].split(), level="state")
    if cycle in RACE_SURVEYS:
        return read_district_race(RACE_SURVEYS[cycle]).join(survey, how="outer")
    return survey


def survey_of_last_lines(cycle: int) -> pd.DataFrame:
    """A survey of the lines drawn for 2026 came out during that campaign, so it serves the next."""
    survey = district_survey(cycle - 2)
    if cycle - 2 != 2026:
        return survey
    later = read_districts_2026()
    return pd.concat([survey, later[later.index.isin(redrawn_states(2026), level="state")]])


def on_same_lines(survey: pd.DataFrame, redrawn: set[str]) -> pd.DataFrame:
    return survey[~survey.index.isin(redrawn, level="state")]
