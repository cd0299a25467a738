"""A table of results, a row for each race, checked against what is known of the races."""

from pathlib import Path

import pandas as pd

from ballotbook.errors import BallotBookError
from ballotbook.uploads.places import nearest_races, race_ids
from ballotbook.uploads.reading import read_table
from ballotbook.uploads.table import YES_OR_NO, UserTable
from ballotbook.uploads.values import counts, decimals, parties

LAYOUTS = [
    f"race_id winner_party {figures}"
    for figures in (
        "dem_votes rep_votes",
        "dem_share",
        "ind_votes rep_votes",
        "ind_share rep_share",
    )
]
ALIASES = {
    "race": "race_id", "raceid": "race_id", "winnerparty": "winner_party",
    "demvotes": "dem_votes", "repvotes": "rep_votes", "indvotes": "ind_votes",
    "demshare": "dem_share", "repshare": "rep_share", "indshare": "ind_share",
    "rep_pct": "rep_share", "ind_pct": "ind_share",
}  # fmt: skip
UNCALLED = r"(?i)|\?|tbd|uncalled|not called|undecided|pending|runoff|recount|too close to call"
FINAL = (
    r"(?i)(?:final|certified|official)(?:\W+(?:final|certified|official|results?|count|on|\d+))*\W*"
)
UNKNOWN_RACE = "not a race in the forecast"
MARKED_UNFIT = "marked unfit"
# Montana's one district of 2020, the largest, cast 601,509 votes.
MOST_DISTRICT_VOTES = 900_000
# Below this part of the two sides' votes, a candidate is plainly a minor one.
MINOR = 0.12


def read_results(path: Path, races: pd.DataFrame) -> pd.DataFrame:
    return typed_results(read_table(path, LAYOUTS, ALIASES), races)


def typed_results(table: UserTable, races: pd.DataFrame) -> pd.DataFrame:
    """By row: `race_id` (as typed, if not in `races`), `winner_party` ("" if uncalled), the sides'
    votes, the two-party `actual_share`, `provisional`, and in `unfit` any fault in the count."""
    typed = table.text("race_id")
    ids = race_ids(typed, races["race_id"])
    if ids.isna().all():
        raise BallotBookError(
            f"No race_id in {table.path} is in the forecast, which has {races['race_id'].iloc[0]}."
        )
    hints = nearest_races(typed[ids.isna()], races["race_id"])
    table.leave_out(ids.isna(), UNKNOWN_RACE, typed.str[:60].map(repr) + hints)
    unknown = pd.DataFrame({"race_id": typed[ids.isna()].drop_duplicates()})
    table = table.sound()
    ids = ids[table.cells.index]
    ballot = races.set_index("race_id").loc[ids].set_axis(ids.index)
    given = pd.DataFrame({side: counts(table, f"{side}_votes") for side in ("dem", "rep", "ind")})
    votes, shares = two_sides(given, ballot), _typed_shares(table, ballot)
    # A zero on either side means that the votes are not in, or that one party had no candidate.
    share = (votes["dem"] / (votes["dem"] + votes["rep"])).where((votes > 0).all(axis="columns"))
    total = counts(table, "total_votes")
    unfit = table.text("unfit")
    rows = pd.DataFrame(
        {
            "race_id": ids,
            "dem_votes": votes["dem"],
            "rep_votes": votes["rep"],
            "total_votes": total.fillna(given.sum(axis="columns").where(given["ind"].notna())),
            "actual_share": share.fillna(shares),
            "provisional": provisional(table),
            "unfit": unfit.str.lower()
            .map(YES_OR_NO)
            .ne(False)
            .map({True: MARKED_UNFIT, False: ""}),
        }
    )
    rows["winner_party"] = _winners(table, ballot, rows["actual_share"])
    table.remark(rows["unfit"] != "", f"{MARKED_UNFIT}: only the winner is scored", unfit)
    rows = once_each(table, rows.loc[table.sound().cells.index], "race_id", "race_id")
    return pd.concat(
        [checked_counts(table, rows, races), unknown.assign(provisional=False, unfit="")]
    )


def two_sides(given: pd.DataFrame, ballot: pd.DataFrame) -> pd.DataFrame:
    """`dem` and `rep`, from those and `ind`, where an independent may be one of the sides.

    Users put such an independent in either column. If both are filled, the other figure is the
    third nominee's or a minor candidate's; if neither looks minor, the side is left empty.
    """
    sides, ind = given[["dem", "rep"]].copy(), given["ind"]
    three_way = ballot["third_candidate"].fillna("") != ""
    for side, other in (("dem", "rep"), ("rep", "dem")):
        both = given[[side, "ind"]]
        larger, smaller = both.max(axis="columns"), both.min(axis="columns", skipna=False)
        clear = larger.mask(smaller > MINOR * (larger + given[other]))
        stands_in = (ballot[f"{side}_side"] == "I") & ind.notna()
        sides[side] = given[side].mask(stands_in, ind.where(three_way, clear))
    return sides


def _typed_shares(table: UserTable, ballot: pd.DataFrame) -> pd.Series:
    """`dem_share` alone is of the two sides' votes. With `rep_share`, both may be of all votes."""
    columns = {side: f"{side}_share" for side in ("dem", "rep", "ind")}
    numbers = pd.DataFrame({side: decimals(table, column) for side, column in columns.items()})
    marked = pd.DataFrame({side: table.text(c).str.endswith("%") for side, c in columns.items()})
    # A column of bare numbers is in per cent if every row's largest is plainly so.
    largest = numbers.mask(marked).drop(columns="ind").max(axis="columns")
    given = numbers.mask(marked | (largest[largest > 0] > 1).all(), numbers / 100)
    for side, column in columns.items():
        wrong = (given[side] < 0) | (given[side] > 1)
        table.refuse(wrong, column, "is not a share: write 0.52 or 52% in every row")
    sides = two_sides(given, ballot)
    table.refuse(sides.sum(axis="columns") > 1.015, "rep_share", "takes the total over 100%")
    alone = given[["rep", "ind"]].isna().all(axis="columns")
    share = given["dem"].where(alone, sides["dem"] / (sides["dem"] + sides["rep"]))
    return share.where(share.between(0, 1, inclusive="neither"))


def _winners(table: UserTable, ballot: pd.DataFrame, share: pd.Series) -> pd.Series:
    typed = table.text("winner_party")
    winner = parties(typed).mask(typed.str.fullmatch(UNCALLED), "")
    table.refuse(winner.isna(), "winner_party", "is not D, R, I, or blank if uncalled")
    two_way = ballot["third_candidate"].fillna("") == ""
    for side, party, trails in (("dem", "D", share < 0.5), ("rep", "R", share > 0.5)):
        mislabelled = two_way & (ballot[f"{side}_side"] == "I") & (winner == party) & ~trails
        table.refuse(mislabelled, "winner_party", "should be I: that side is an independent's")
    return winner


def provisional(table: UserTable) -> pd.Series:
    """A status counts as final only if it says so. A blank one does too, unless others say so."""
    marked = table.choices("provisional", YES_OR_NO | {"provisional": True}, "yes, no or blank")
    status = table.text("status")
    final = status.str.fullmatch(FINAL)
    unsure = marked.eq(True) | table.flag("unofficial") | ~final & ((status != "") | final.any())
    for column in filter(table.has, ("final", "certified")):
        unsure |= ~table.text(column).str.lower().map(YES_OR_NO).fillna(True).astype(bool)
    for column in table.cells.filter(regex="^(pct|percent|share)_(reporting|counted|in)$"):
        counted = decimals(table, column)
        unsure |= counted < (100 if counted.max() > 1 else 1)
    return unsure


def checked_counts(table: UserTable, rows: pd.DataFrame, races: pd.DataFrame) -> pd.DataFrame:
    """A count that cannot be right is marked `unfit`, and its race keeps its winner.

    `races` may have an `electorate`: about how many citizens of voting age each one has.
    """
    facts = ["office", "dem_side", "rep_side", "rule", "dem_candidate", "rep_candidate"]
    ballot = races.set_index("race_id").reindex(rows["race_id"], columns=[*facts, "electorate"])
    ballot = ballot.set_axis(rows.index)
    votes = rows["dem_votes"] + rows["rep_votes"]
    house = ballot["office"] == "house"
    too_many = (votes > ballot["electorate"] * (1 + 0.25 * house)) | house & (
        votes > MOST_DISTRICT_VOTES
    )
    lead = rows["actual_share"] - 0.5
    trails = (rows["winner_party"] == ballot["dem_side"]) & (lead < 0)
    trails |= (rows["winner_party"] == ballot["rep_side"]) & (lead > 0)
    pooled = ballot[["dem_candidate", "rep_candidate"]].map(lambda names: ";" in str(names))
    must_lead = (ballot["rule"] == "plurality") & ~pooled.any(axis="columns") & ~rows["provisional"]
    faults = {
        "more votes than citizens of voting age": too_many,
        "more votes than total_votes": votes > rows["total_votes"],
        "the winner has fewer votes": trails & must_lead,
    }
    figures = rows["race_id"] + votes.map(", {:,.0f} votes".format).where(votes.notna(), "")
    for cause, wrong in faults.items():
        table.remark(wrong, f"{cause}: only the winner is scored", figures)
        rows = rows.assign(unfit=rows["unfit"].mask(wrong, cause))
    return rows


def once_each(table: UserTable, rows: pd.DataFrame, key: str, column: str) -> pd.DataFrame:
    """A row that only repeats another adds nothing; rows that contradict each other are wrong."""
    first = rows.index.to_series().groupby(rows[key]).transform("first")
    table.leave_out(rows.duplicated(), "it repeats an earlier row", first.map("row {}".format))
    rows = rows.drop_duplicates()
    hint = first.map(": it is also in row {}".format)
    table.refuse(rows.duplicated(key), column, "is given twice, with other figures", hint)
    table.refuse(rows.duplicated(key, keep=False), column, "is given twice, with other figures")
    return rows.drop_duplicates(key, keep=False)
