"""Voter files to a roll. DuckDB sorts and joins them on disk, so they may outgrow memory."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd

from ballotbook.errors import BallotBookError
from ballotbook.voters.columns import BLANKS, Codes, choose_columns
from ballotbook.voters.dates import read_dates
from ballotbook.voters.files import HEADER_WITHIN, VoterFile, recognise, sources
from ballotbook.voters.layout import Layout, built_in, plain
from ballotbook.voters.roll import EPOCH, YEAR, Roll, day_number
from ballotbook.voters.staging import Staging

MOST_DISTRICTS = 50_000
MOST_ELECTIONS = 2_000
OLDEST, YOUNGEST = 115, 15
# A county this large with no vote on record has lost its history file.
SURELY_VOTED = 200
SETTINGS: dict[str, Any] = {"memory_limit": "1200MB", "threads": 2, "enable_external_access": False}

type Database = duckdb.DuckDBPyConnection


def read_roll(
    paths: Sequence[Path],
    by: str,
    election: date,
    layout: Layout | None = None,
    encoding: str | None = None,
    as_of: date | None = None,
) -> Roll:
    """Voters come out in order of id, so the order of files and rows changes nothing."""
    files = _open(paths, layout, encoding)
    layout = files[0].layout
    # Two-digit years of registration may run past an election that is being replayed.
    latest_year = election.year + 10
    chosen = [choose_columns(file, by, latest_year) for file in files]
    if not any("district" in columns.roles for columns in chosen):
        raise BallotBookError("These files hold voting history only: add the list of voters.")
    if not any(columns.elections or "election" in columns.roles for columns in chosen):
        raise BallotBookError(
            "These files hold no voting history: add the history file, or columns headed with "
            "each election's date."
        )
    with _scratch_database() as database:
        staging = Staging(database, Codes(layout))
        for file, columns in zip(files, chosen, strict=True):
            staging.add(file, columns)
        notes = list(_about_files(staging, [name for c in chosen for name in c.undated]))
        _date_table(database, "people", "born", election.year - YOUNGEST)
        _date_table(database, "people", "registered", latest_year)
        _date_table(database, "ballots", "election", latest_year)
        repeats_expected = any({"district", "election"} <= c.roles.keys() for c in chosen)
        notes = _list_voters(database, layout, repeats_expected) + notes
        votes, unmatched = _votes(staging)
        notes += unmatched
        district = _districts(database, by, plain(by) in map(plain, layout.within_county))
        facts = _facts(database)
        ids = database.sql("SELECT id FROM voters ORDER BY voter").to_arrow_table()["id"]
        _check_counties(database, facts["county"], votes)

    registered = facts["registered"]
    registered[registered < day_number(date(1901, 1, 1))] = np.nan  # a placeholder
    as_of = as_of or _file_date(registered, votes)
    today = day_number(as_of)
    born = np.where(np.isnan(facts["born"]), today - (facts["age"] + 0.5) * YEAR, facts["born"])
    born[(born < today - OLDEST * YEAR) | (born > today - YOUNGEST * YEAR)] = np.nan
    unknown = {
        "Voters with no usable date of birth, taken to be adults": np.isnan(born),
        "Voters with no usable registration date, taken to be of long standing": np.isnan(
            registered
        ),
        f"Voters with no {by}, who count towards no district": district.isna(),
    }
    notes += [f"{what}: {rows.sum():,}." for what, rows in unknown.items() if rows.any()]
    return Roll(ids.to_pandas(), born, registered, facts["precinct"], district, votes, as_of, notes)


@contextmanager
def _scratch_database() -> Iterator[Database]:
    with tempfile.TemporaryDirectory(prefix="ballotbook-") as scratch:
        try:
            with duckdb.connect(Path(scratch) / "voters.duckdb", config=SETTINGS) as database:
                database.execute("SET enable_progress_bar = false")
                yield database
        except (duckdb.IOException, duckdb.OutOfMemoryException) as error:
            raise BallotBookError(
                f"There is too little memory, or room in {tempfile.gettempdir()}, for these files: "
                "set TMPDIR to a larger disk, or give fewer counties."
            ) from error


def _open(paths: Sequence[Path], layout: Layout | None, encoding: str | None) -> list[VoterFile]:
    """With no layout given, the first file chooses it for the rest."""
    layouts = [
        replace(one, encoding=encoding or one.encoding)
        for one in ([layout] if layout else built_in())
    ]
    try:
        for one in layouts:
            "".encode(one.encoding)
    except LookupError as error:
        raise BallotBookError(
            f"There is no encoding {one.encoding!r}: try utf-8, cp1252 or utf-16."
        ) from error
    files = []
    for source in sources(paths):
        folders = {part.lower() for part in Path(source.member or "").parent.parts}
        if any(folders & set(one.skip_folders) for one in layouts):
            continue
        file = next(filter(None, (recognise(source, one) for one in layouts)), None)
        if file is None:
            raise BallotBookError(f"{source} {_expected(layouts)}.")
        files.append(file)
        layouts = [file.layout]
    if not files:
        raise BallotBookError("Give the voter file, or --sample to try a synthetic one.")
    return files


def _expected(layouts: list[Layout]) -> str:
    if len(layouts) == 1 and layouts[0].fields:
        counts = " or ".join(layouts[0].fields)
        return f"does not have the {counts} tab-separated fields of the {layouts[0].name} layout"
    names = " or ".join(one.columns["id"][0] for one in reversed(layouts) if not one.fields)
    return f"has no column named {names} in its first {HEADER_WITHIN} lines (see --layout)"


def _about_files(staging: Staging, undated: list[str]) -> Iterator[str]:
    def tally(counts: Counter[str]) -> str:
        ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
        more = ", and others" if len(ranked) > 10 else ""
        return ", ".join(f"{name} ({times:,})" for name, times in ranked[:10]) + more

    if lost := staging.unreadable:
        yield f"Unreadable rows left out: {lost.total():,}, in {tally(lost)}."
    if staging.codes.counted:
        yield f"Codes counted as votes: {tally(staging.codes.counted)}."
    if staging.codes.unknown:
        yield f"Unknown codes, not counted as votes: {tally(staging.codes.unknown)}."
    if undated:
        yield f"Columns left out for want of a full date: {', '.join(dict.fromkeys(undated))}."


def _date_table(database: Database, table: str, column: str, latest_year: int) -> None:
    """Each spelling is read once, however many voters share it."""
    counts = dict(database.sql(f"SELECT {column}, count(*) FROM {table} GROUP BY ALL").fetchall())
    days = read_dates((text for text in counts if text.lower() not in BLANKS), latest_year)
    unread = sum(counts[text] for text, day in days.items() if day is None)
    if 2 * unread > sum(counts[text] for text in days):
        what = {"born": "birth", "registered": "registration"}.get(column, column)
        raise BallotBookError(f"Most {what} dates cannot be read: write them as 2018-10-25.")
    known = {text: day_number(day) for text, day in days.items() if day}
    lookup = pd.DataFrame(
        {
            "text": pd.Series(list(known), dtype="string"),
            "day": np.array([*known.values()], "int32"),
        }
    )
    database.from_df(lookup).create(f"{column}_days")


def _list_voters(database: Database, layout: Layout, repeats_expected: bool) -> list[str]:
    """Of two entries with one id, the live and later registration is kept."""
    database.execute(
        """
        CREATE TABLE voters AS
        SELECT (row_number() OVER (ORDER BY id) - 1)::INTEGER AS voter, * FROM (
            SELECT DISTINCT ON (id) id, b.day AS born, r.day AS registered, county, district,
                TRY_CAST(replace(age, ',', '.') AS FLOAT) AS age,
                county || '/' || lower(if(precinct = '', district, precinct)) AS precinct
            FROM people
            LEFT JOIN born_days b ON born = b.text
            LEFT JOIN registered_days r ON registered = r.text
            WHERE NOT list_contains($removed::VARCHAR[], lower(status))
            ORDER BY id, r.day DESC NULLS LAST, district
        )
        """,
        removed := {"removed": [status.lower() for status in layout.removed]},
    )
    ((rows, gone, voters),) = database.execute(
        """
        SELECT count(*), count(*) FILTER (list_contains($removed::VARCHAR[], lower(status))),
            (SELECT count(*) FROM voters)
        FROM people
        """,
        removed,
    ).fetchall()
    if not voters:
        raise BallotBookError("These files list no registered voters.")
    notes = [f"Read {voters:,} voters in the {layout.name} layout."]
    if gone:
        notes.append(f"Rows left out as removed or denied: {gone:,}.")
    if (repeats := rows - gone - voters) and not repeats_expected:
        notes.append(f"Rows that repeat a voter, who is counted once: {repeats:,}.")
    return notes


def _votes(staging: Staging) -> tuple[dict[date, np.ndarray], list[str]]:
    """A voter counts once on a date, however many rows or columns record it."""
    database = staging.database
    database.execute("""
        CREATE TABLE matched AS SELECT voter, day FROM ballots
        LEFT JOIN voters USING (id) LEFT JOIN election_days ON election = text ORDER BY day
    """)
    ((voters, strangers, undated),) = database.sql("""
        SELECT (SELECT count(*) FROM voters), count(*) - count(voter), count(*) - count(day)
        FROM matched
    """).fetchall()
    numbers = database.sql("SELECT DISTINCT day FROM election_days").fetchall()
    long = {EPOCH + timedelta(days=number) for (number,) in numbers}
    if len(long | staging.wide.keys()) > MOST_ELECTIONS:
        raise BallotBookError(
            f"The history is over the limit of {MOST_ELECTIONS:,} election dates."
        )
    owners = database.sql(
        "SELECT coalesce(voter, -1) AS voter FROM lines LEFT JOIN voters USING (id) ORDER BY line"
    ).fetchnumpy()["voter"]
    votes = {}
    for day in sorted(long | staging.wide.keys()):
        voted = np.zeros(voters + 1, bool)  # The spare place takes those who are not on the roll.
        for first, length, bits in staging.wide.pop(day, []):
            voted[owners[first : first + length][np.unpackbits(bits, count=length).view(bool)]] = (
                True
            )
        if day in long:
            query = "SELECT voter FROM matched WHERE day = ? AND voter IS NOT NULL"
            voted[database.execute(query, [day_number(day)]).fetchnumpy()["voter"]] = True
        if voted[:-1].any():
            votes[day] = np.packbits(voted[:-1])
    if not votes:
        raise BallotBookError(
            "No voter on the list has a vote on record: check that the history is filled in, and "
            "that its ids match the list's, leading zeros included."
        )
    left_out = {
        "History rows of people who are not on the roll": strangers + int((owners < 0).sum()),
        "History rows left out for an unreadable date": undated,
    }
    return votes, [f"{what}: {rows:,}." for what, rows in left_out.items() if rows]


def _districts(database: Database, by: str, within_county: bool) -> pd.Categorical:
    """Names that differ only in case are one district. Precinct 1 of two counties is two."""
    places = database.sql(f"""
        SELECT {"county" if within_county else "''"} AS county, district, count(*) AS voters
        FROM voters GROUP BY ALL ORDER BY voters DESC, district LIMIT {MOST_DISTRICTS + 1}
    """).df()
    if len(places) > MOST_DISTRICTS:
        raise BallotBookError(f"{by} is over the limit of {MOST_DISTRICTS:,} districts.")
    places = places[~places["district"].str.lower().isin(BLANKS)]
    if places.empty:
        raise BallotBookError(f"{by} is blank for every voter: choose another column for --by.")
    names = places["district"].str.replace(r"[\s\xa0]+", " ", regex=True).str.normalize("NFC")
    if (places["county"].groupby(names.str.lower()).nunique() > 1).any():
        names = places["county"] + " / " + names
    if names.str.contains("\ufffd").any():
        raise BallotBookError(
            f"Some names in {by} are in another encoding: try --encoding cp1252 or utf-8."
        )
    names = names.groupby(names.str.lower()).transform("first")
    ordered = sorted(set(names), key=_natural)
    codes = pd.Index(ordered).get_indexer(names).astype("int32")
    database.from_df(places.assign(code=codes)).create("places")
    keys = "county, district" if within_county else "district"
    found = database.sql(
        f"SELECT coalesce(code, -1) AS code FROM voters "
        f"LEFT JOIN places USING ({keys}) ORDER BY voter"
    )
    return pd.Categorical.from_codes(found.fetchnumpy()["code"], ordered)


def _natural(name: str) -> tuple[str, str]:
    """Ward 2 comes before Ward 10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name.lower()), name


def _facts(database: Database) -> dict[str, np.ndarray]:
    for place in ("county", "precinct"):
        database.execute(f"""
            CREATE TABLE {place}_numbers AS
            SELECT {place}, (row_number() OVER (ORDER BY {place}) - 1)::INTEGER AS number
            FROM voters GROUP BY {place}
        """)
    measures = (
        f"coalesce({name}::FLOAT, 'nan') AS {name}" for name in ("born", "registered", "age")
    )
    return database.sql(f"""
        SELECT {", ".join(measures)}, c.number AS county, p.number AS precinct FROM voters
        JOIN county_numbers c USING (county) JOIN precinct_numbers p USING (precinct) ORDER BY voter
    """).fetchnumpy()


def _check_counties(database: Database, county: np.ndarray, votes: dict[date, np.ndarray]) -> None:
    ever = np.unpackbits(np.bitwise_or.reduce(list(votes.values())), count=len(county))
    silent = (np.bincount(county) >= SURELY_VOTED) & (np.bincount(county, ever) == 0)
    if silent.any():
        query = "SELECT county FROM county_numbers WHERE number = ?"
        ((name,),) = database.execute(query, [int(silent.argmax())]).fetchall()
        raise BallotBookError(
            f"Nobody in county {name!r} has a vote on record: add its history file."
        )


def _file_date(registered: np.ndarray, votes: dict[date, np.ndarray]) -> date:
    """The latest registration or election, passing over a few that are mistyped far ahead."""
    known = registered[~np.isnan(registered)]
    enough = 0.001 * len(registered)
    days = [day_number(day) for day, bits in votes.items() if np.bitwise_count(bits).sum() > enough]
    if len(known):
        days.append(int(known[known <= np.quantile(known, 0.995, method="lower") + 180].max()))
    return EPOCH + timedelta(days=max(days, default=day_number(max(votes))))
