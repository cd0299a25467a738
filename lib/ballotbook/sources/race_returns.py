"""Senate, governor and House returns: FiveThirtyEight's, and the MIT Election Lab's for 2024."""

import pandas as pd

from ballotbook.calendar import election_day
from ballotbook.reads import data_file
from ballotbook.sources.download import fetch
from ballotbook.store import cached

OFFICES = ("senate", "governor", "house")
SEAT = ["office", "cycle", "state", "seat"]
PLACE = ["cycle", "office", "state", "district"]
ELECTION = [*SEAT, "stage", "special", "date"]
NOT_STATES = ("DC", "PR", "VI")
NOT_VOTES = r"BLANK|VOID|UNDER ?VOTE|OVER ?VOTE|SPOILED|CONTINUING BALLOT|EXHAUSTED|^TOTAL"
CLASSES = {"Class I": "1", "Class II": "2", "Class III": "3"}


@cached
def read_returns() -> pd.DataFrame:
    """A row for each candidate in each election, with ballot lines summed and errors corrected.

    `seat` is the Senate class or the district. `party` is D, R, I for an independent who led one
    side, or O. Scattered write-ins are a candidate with no name.
    """
    lines = pd.concat([_fivethirtyeight(), _election_lab(), _recent_governors()], ignore_index=True)
    lines = lines[~lines["state"].isin(NOT_STATES)].sort_values("party")  # D, then O, then R
    major = lines["party"].where(lines["party"] != "O")
    groups = lines.assign(party=major).groupby([*ELECTION, "person", "name"])
    table = groups.agg(
        party=("party", "first"), won=("won", "max"), fte_race_id=("fte_race_id", "first")
    )
    table = table.assign(party=table["party"].fillna("O"), votes=groups["votes"].sum(min_count=1))
    return _corrected(table.reset_index())


def _fivethirtyeight() -> pd.DataFrame:
    files = [pd.read_csv(fetch(f"fte_{name}_results")).assign(office=name) for name in OFFICES]
    rows = pd.concat(files, ignore_index=True)
    dates = pd.read_csv(fetch("fte_races"), low_memory=False).set_index("id")["date"]
    rounds = rows["ranked_choice_round"].fillna(0)
    rows = rows[
        (rounds == rounds.groupby(rows["race_id"]).transform("max"))
        & ~rows["alt_result_text"].fillna("").str.contains(NOT_VOTES, case=False)
    ]
    seat = rows["office_seat_name"].replace(CLASSES).str.removeprefix("District ").fillna("0")
    return pd.DataFrame(
        {
            "office": rows["office"],
            "cycle": rows["cycle"],
            "state": rows["state_abbrev"],
            "seat": seat.astype(int),
            "stage": rows["stage"],
            "special": rows["special"],
            "date": pd.to_datetime(rows["race_id"].map(dates), format="%m/%d/%y"),
            "fte_race_id": rows["race_id"].astype(float),
            "person": rows["politician_id"].astype("Int64").astype(str).fillna(""),
            "name": rows["candidate_name"].fillna(""),
            "party": rows["ballot_party"].map({"DEM": "D", "REP": "R"}).fillna("O"),
            "votes": rows["votes"],
            "won": rows["winner"].eq(True),
        }
    )


def _election_lab() -> pd.DataFrame:
    """The House in 2024, and North Carolina's voided race of 2018, which keeps no count."""
    rows = pd.read_csv(fetch("medsl_house"), low_memory=False)
    voided = (rows["year"] == 2018) & (rows["state_po"] == "NC") & (rows["district"] == 9)
    rows = rows[((rows["year"] == 2024) | voided) & ~rows["candidate"].str.contains(NOT_VOTES)]
    label = rows["party"].fillna("").where(~rows["writein"].eq(True), "")
    party = label.str.extract(r"^(DEMOCRAT|REPUBLICAN$)")[0].str[0].fillna("O")
    # An unopposed winner with no count is given 1 or -1 votes.
    votes = rows["candidatevotes"].where((rows["candidatevotes"] > 1) & (rows["year"] == 2024))
    seat = [rows["year"], rows["state_po"], rows["district"]]
    total = rows["candidatevotes"].groupby([*seat, rows["candidate"]]).transform("sum")
    return pd.DataFrame(
        {
            "office": "house",
            "cycle": rows["year"],
            "state": rows["state_po"],
            "seat": rows["district"].clip(lower=1),
            "stage": rows["state_po"].map({"LA": "jungle primary"}).fillna("general"),
            "special": False,
            "date": pd.to_datetime(rows["year"].map(election_day)),
            "person": "",
            "name": rows["candidate"].str.title(),
            "party": party,
            "votes": votes,
            "won": (total == total.groupby(seat).transform("max")) & (rows["year"] == 2024),
        }
    )


def _recent_governors() -> pd.DataFrame:
    """The odd years' that FiveThirtyEight lacks: all but Louisiana's, from 2023."""
    rows = pd.read_csv(fetch("governor_recent_results"), thousands=",")
    rows = rows.query("year >= 2023 and year % 2 == 1 and state_abbr != 'LA'")
    races = pd.DataFrame({"cycle": rows["year"], "state": rows["state_abbr"]}).assign(
        office="governor", seat=0, stage="general", special=False, person="",
        date=pd.to_datetime(rows["year"].map(election_day)),
    )  # fmt: skip
    return pd.concat(
        races.assign(
            name=rows[f"{side}_candidate"],
            party=side[0].upper(),
            votes=rows[f"{side}_votes"],
            won=rows[f"{side}_votes"] > rows[f"{other}_votes"],
        )
        for side, other in (("dem", "rep"), ("rep", "dem"))
    )


def _corrected(table: pd.DataFrame) -> pd.DataFrame:
    for fix in pd.read_csv(data_file("corrections/returns.csv")).to_dict("records"):
        in_race = (table[SEAT] == pd.Series(fix)[SEAT]).all(axis="columns")
        (row,) = table.index[in_race & table["name"].str.contains(fix["surname"])]
        value = float(fix["value"]) if fix["field"] == "votes" else fix["value"]
        table.loc[row, fix["field"]] = value
    return table
