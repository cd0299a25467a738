"""Voter files, copied into a scratch DuckDB database as text."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ballotbook.errors import BallotBookError
from ballotbook.voters.columns import Codes, Columns, tidy
from ballotbook.voters.files import VoterFile

FACTS = ("id", "born", "age", "registered", "status", "county", "precinct", "district")
MOST_UNREADABLE = 0.1


@dataclass
class Staging:
    """Tables `people`, `ballots` (long history) and `lines` (whose row each bit of `wide` is)."""

    database: duckdb.DuckDBPyConnection
    codes: Codes
    # For each election, runs of bits: the first line of the run, its length, and who voted.
    wide: dict[date, list[tuple[int, int, np.ndarray]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    lines: int = 0
    unreadable: Counter[str] = field(default_factory=Counter)

    def __post_init__(self) -> None:
        self.database.execute(f"""
            CREATE TABLE people ({", ".join(f"{fact} VARCHAR" for fact in FACTS)});
            CREATE TABLE ballots (id VARCHAR, election VARCHAR);
            CREATE TABLE lines (line INTEGER, id VARCHAR);
        """)

    def add(self, file: VoterFile, columns: Columns) -> None:
        read = nameless = 0
        for chunk in file.chunks(columns.headings):
            ids = tidy(chunk[columns.roles["id"]])
            # Files that were joined end to end repeat their header.
            is_header = pc.equal(ids, columns.roles["id"])
            is_blank = pc.equal(ids, "")
            if pc.any(pc.or_(is_header, is_blank)).as_py():
                filled = [pc.not_equal(tidy(c), "").to_numpy() for c in chunk.filter(is_blank)]
                nameless += int(np.any(filled, axis=0).sum())
                chunk = chunk.filter(pc.invert(pc.or_(is_header, is_blank)))
            if len(chunk):
                self._add_rows(chunk, columns)
                read += len(chunk)
        if lost := file.unreadable + nameless:
            self.unreadable[file.source.member or file.source.path.name] += lost
        if lost > MOST_UNREADABLE * (read + lost):
            raise BallotBookError(
                f"{lost:,} of the {read + lost:,} rows of {file.source} have no voter id or not "
                f"the {len(file.headings)} fields expected, which is too many to leave out."
            )

    def _add_rows(self, chunk: pa.Table, columns: Columns) -> None:
        cells = {role: tidy(chunk[heading]) for role, heading in columns.roles.items()}
        if "district" in cells:
            blank = pa.repeat("", len(chunk))
            self._insert("people", pa.table({fact: cells.get(fact, blank) for fact in FACTS}))
        if "election" in cells:
            ballots = pa.table({role: cells[role] for role in ("id", "election")})
            if "code" in cells:
                ballots = ballots.filter(self.codes.are_votes(cells["code"]))
            self._insert("ballots", ballots.filter(pc.not_equal(ballots["election"], "")))
        if columns.elections:
            numbers = np.arange(self.lines, self.lines + len(chunk))
            self._insert("lines", pa.table({"line": numbers, "id": cells["id"]}))
            for heading, day in columns.elections.items():
                bits = np.packbits(self.codes.are_votes(chunk[heading]))
                self.wide[day].append((self.lines, len(chunk), bits))
            self.lines += len(chunk)

    def _insert(self, table: str, rows: pa.Table) -> None:
        self.database.from_arrow(rows).insert_into(table)
