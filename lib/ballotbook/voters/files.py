"""A voter file as a stream of small tables, which hold only the columns asked for.

Arrow splits the text because DuckDB's own reader refuses Windows-1252, in which states publish.
"""

import csv
import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.csv

from ballotbook.errors import BallotBookError
from ballotbook.voters.layout import Layout, plain

SEPARATORS = "\t,;|"
HEADER_WITHIN = 30
LONGEST_LINE = 100_000
CHUNK = 16_000_000
TABLE_ENDINGS = (".txt", ".csv", ".tsv", ".tab")


@dataclass(frozen=True)
class Source:
    """A file, or one member of a zip archive."""

    path: Path
    member: str | None = None

    def __str__(self) -> str:
        return f"{self.path} ({self.member})" if self.member else str(self.path)

    @contextmanager
    def text(self, encoding: str) -> Iterator[IO[str]]:
        """A stray byte in a name, which is never kept, must not stop the run."""
        try:
            with ExitStack() as stack:
                stream: Any
                if self.member:
                    stream = stack.enter_context(zipfile.ZipFile(self.path)).open(self.member)
                elif self.path.suffix.lower() == ".gz":
                    stream = gzip.open(self.path)  # noqa: SIM115
                else:
                    stream = self.path.open("rb")
                yield stack.enter_context(io.TextIOWrapper(stream, encoding, errors="replace"))
        except (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error) as error:
            raise BallotBookError(f"{self} is damaged or cut short: download it again.") from error
        except (NotImplementedError, RuntimeError) as error:
            raise BallotBookError(f"{self} cannot be unpacked here: unzip it first.") from error
        except UnicodeError as error:
            raise BallotBookError(f"{self} is not in {encoding}: change --encoding.") from error


def sources(paths: Sequence[Path]) -> list[Source]:
    found = []
    for path in dict.fromkeys(paths):
        if not path.is_file():
            raise BallotBookError(f"There is no file at {path}.")
        if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
            raise BallotBookError(f"{path} is a workbook: save it as CSV.")
        if not zipfile.is_zipfile(path):
            found.append(Source(path))
            continue
        with zipfile.ZipFile(path) as archive:
            names = [name for name in archive.namelist() if not name.startswith("__MACOSX")]
        tables = [name for name in names if name.lower().endswith(TABLE_ENDINGS)]
        if not tables:
            raise BallotBookError(f"{path} holds no file ending in {', '.join(TABLE_ENDINGS)}.")
        found += [Source(path, name) for name in tables]
    return found


@dataclass
class VoterFile:
    source: Source
    layout: Layout
    separator: str
    headings: list[str]
    lines_above: int
    unreadable: int = 0

    def chunks(self, headings: Sequence[str]) -> Iterator[pa.Table]:
        """Rows with the wrong number of fields are counted in `unreadable`."""
        for heading in headings:
            if list(map(plain, self.headings)).count(plain(heading)) > 1:
                raise BallotBookError(f"{self.source} has two columns named {heading}: remove one.")
        with self.source.text(self.layout.encoding) as text:
            for _ in range(self.lines_above):
                text.readline()
            while block := text.read(CHUNK):
                rest = text.readline(LONGEST_LINE)
                if len(rest) == LONGEST_LINE:
                    raise BallotBookError(
                        f"{self.source} has a line of over {LONGEST_LINE:,} characters."
                    )
                yield from self._split(block + rest, headings)

    def _split(self, block: str, headings: Sequence[str]) -> Iterator[pa.Table]:
        misfits: list[str] = []

        def set_aside(row: pyarrow.csv.InvalidRow) -> str:
            misfits.extend(row.text.split("\n"))
            return "skip"

        names = [str(position) for position in range(len(self.headings))]
        positions = [self.headings.index(heading) for heading in headings]
        wanted = [names[position] for position in positions]
        data = block.encode()
        yield pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(
                column_names=names, use_threads=False, block_size=len(data) + 1
            ),
            pyarrow.csv.ParseOptions(
                delimiter=self.separator,
                quote_char=self.layout.quoted and '"',
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                include_columns=wanted, column_types=dict.fromkeys(wanted, pa.string())
            ),
        ).rename_columns(list(headings))
        # An unclosed quotation mark swallows good lines, and spare separators are harmless.
        rows = [_fields(line, self.separator, self.layout) for line in misfits]
        rows = [row for row in rows if any(row)]
        sound = [row for row in rows if len(row) >= len(names) and not any(row[len(names) :])]
        self.unreadable += len(rows) - len(sound)
        if sound:
            yield pa.table([[row[p] for row in sound] for p in positions], list(headings))


def recognise(source: Source, layout: Layout) -> VoterFile | None:
    """The file's separator and columns, or None if it is not in this layout."""
    with source.text(layout.encoding) as text:
        lines = [text.readline(LONGEST_LINE) for _ in range(HEADER_WITHIN)]
    if "\0" in lines[0]:
        raise BallotBookError(
            f"{source} is not plain text: if it was saved as Unicode, add --encoding utf-16."
        )
    for number, line in enumerate(lines):
        for separator in sorted(SEPARATORS, key=line.count, reverse=True):
            cells = _fields(line, separator, layout)
            if named := layout.fields.get(str(len(cells))):
                names = {position: name for name, position in named.items()}
                headings = [names.get(position, "") for position in range(1, len(cells) + 1)]
                # With no header to go by, a first row shows itself by the digits of its id.
                key = layout.find("id", headings)
                if key and cells[headings.index(key)].isdigit() and separator == "\t":
                    return VoterFile(source, layout, separator, headings, number)
            elif not layout.fields and len(cells) > 1 and layout.find("id", cells):
                return VoterFile(source, layout, separator, cells, number + 1)
    return None


def _fields(line: str, separator: str, layout: Layout) -> list[str]:
    line = line[:LONGEST_LINE].removeprefix("\ufeff").removeprefix("ï»¿").rstrip("\n\x1a")
    cells = (
        next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        if layout.quoted
        else line.split(separator)
    )
    return [cell.strip() for cell in cells]
