"""Which race each line is of. A `contest` is one round of a race: November, or a runoff."""

import pandas as pd

from ballotbook.errors import BallotBookError
from ballotbook.history.county_units import name_keys
from ballotbook.scorecard.folders import election_year
from ballotbook.scorecard.returns.lines import group_numbers, leave_out
from ballotbook.scorecard.returns.names import likeness
from ballotbook.uploads.places import race_ids
from ballotbook.uploads.results import UNKNOWN_RACE
from ballotbook.uploads.table import UserTable

HEADING = ["year", "state", "office", "seat", "special", "runoff", "name"]
RUNOFF = " runoff"


def in_contests(
    table: UserTable, lines: pd.DataFrame, races: pd.DataFrame, counties: pd.DataFrame
) -> pd.DataFrame:
    """With each line's `contest`, which is blank if it has none, and its `row` in the file.

    A row of an elector's district gives two lines: the district's, and the state's.
    """
    if lines["state"].isna().all():
        lines = lines.assign(state=_state(table, lines, races, counties))
    number = group_numbers(lines, *HEADING)
    headings = lines.loc[~number.duplicated(), HEADING].astype({"name": str})
    found = _races(headings.reset_index(drop=True), races).iloc[number].set_axis(lines.index)
    lines = lines.assign(row=lines.index, contest=found["contest"], sought=found["sought"])
    lines = leave_out(lines, found["fault"] != "", found["fault"])
    in_district = found["elector"] != ""
    districts = lines[in_district].assign(contest=found.loc[in_district, "elector"])
    lines = pd.concat([lines, districts], ignore_index=True)
    return lines.drop(columns=["year", "office", "special", "runoff"]).astype(
        dict.fromkeys(["contest", "sought", "state", "seat", "party"], "category")
    )


def _races(headings: pd.DataFrame, races: pd.DataFrame) -> pd.DataFrame:
    """By place. Where that leaves a doubt, as between two Senate races, the nominees settle it."""
    known, special = races["race_id"], headings["special"]
    place = headings["office"] + "-" + headings["state"].fillna("")
    # A cycle also holds the races of the odd year before it.
    held_in = known.str[:4].groupby(races["office"] + "-" + races["state"]).max()
    year = headings["year"].mask(headings["year"] == "", place.map(held_in))
    place = year.fillna(str(election_year(races))) + "-" + place + "-"
    district = place + headings["seat"]
    sought = district.where(headings["office"] == "house", place)
    regular, extra = race_ids(sought, known), race_ids(sought + "special", known)
    ids = extra.where(special & extra.notna(), regular)
    has_two = extra.notna() & (extra != regular)
    nominees = (races["dem_candidate"] + ";" + races["rep_candidate"]).set_axis(known)
    for line, name in headings.loc[has_two & regular.notna(), "name"].items():
        as_regular, as_extra = (
            max(likeness(name, nominee) for nominee in nominees[race[line]].split(";"))
            for race in (regular, extra)
        )
        if as_regular != as_extra:
            ids[line] = extra[line] if as_extra > as_regular else regular[line]
    # A special election may share its place and day with the regular one.
    is_ours = special == ids.str.endswith("special")
    is_beside = ~is_ours & ~has_two & is_ours.groupby(ids).transform("any").eq(True)
    is_elector = (headings["office"] == "president") & district.isin(known)
    contest = ids.mask(headings["runoff"], ids + RUNOFF).mask(is_beside)
    fault = pd.Series("", ids.index).case_when(
        [(ids.isna(), UNKNOWN_RACE), (is_beside, "another election for the same seat")]
    )
    return pd.DataFrame(
        {
            "contest": contest.fillna(""),
            "elector": district.where(is_elector, ""),
            "sought": sought.str.rstrip("-"),
            "fault": fault,
        }
    )


def _state(
    table: UserTable, lines: pd.DataFrame, races: pd.DataFrame, counties: pd.DataFrame
) -> str:
    """Of a file that does not say: the state that has most of its counties, or else nominees."""
    names = pd.Series(lines["county"].unique(), dtype=str)
    given = name_keys(pd.Series("", names.index), names)
    by_county = counties.loc[name_keys(counties["state"], counties["name"]).str[2:].isin(given)]
    largest = lines.groupby("name")["votes"].sum().nlargest(100).index
    nominees = races.melt("state", ["dem_candidate", "rep_candidate"])
    is_named = [any(likeness(name, one) > 1 for name in largest) for one in nominees["value"]]
    for found in (by_county["state"], nominees.loc[is_named, "state"]):
        states = found.value_counts()
        if len(states) and (states > states.iloc[0] / 2).sum() == 1:
            return states.index[0]
    raise BallotBookError(
        f"{table.path} does not say which state it is of, and nor do its counties or candidates: "
        "add a state column."
    )
