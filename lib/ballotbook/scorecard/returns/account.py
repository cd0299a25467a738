"""The rule. Every vote in a contest is with a side, with others, or left out for a named cause.

A count is whole only if next to nothing is in doubt, no place lacks a side, and its total is
plausible beside the ballots that we expect. Otherwise it is partial.
"""

import pandas as pd

from ballotbook.scorecard.returns import coverage
from ballotbook.scorecard.returns.lines import NO_COUNT, counted, doubt, group_numbers, leave_out
from ballotbook.scorecard.returns.once import TOTAL
from ballotbook.scorecard.returns.sides import SIDES
from ballotbook.uploads.results import UNKNOWN_RACE
from ballotbook.uploads.table import matches

# Of the votes counted. So many could move a share by a quarter of a point.
NEXT_TO_NOTHING = 0.005
# Files leave out rows of nought, so in a smaller place than the first a side may have no row. In a
# larger place than the second, even a nought is not believed.
SMALL_PLACE, LARGE_PLACE = 500, 2_000
PLACE = ["contest", "county", "fips", "town", "precinct", "seat"]
ONE_SIDED = "its place has no count for the other side"
LACKS_A_SIDE, HAS_NO_SIDE = "a place lacks one side", "one side has no votes"


def without_one_sided_places(lines: pd.DataFrame, contests: pd.DataFrame) -> pd.DataFrame:
    """They would tilt the share. Where a side is in no place at all, there is no share to tilt."""
    rows = counted(lines)
    rows = rows[rows["contest"].isin(contests.index[contests["dem_share"].notna()])]
    place = group_numbers(rows, *PLACE)
    by_mode = ~matches(rows["mode"], f"^$|{TOTAL}").groupby(place).transform("any")
    cell = rows["cell"].where(by_mode, -1 - place)
    votes = pd.DataFrame({side: rows["votes"].where(rows["side"] == side) for side in SIDES})
    has_both = (votes.groupby(rows["contest"]).transform("sum") > 0).all(axis="columns")
    here = votes.groupby(cell).transform("sum", min_count=1)
    size = here.sum(axis="columns")
    is_absent = here.isna().any(axis="columns") & has_both & (size > 0)
    is_nought = (here == 0).any(axis="columns") & has_both & (size >= LARGE_PLACE)
    lacks = is_absent & (size >= SMALL_PLACE) | is_nought
    lines = doubt(lines, is_absent & ~lacks, "small places have only one side", lines["votes"])
    lines = doubt(lines, lacks, LACKS_A_SIDE, 2 * lines["votes"])
    return leave_out(lines, lacks, ONE_SIDED)


def with_unknown_counts(lines: pd.DataFrame) -> pd.DataFrame:
    """A count that cannot be read, or is blank in a precinct that has none, is taken to be as
    large as its candidate's others."""
    is_blank = (lines["left_out"] == NO_COUNT) & (lines["doubt"] == "")
    is_blank &= (lines["precinct"] != "") | (lines["town"] != "")
    if is_blank.any():
        is_blank &= lines["votes"].isna().groupby(group_numbers(lines, *PLACE)).transform("all")
    usual = lines.groupby(["contest", "name"])["votes"].transform("mean").fillna(0)
    return lines.assign(
        doubt=lines["doubt"].mask(is_blank, "precincts have no counts"),
        at_stake=lines["at_stake"].mask(is_blank).fillna(usual),
    )


def accounts(
    lines: pd.DataFrame, ballot: pd.DataFrame, pools: pd.DataFrame, unread: float
) -> pd.DataFrame:
    """By contest in the file: where its votes went, the votes `at_stake`, whether it is `partial`,
    and the `reason`. `unread` is the part of the file's rows that could not be split into cells."""
    votes, is_counted = lines["votes"].fillna(0), lines["left_out"] == ""
    parts = {
        "file_votes": votes,
        "dem_votes": votes.where(is_counted & (lines["side"] == "dem"), 0),
        "rep_votes": votes.where(is_counted & (lines["side"] == "rep"), 0),
        "other_votes": votes.where(is_counted & (lines["side"] == ""), 0),
        "left_out_votes": votes.mask(is_counted, 0),
    }
    sums = pd.DataFrame(parts).groupby(lines["contest"]).sum()
    table = ballot.join(sums.set_axis(sums.index.astype(str)), how="inner")
    table["counted"] = table["file_votes"] - table["left_out_votes"]

    faults = pd.concat(
        [
            _doubts(lines),
            _fault(table["counted"] * unread, "rows of the file cannot be read"),
            _fault(_strays(lines, table), "rows of the state are of no known district"),
            _fault(coverage.room(table)[_has_no_side(lines, table)], HAS_NO_SIDE),
            coverage.shortfalls(table, ballot, pools),
        ]
    )
    table["at_stake"] = faults["at_stake"].groupby(level=0).sum().reindex(table.index).fillna(0)
    negligible = NEXT_TO_NOTHING * table["counted"]
    lacks_a_side = faults["cause"].isin([LACKS_A_SIDE, HAS_NO_SIDE])
    is_in_doubt = table["at_stake"] > negligible
    table["partial"] = is_in_doubt | table.index.isin(faults.index[lacks_a_side])
    faults = faults[lacks_a_side | (faults["at_stake"] > negligible.reindex(faults.index) / 10)]
    said = faults["cause"] + (" (" + faults["example"] + ")").where(faults["example"] != "", "")
    said = said.iloc[(-faults["at_stake"]).argsort(kind="stable")]
    table["reason"] = said.groupby(level=0).agg("; ".join).reindex(table.index).fillna("")
    table["left_out_causes"] = _left_out_causes(lines).reindex(table.index).fillna("")
    return table


def _fault(at_stake: pd.Series, cause: str) -> pd.DataFrame:
    return at_stake[at_stake > 0].to_frame("at_stake").assign(cause=cause, example="")


def _has_no_side(lines: pd.DataFrame, table: pd.DataFrame) -> pd.Series:
    """But a runoff may be between two of one party."""
    runoffs = counted(lines[lines["contest"].isin(table.index[table["runoff"]])])
    people = runoffs.groupby(runoffs["contest"].astype(str))["person"].nunique()
    lacks_one = (table["dem_votes"] == 0) | (table["rep_votes"] == 0)
    return table["dem_share"].notna() & lacks_one & ~table.index.isin(people.index[people > 1])


def _doubts(lines: pd.DataFrame) -> pd.DataFrame:
    rows = lines[(lines["at_stake"] > 0) & (lines["contest"] != "")]
    found = rows.groupby(["contest", "doubt"], as_index=False).agg(
        at_stake=("at_stake", "sum"), first=("row", "min"), rows=("row", "size")
    )
    more = (found["rows"] - 1).map(" and {:,} more".format).where(found["rows"] > 1, "")
    found["example"] = "row " + found.pop("first").astype(str) + more.astype(str)
    found = found.rename(columns={"doubt": "cause"}).astype({"contest": str})
    return found.set_index("contest").drop(columns="rows")


def _strays(lines: pd.DataFrame, table: pd.DataFrame) -> pd.Series:
    """Votes with no district, or one that the state has not, could be any district's."""
    rows = lines[lines["left_out"] == UNKNOWN_RACE]
    pool = rows["sought"].astype(str).str.replace(r"(-\d\d)?$", "", regex=True) + "-districts"
    return table["pool"].map(rows["votes"].groupby(pool).sum()).astype(float)


def _left_out_causes(lines: pd.DataFrame) -> pd.Series:
    rows = lines[(lines["left_out"] != "") & (lines["votes"] > 0)]
    sums = rows.groupby(["contest", "left_out"], as_index=False)["votes"].sum()
    said = sums["left_out"] + sums["votes"].map(" ({:,.0f})".format).astype(str)
    return said.groupby(sums["contest"].astype(str)).agg("; ".join)
