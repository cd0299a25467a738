"""The rows of a file that may count votes in our races, as `lines` in one layout.

A line that is not counted has a cause in `left_out`. One that may be wrong has a cause in `doubt`,
and in `at_stake` the votes by which it could move its race.
"""

import re
from dataclasses import replace

import pandas as pd

from ballotbook.errors import BallotBookError
from ballotbook.scorecard.folders import election_year
from ballotbook.scorecard.returns.votes import read_votes
from ballotbook.uploads.places import offices, state_codes
from ballotbook.uploads.results import provisional
from ballotbook.uploads.table import LEFT_OUT, UserTable, converted, fate_lines, matches
from ballotbook.uploads.values import parties

PARTY = ("party", "party_detailed", "party_simplified")
# OpenElections gives the day, the state and the stage only in a file's name.
FILE_NAME = re.compile(r"(?P<year>\d{4})(?P<month>\d\d)\d\d__(?P<state>[a-z]{2})__(?P<stage>.*)")
TALLY = (
    r"\b(BLANKS?|VOIDS?|(UNDER|OVER)\W?VOTE[SD]?|SPOILED|EXHAUSTED|BALLOTS?|REGISTERED|VOTES CAST"
    r"|TIMES CAST|COUNTED|TURNOUT|TOTALS?|TOTALVOTES)\b"
)
# Parties whose line on the ballot is often a nominee's, and is sometimes given with no name.
SECOND_LINE = r"^(WORKING FAMILIES|WOR|CONSERVATIVE|CON|INDEPENDEN(T|CE)|MODERATE)( PARTY)?$"
SPECIAL = "special|unexpired"
NO_COUNT = "it has no count"


def read_lines(table: UserTable, races: pd.DataFrame) -> pd.DataFrame:
    """By row: its election, its place, a candidate's `name` and `party`, and their `votes`."""
    table = _of_our_elections(table, races)
    year, stage, office = _year(table), _stage(table), table.text("office")
    is_runoff = matches(stage, "runoff") | table.flag("runoff")
    district, party = table.text("district", "office"), table.text(*PARTY)
    state = table.text("state_po", "state").replace("", named(table, "state"))
    county = _label(table.text("county_name", "county", "parish"))
    votes, hidden = read_votes(table, county)
    lines = pd.DataFrame(
        {
            "year": year.mask(year == str(election_year(races) + 1), ""),
            "dated": year != "",
            "runoff": is_runoff,
            "special": table.flag("special") | matches(stage + office + district, SPECIAL),
            "state": state_codes(state),
            "office": offices(office),
            "seat": converted(district, _seat),
            "county": county,
            "fips": _label(table.text("county_fips", "fips")),
            "town": _label(table.text("jurisdiction_name", "town", "municipality")),
            "precinct": _label(table.text("precinct")),
            "mode": _label(table.text("mode")),
            "ballot_line": _label(party),
            "name": converted(table.text("candidate", *PARTY), str.upper, "category"),
            "party": _party(table, party),
            "votes": votes,
            "provisional": _provisional(table),
            "content": pd.util.hash_pandas_object(table.cells, index=False),
        }
    ).assign(left_out="", doubt="", at_stake=0.0)
    lines = leave_out(lines, matches(lines["name"], TALLY), "not a candidate")
    lines = doubt(lines, hidden > 0, "counts are masked or blank", hidden)
    is_nameless = matches(lines["name"], SECOND_LINE)
    lines = doubt(lines, is_nameless, "a party’s line does not say whose it is", votes)
    causes = {row: remark[1] for row, remark in table.remarks.items() if remark[0] == LEFT_OUT}
    refusal = lines.index.to_series().map(causes.get).astype(str)
    lines = doubt(lines, refusal.notna(), "rows cannot be read", votes)
    lines = leave_out(lines, refusal.notna(), refusal)
    return leave_out(lines, votes.isna(), NO_COUNT)


def counted(lines: pd.DataFrame) -> pd.DataFrame:
    return lines[lines["left_out"] == ""]


def leave_out(lines: pd.DataFrame, rows: pd.Series, cause: str | pd.Series) -> pd.DataFrame:
    """The first cause stands. `rows` may be of only some lines."""
    rows = _still_counted(lines, rows)
    return lines.assign(left_out=lines["left_out"].mask(rows, cause)) if rows.any() else lines


def doubt(
    lines: pd.DataFrame, rows: pd.Series, cause: str, at_stake: float | pd.Series
) -> pd.DataFrame:
    """Where the votes at stake are not known, they are NaN."""
    rows = _still_counted(lines, rows)
    if not rows.any():
        return lines
    return lines.assign(
        doubt=lines["doubt"].mask(rows, cause), at_stake=lines["at_stake"].mask(rows, at_stake)
    )


def _still_counted(lines: pd.DataFrame, rows: pd.Series) -> pd.Series:
    return rows.reindex(lines.index, fill_value=False) & (lines["left_out"] == "")


def group_numbers(lines: pd.DataFrame, *columns: str | pd.Series) -> pd.Series:
    """One number for each combination, in order of appearance, since numbers group quickly."""
    return lines.groupby(list(columns), sort=False, dropna=False).ngroup()


def named(table: UserTable, part: str) -> str:
    """What the file's name gives as its `year`, `month`, `state` or `stage`."""
    found = FILE_NAME.search(table.path.stem.lower())
    return found[part] if found else ""


def nothing_to_score(table: UserTable) -> BallotBookError:
    stop = f"No race in {table.path} can be scored against this forecast."
    return BallotBookError("\n".join([stop, *fate_lines(table.fates())]))


def _of_our_elections(table: UserTable, races: pd.DataFrame) -> UserTable:
    year, stage, office = _year(table), _stage(table), table.text("office")
    cycle = election_year(races)
    is_late_runoff = matches(stage, "runoff") & (year == str(cycle + 1))
    is_our_year = year.isin(["", *races["race_id"].str[:4].unique()]) | is_late_runoff
    table.leave_out(~is_our_year, "another year", year)
    is_general = matches(stage, "^$|gen|runoff|special") & ~matches(stage, "primary|^pri")
    is_early = named(table, "year") == str(cycle) and named(table, "month") < "11"
    table.leave_out(~is_general | is_early, "another stage", stage)
    table.leave_out(~offices(office).isin(races["office"]), "another office", office)
    if (table := table.sound()).cells.empty:
        raise nothing_to_score(table)
    return table


def _year(table: UserTable) -> pd.Series:
    in_name = named(table, "year")
    return converted(table.text("year"), lambda text: re.sub(r"\D", "", text)[:4] or in_name)


def _stage(table: UserTable) -> pd.Series:
    return table.text("stage").replace("", named(table, "stage"))


def _seat(district: str) -> str:
    number = re.search(r"[1-9]\d*", district)
    return number[0][-2:].zfill(2) if number else ""


def _label(text: pd.Series) -> pd.Series:
    return converted(text, lambda name: name.lower().removeprefix("not available"), "category")


def _party(table: UserTable, label: pd.Series) -> pd.Series:
    """D, R, I, or blank if it is not known. A write-in is no party's nominee."""
    simplified = parties(table.text("party_simplified"))
    party = parties(label).fillna(simplified.mask(simplified == "I"))
    return party.mask(matches(table.text("writein"), "^(true|1)$")).fillna("")


def _provisional(table: UserTable) -> pd.Series:
    """A `provisional` column of numbers counts provisional ballots, and is no flag."""
    if matches(table.text("provisional"), r"\d|\*").any():
        table = replace(table, cells=table.cells.drop(columns="provisional"))
    return provisional(table)
