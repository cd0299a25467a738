"""Which race a row of polls is of: by its id, by its state and office, or by its candidates."""

import pandas as pd

from ballotbook.errors import BallotBookError
from ballotbook.history.names import name_likeness
from ballotbook.intake.nominees import PLACE
from ballotbook.intake.readers.shares import candidate_columns
from ballotbook.uploads.places import offices, spelt_id, state_codes
from ballotbook.uploads.table import UserTable
from ballotbook.uploads.values import known_races

# "Maine CD-2", "NE-2", "Maine-2" or "Nebraska 2nd district".
STATE_AND_DISTRICT = r"(?i)^(.*?)(?:(?:'s)?[ -]*(?:CD|district)?[ -]*(\d+)(?:st|nd|rd|th)?\D*)?$"


def poll_places(table: UserTable, races: pd.DataFrame, office: str) -> pd.DataFrame:
    """`office`, `state` and `district`, and `race_id` where the file settles it."""
    typed = table.text("race_id")
    ours = typed.map({text: spelt_id(text) for text in typed.unique()}).notna().any()
    # Publishers have ids of their own, beside the place.
    if table.has("race_id") and (ours or not table.has("office_type")):
        return _by_id(table, races, typed)
    if table.has("poll_source") and not table.has("state"):
        return _by_id(table, races, pd.Series(_race_named(table, races), table.cells.index))
    return _by_place(table, office)


def _by_id(table: UserTable, races: pd.DataFrame, typed: pd.Series) -> pd.DataFrame:
    cycle = races["cycle"].iloc[0]
    is_generic = typed.str.fullmatch(rf"(?i)({cycle}.)?generic(.ballot)?")
    ids = known_races(table, races["race_id"], typed.mask(is_generic, f"{cycle}-generic-US"))
    places = races.set_index("race_id").reindex(ids)[PLACE].set_axis(ids.index)
    state, office = table.text("state"), table.text("office").str.lower()
    state = state_codes(state).fillna(state.str.upper().where(state.str.len() == 2))
    table.refuse(state.notna() & (state != places["state"]), "state", "is not race_id's")
    other_office = office.isin(races["office"]) & (office != places["office"])
    table.refuse(other_office & (places["office"] != "generic"), "office", "is not race_id's")
    return places.assign(race_id=ids)


def _by_place(table: UserTable, usual_office: str) -> pd.DataFrame:
    """FiveThirtyEight leaves the nation blank, and files the generic ballot under the House."""
    place = table.text("state").replace("", "US").str.extract(STATE_AND_DISTRICT)
    state, typed = state_codes(place[0].fillna("")), table.text("office_type", "office")
    table.refuse(state.isna(), "state", "is not a state")
    if table.has("office_type") or table.has("office"):
        office = offices(typed).mask(typed.str.lower().str.startswith("generic"), "generic")
        column = "office_type" if table.has("office_type") else "office"
        table.refuse(office.isna(), column, "is not an office in the forecast")
    elif usual_office:
        office = pd.Series(usual_office, state.index)
    elif table.has("poll_id", "dem_pct") and not table.has("dem_candidate"):
        office = pd.Series("generic", state.index)
    else:
        raise BallotBookError(
            f"{table.path} does not say which office its polls are of. Add a race_id or an office "
            "column or, if all are for president, pass --office president."
        )
    office = office.mask((state == "US") & (office == "house"), "generic")
    table.leave_out((office == "generic") & (state != "US"), "it is of one state", state)
    seat = pd.to_numeric(table.text("seat_number", "district"), errors="coerce")
    # Only a House seat is numbered from one, and a Senate seat's number is no district.
    district = place[1].astype(float).fillna(seat.where(office.isin(["house", "president"])))
    district = district.fillna(0).clip(lower=(office == "house").astype(int))
    return pd.DataFrame({"office": office, "state": state, "district": district})


def _race_named(table: UserTable, races: pd.DataFrame) -> str:
    """Wikipedia leaves the race to the page."""
    names = [name for name, _ in candidate_columns(table).values()]

    def likeness(nominee: str) -> int:
        return max(name_likeness(name, nominee) for name in names)

    sides = races.set_index("race_id")[["dem_candidate", "rep_candidate"]].map(likeness)
    fit = sides.prod(axis="columns")
    best = fit.index[(fit == fit.max()) & (fit > 0)]
    if len(best) != 1:
        raise BallotBookError(
            f"The candidates that head the columns of {table.path} are not the nominees of one "
            "race in the forecast. If they should be, add a race_id column."
        )
    return best[0]
