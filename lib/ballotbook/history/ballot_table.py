"""A table of ballots, whether a cycle's own or a user's, placed in our counties and states."""

from pathlib import Path

import numpy as np
import pandas as pd

from ballotbook.errors import BallotBookError
from ballotbook.history.county_units import WHOLE_STATES, name_keys, unit_codes
from ballotbook.reads import data_file
from ballotbook.uploads.places import state_codes
from ballotbook.uploads.reading import read_table
from ballotbook.uploads.results import once_each, provisional
from ballotbook.uploads.table import UserTable
from ballotbook.uploads.values import counts

LAYOUTS = ["ballots fips", "ballots state"]
ALIASES = {"county_fips": "fips", "total_ballots": "ballots", "ballots_cast": "ballots"}
NAMES = ("county", "county_name", "name", "jurisdiction", "jurisdiction_name", "city", "town")
WHOLE = r"(?i)|(?:state ?|grand )?totals?|state ?wide|all(?: counties)?"
UNKNOWN_PLACE = "not a county or state in the forecast"
# The census can miss this many of a tiny county's voters.
SPARE_BALLOTS = 60
# As parts of the forecast turnout: too few for any place, and for one that reports in pieces.
TOO_FEW, TOO_FEW_FOR_PIECES = 1 / 3, 0.75


def read_ballots(path: Path, places: pd.DataFrame) -> tuple[pd.DataFrame, UserTable]:
    """`place`, `ballots`, `provisional`, and in `unfit` any reason not to score the count.

    `places` have a `level`, `state`, `name`, `cvap` and expected `turnout`. One that is not among
    them is given as it was typed.
    """
    table, places = read_table(path, LAYOUTS, ALIASES), places.set_index("place")
    rows = _placed(table, places).assign(
        ballots=counts(table, "ballots"), provisional=provisional(table)
    )
    unknown = rows["place"].isna()
    if unknown.all():
        raise BallotBookError(f"No county or state in {table.path} is in the forecast.")
    table.leave_out(unknown, UNKNOWN_PLACE, rows["code"].str[:60].map(repr))
    strangers = pd.DataFrame({"place": rows.loc[unknown, "code"].drop_duplicates()})
    strangers = strangers[~strangers["place"].isin(places.index)]
    rows = rows.loc[table.sound().cells.index]
    rows = once_each(table, rows, "code", "fips" if table.has("fips") else "state")
    # A row that equals the rest of its place together is their total, or its twin by an old code.
    doubled = 2 * rows["ballots"] == rows.groupby("place")["ballots"].transform("sum")
    doubled &= rows["ballots"] > 0
    doubled &= ~rows["place"].where(doubled).duplicated()
    table.leave_out(doubled, "it is the sum of its place's other rows")
    rows = rows[~doubled]
    table.leave_out(~(rows["ballots"] > 0), "no count of ballots")
    parts = rows.groupby("place")
    counted = pd.DataFrame(
        {
            "ballots": parts["ballots"].sum(skipna=False).replace(0, np.nan),
            "provisional": parts["provisional"].any(),
        }
    )
    counted["unfit"] = _check(table, rows, counted["ballots"], places.loc[counted.index])
    return pd.concat([counted.reset_index(), strangers.assign(provisional=False, unfit="")]), table


def _placed(table: UserTable, places: pd.DataFrame) -> pd.DataFrame:
    """Each row's own `code`, and the `place` that it is, or is a part of."""
    # Spreadsheets drop the leading zero of a FIPS code, and some programs add ".0".
    fips = table.text("fips").str.replace(r"^'|[.,]0+$", "", regex=True)
    fips = fips.mask(fips.str.len().isin([1, 4, 9]), "0" + fips)
    typed_state, name = table.text("state_po", "state"), table.text(*NAMES)
    state = state_codes(typed_state)
    counties = places[places["level"] == "county"]
    prefixes = dict(zip(counties.index.str[:2], counties["state"], strict=True))
    unit = unit_codes(fips).where(fips.str.fullmatch(r"\d{5}|\d{10}"))
    unit = unit.where(unit.isin(counties.index))
    # Missouri files Kansas City under 36000, which elsewhere means all of New York.
    whole = fips.str.extract(r"^(\d\d)(?:000)?$")[0].map(prefixes)
    whole = whole.where(
        unit.isna() & state.isna() | (whole == state) & (unit.map(counties["state"]) != state)
    )
    elsewhere = unit.notna() & whole.isna() & state.notna() & (unit.map(counties["state"]) != state)
    table.leave_out(elsewhere, "its fips is not in its state", fips + ", " + state)
    by_name = dict(zip(name_keys(counties["state"], counties["name"]), counties.index, strict=True))
    statewide = name.str.fullmatch(WHOLE) | (state_codes(name) == state)
    keys = name_keys(state, name)
    uncoded = keys.map(by_name).mask(statewide & ~keys.isin(by_name), state)
    place = whole.fillna(unit).mask(fips == "", uncoded)
    is_bare = (fips == "") & ~name.str.contains("(?i)county")
    place = _told_from_cities(table, place, (keys + "city").map(by_name)[is_bare])
    typed = (name + ", ").where(name != "", "") + typed_state
    code = place.where(whole.notna() | (fips == ""), fips).fillna(typed)
    return pd.DataFrame({"code": code, "place": place.where(place.isin(places.index))}, dtype=str)


def _told_from_cities(table: UserTable, place: pd.Series, city: pd.Series) -> pd.Series:
    """A bare "St. Louis" is the county or the `city` of that name: whichever no other row gives."""
    city = city.reindex(place.index)
    shared = place.notna() & city.notna()
    county_given, city_given = (either.isin(place[~shared]) for either in (place, city))
    cause = "is both a county and an independent city: add County or City to it, or give its fips"
    table.refuse(shared & (county_given == city_given), next(filter(table.has, NAMES), ""), cause)
    return place.mask(shared & county_given, city)


def _check(
    table: UserTable, rows: pd.DataFrame, ballots: pd.Series, places: pd.DataFrame
) -> pd.Series:
    """An impossible count is not scored. One that is only surprising is scored, and named."""
    turnout = ballots / places["cvap"]
    part = turnout / places["turnout"]
    moves = pd.read_csv(data_file("corrections/county_codes.csv"), dtype=str)
    boards = moves.loc[moves["reason"].str.contains("election board"), "unit"]
    moved = rows["code"].ne(rows["place"]).groupby(rows["place"]).any()
    in_pieces = (
        places.index.isin(boards) & ~moved | places.index.isin(WHOLE_STATES.values()) & moved
    )
    unfit = pd.Series("", index=places.index, dtype=str).case_when(
        [
            (ballots > places["cvap"] + SPARE_BALLOTS, "more ballots than citizens of voting age"),
            (part < TOO_FEW, "too few ballots to be the whole place's"),
            (
                in_pieces & (part < TOO_FEW_FOR_PIECES),
                "a city's board or another part seems missing",
            ),
        ]
    )
    detail = rows["place"] + rows["place"].map(turnout).map(", turnout {:.0%}".format)
    for cause in set(unfit) - {""}:
        table.leave_out(rows["place"].map(unfit) == cause, cause, detail)
    far = (part < 2 / 3) | (part > 3 / 2)
    table.remark(
        rows["place"].map(far).astype(bool), "check it, as it is far from the forecast", detail
    )
    return unfit
