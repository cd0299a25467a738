"""Returns as the MIT Election Lab and OpenElections publish them: a row for each candidate."""

import re

import pandas as pd

from ballotbook.errors import BallotBookError
from ballotbook.history.names import name_likeness
from ballotbook.scorecard.folders import election_year
from ballotbook.sources.race_returns import NOT_VOTES
from ballotbook.uploads.places import offices, race_ids, state_codes
from ballotbook.uploads.results import UNKNOWN_RACE, checked_counts, provisional
from ballotbook.uploads.table import UserTable, fate_lines
from ballotbook.uploads.values import counts, parties

LAYOUTS = ["office candidate candidatevotes", "office candidate votes"]
PARTY = ("party", "party_detailed", "party_simplified")
TALLIES = rf"(?i){NOT_VOTES}|BALLOTS|REGISTERED|VOTES CAST|TIMES COUNTED|TURNOUT|TOTALS?$"
TOTAL = r"(?i)(?:.*\W)?totals?(?: votes)?:?|state ?wide|county ?wide|cumulative|all(?: \w+)?"
# OpenElections gives the day, the state and the stage only in a file's name.
FILE_NAME = re.compile(r"(\d{4})\d{4}__([a-z]{2})__(.*)")
# No contested race has drawn so few of its citizens, so a file with fewer holds only part of it.
LEAST_TURNOUT = 0.08
# Of a nominee's rows. Some states mask the counts of their smallest precincts.
MOST_UNREAD = 0.02


def published_results(table: UserTable, races: pd.DataFrame) -> pd.DataFrame:
    """As `typed_results`, indexed by each race's first row. The most votes win."""
    ballot = races.set_index("race_id")
    lines = _counted_once(table, _with_people(table, _lines(table, races), ballot))
    rows = _results(table, lines, ballot.loc[lines["race_id"].unique()])
    return checked_counts(_sound(table), rows, races)


def _sound(table: UserTable) -> UserTable:
    if (sound := table.sound()).cells.empty:
        stop = f"No race in {table.path} can be scored against this forecast."
        raise BallotBookError("\n".join([stop, *fate_lines(table.fates())]))
    return sound


def _lines(table: UserTable, races: pd.DataFrame) -> pd.DataFrame:
    """The rows that count votes for a candidate in one of the races."""
    years = races["race_id"].str[:4]
    named = FILE_NAME.search(table.path.stem.lower())
    file_year, file_state, file_stage = named.groups() if named else ("", "", "")
    year = table.text("year").str.replace(r"\D", "", regex=True).str[:4].replace("", file_year)
    stage = table.text("stage").str.lower().replace("", file_stage)
    runoff = stage.str.contains("runoff") & ~stage.str.contains("pri") | table.flag("runoff")
    late = runoff & (year == str(election_year(races) + 1))
    table.leave_out(~year.isin(["", *years]) & ~late, "another year", year)
    table.leave_out(~runoff & ~stage.str.contains("^$|gen"), "another stage", stage)
    office = offices(table.text("office"))
    table.leave_out(~office.isin(races["office"]), "another office", table.text("office"))
    table.leave_out(table.text("candidate").str.contains(TALLIES), "not a candidate")
    table = _sound(table)
    if not table.has("precinct"):
        table.leave_out(table.cells.duplicated(), "it repeats an earlier row")
    lines = pd.DataFrame(
        {
            "office": office,
            "runoff": runoff,
            "dated": year != "",
            "year": year.mask(late, ""),
            "state": state_codes(table.text("state_po", "state").replace("", file_state)),
            "county": table.text("county_name", "county", "parish", "county_fips"),
            "town": table.text("jurisdiction_name", "town", "municipality"),
            "precinct": table.text("precinct"),
            "mode": table.text("mode"),
            "name": table.text("candidate", *PARTY).str.upper(),
            "provisional": provisional(table),
        }
    ).loc[table.sound().cells.index]
    lines["race_id"] = _races(table, lines, races)
    table = _sound(table)
    column = "candidatevotes" if table.has("candidatevotes") else "votes"
    # An unopposed winner with no count is given -1 votes, or none.
    typed = table.text(column).replace("-1", "")
    votes, party = counts(table, column, typed), parties(table.text(*PARTY))
    return lines.loc[typed.index].assign(
        votes=votes.fillna(0),
        unread=votes.isna() & (typed != ""),
        party=party.mask(table.text("writein").str.lower().isin(["true", "1"]) | (party == "I")),
    )


def _races(table: UserTable, lines: pd.DataFrame, races: pd.DataFrame) -> pd.Series:
    """By place. Where that leaves a doubt, as between two Senate races, the nominees settle it."""
    district = table.text("district")[lines.index]
    district = district.where(district != "", table.text("office")[lines.index])
    seat = district.str.extract(r"([1-9]\d*)")[0].fillna("").str[-2:]
    seat = seat.where(lines["office"] == "house", "")
    special = table.flag("special")[lines.index]
    special |= (district + table.text("office")[lines.index]).str.contains("(?i)special|unexpired")
    state = lines["state"] if lines["state"].notna().any() else _state_named(table, lines, races)
    place = lines["office"] + "-" + state
    # A cycle also holds the governors of the odd year before it.
    held_in = races["race_id"].str[:4].groupby(races["office"] + "-" + races["state"]).max()
    year = lines["year"].mask(lines["year"] == "", place.map(held_in))
    place = year.fillna(str(election_year(races))) + "-" + place + "-" + seat
    regular, extra = (race_ids(place.fillna("") + end, races["race_id"]) for end in ("", "special"))
    ids = extra.where(special & extra.notna(), regular)
    two = extra.notna() & (extra != regular)
    nominees = (races["dem_candidate"] + ";" + races["rep_candidate"]).set_axis(races["race_id"])
    for (name, *pair), rows in lines[two].groupby(["name", regular[two], extra[two]]):
        one, other = (name_likeness(name, nominees[race]) for race in pair)
        if one != other:
            ids[rows.index] = pair[other > one]
    table.leave_out(ids.isna(), UNKNOWN_RACE, place.str.rstrip("-").fillna(""))
    # A special election may share its place and day with the regular one.
    ours = special == ids.str.endswith("special")
    beside = ~ours & ~two & ours.groupby(ids).transform("any").eq(True)
    table.leave_out(beside, "another election for the same seat")
    return ids


def _state_named(table: UserTable, lines: pd.DataFrame, races: pd.DataFrame) -> str:
    """The state with the most nominees in a file that does not say whose it is."""
    names = lines["name"].unique()[:200]
    nominees = races.melt("state", ["dem_candidate", "rep_candidate"]).dropna()
    found = nominees["value"].map(lambda nominee: any(name_likeness(n, nominee) > 1 for n in names))
    states = nominees.loc[found, "state"].value_counts()
    if states.empty or (states > states.iloc[0] / 2).sum() > 1:
        raise BallotBookError(
            f"{table.path} does not say which state it is of, and nor do its candidates: "
            "add a state column."
        )
    return states.index[0]


def _with_people(table: UserTable, lines: pd.DataFrame, ballot: pd.DataFrame) -> pd.DataFrame:
    """Each row's `person`, their `party`, and their `side` if they count for one.

    A nominee is known by name, whatever the party label, or else as their party's leader.
    """
    names = lines.groupby(["race_id", "name"]).agg(size=("votes", "sum"), party=("party", "first"))
    races = ballot.to_dict("index")
    matches = [_nominee(name, races[race]) for race, name in names.index]
    names[["likeness", "side", "person"]] = pd.DataFrame(matches, names.index)
    lines = lines.drop(columns="party").join(names, on=["race_id", "name"])
    lines = lines.sort_values(["likeness", "size"], ascending=False)
    # Counties spell a name in different ways, but two names in one county are two people.
    best = lines.groupby(["race_id", "person", "county", "runoff"])["name"].transform("first")
    named = (lines["likeness"] > 0) & (lines["name"] == best)
    side, race = lines["side"].where(named, ""), lines[["race_id"]].join(ballot, on="race_id")
    known = named.groupby(lines["race_id"]).transform("any")
    table.leave_out(
        ~known & ~lines["dated"], "its candidates are not the nominees", race["race_id"]
    )
    for ours in ("dem", "rep"):
        colleague = (side == "") & (lines["party"] == race[f"{ours}_side"])
        absent = ~(side == ours).groupby(lines["race_id"]).transform("any")
        largest = lines["size"].where(colleague).groupby(lines["race_id"]).transform("max")
        leader = colleague & absent & (lines["size"] == largest)
        detail = lines["race_id"] + ": " + lines["name"]
        cause = "taken for the nominee by party alone"
        table.remark(leader & (race[f"{ours}_candidate"] != ""), cause, detail)
        pooled = race["rule"].isin(["first_round", "ranked_choice"])
        side = side.mask(leader | colleague & pooled, ours)
    party = lines["party"].fillna("I").mask(side == "third", "D")
    party = party.mask(side == "dem", race["dem_side"]).mask(side == "rep", race["rep_side"])
    lines = lines.assign(side=side, party=party, person=lines["person"].where(named, lines["name"]))
    _sound(table)
    return lines[known | lines["dated"]].sort_index()


def _nominee(name: str, race: dict[str, str]) -> tuple[int, str, str]:
    """The nominee whose name is most like this one: how like, their side, and who they are."""
    return max(
        (name_likeness(name, nominee), side, nominee)
        for side in ("dem", "rep", "third")
        for nominee in race[f"{side}_candidate"].split(";")
    )


def _counted_once(table: UserTable, lines: pd.DataFrame) -> pd.DataFrame:
    """Where a total stands beside its parts, the larger is kept, since either may be unfinished."""
    levels = ["county", "town", "precinct", "mode"]
    while levels:
        level = lines[levels.pop()]
        keys = lines.groupby(["race_id", "runoff", "person", *levels]).ngroup()
        votes = lines["votes"]
        unnamed_sum = (level == "") & (2 * votes == votes.groupby(keys).transform("sum"))
        is_total = level.str.fullmatch(TOTAL) | unnamed_sum & (level != "").any()
        totals, parts = (
            votes.where(rows).groupby(keys).transform("sum", min_count=1)
            for rows in (is_total, ~is_total)
        )
        twice = is_total & (parts >= totals) | ~is_total & (totals > parts)
        table.leave_out(twice, "its votes are also in a total or its parts")
        lines = lines[~twice]
    return lines


def _results(table: UserTable, lines: pd.DataFrame, ballot: pd.DataFrame) -> pd.DataFrame:
    """A runoff decides the winner, and November the share."""
    race = lines.assign(row=lines.index, local=lines["county"] + lines["precinct"] != "")
    race = race.groupby("race_id").agg(
        row=("row", "min"),
        local=("local", "any"),
        counties=("county", "nunique"),
        provisional=("provisional", "any"),
    )
    race, november = race.loc[ballot.index], lines[~lines["runoff"]]
    total = november.groupby("race_id")["votes"].sum().reindex(ballot.index)
    dem, rep = (
        november[november["side"] == side].groupby("race_id")["votes"].sum().reindex(ballot.index)
        for side in ("dem", "rep")
    )
    last = lines[lines["runoff"] == lines.groupby("race_id")["runoff"].transform("any")]
    people = last.groupby(["race_id", "person", "party"], as_index=False)["votes"].sum()
    field = people.sort_values("votes", ascending=False).groupby("race_id")
    leader, second = (field.nth(n).set_index("race_id").reindex(ballot.index) for n in (0, 1))
    short = 2 * leader["votes"] <= field["votes"].sum()[ballot.index]
    unread = lines[lines["side"] != ""].groupby(["race_id", "side"])["unread"].mean()
    unread = unread.groupby("race_id").max().reindex(ballot.index) > MOST_UNREAD

    contested = ballot["dem_share"].notna()
    one_sided = total.notna() & ~((dem > 0) & (rep > 0))
    few = race["local"] & (total < LEAST_TURNOUT * ballot["electorate"])
    partial = contested & (unread | one_sided | few)
    needs_runoff = ballot["rule"].isin(["runoff", "first_round"]) & short
    uncalled = contested & (needs_runoff | (leader["votes"] == second["votes"]))
    first_choices = contested & (ballot["rule"] == "ranked_choice") & short
    some_counties = (ballot["office"] != "house") & (race["counties"] > 1)
    some_counties &= race["counties"] < 0.9 * ballot["counties"]
    for note, races, cause in (
        (table.leave_out, partial, "only part of the race's count is there"),
        (table.remark, uncalled, "uncalled, since nobody has the votes to win outright"),
        (table.remark, first_choices, "first choices only: a provisional winner, and no share"),
        (table.remark, some_counties, "provisional, since counties are missing"),
    ):
        note(lines["race_id"].isin(races.index[races]), cause, lines["race_id"])
    rows = race[["row"]].assign(
        winner_party=leader["party"].mask(uncalled, ""),
        dem_votes=dem,
        rep_votes=rep,
        total_votes=total,
        actual_share=(dem / (dem + rep)).mask(one_sided | first_choices),
        provisional=race["provisional"] | first_choices | some_counties,
        unfit=first_choices.map({True: "first choices only", False: ""}),
    )
    return rows[~partial].reset_index().set_index("row")
