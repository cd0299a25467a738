"""From a file to a table: text or .xlsx, as people really save them."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import batched, islice
from pathlib import Path
from typing import Any

import charset_normalizer
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ballotbook.errors import BallotBookError
from ballotbook.uploads.header import HEADER_WITHIN, Header, find_header
from ballotbook.uploads.table import LEFT_OUT, MARKS, UNSAVED_FORMULA, UserTable

ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
# A million of the MIT Election Lab's rows take about 200 MB. A workbook is far slower to read.
MAX_MEGABYTES, MAX_WORKBOOK_MEGABYTES = 400, 100
MAX_ROWS = 2_000_000
# Nobody types more rows than this, or can be asked to mend them one at a time.
MOST_TYPED_ROWS = 2_000
# Pasted from a browser, Wikipedia's headings break over lines, up to the first dated row.
WRAPPED_HEADER = re.compile(r'(?m)^Poll source\t[^"\n]*\n(?:(?!.*\b20\d\d\b)[^"\n]*\n){1,20}')
DAMAGE = (
    ArithmeticError, AttributeError, EOFError, LookupError, OSError, RuntimeError, SyntaxError,
    TypeError, ValueError, zipfile.BadZipFile, zlib.error,
)  # fmt: skip


def read_table(
    path: Path,
    layouts: Sequence[str],
    aliases: Mapping[str, str] | None = None,
    published: Sequence[str] = (),
    may_be_empty: bool = False,
) -> UserTable:
    """The rows below the first that names all the columns of a layout, such as "race_id pct".

    A table is forgiving if it is very long, or in one of the `published` layouts.
    """
    if not path.is_file():
        raise BallotBookError(f"There is no file at {path}.")
    _check_size(path, "is", path.stat().st_size, MAX_MEGABYTES)

    def names(cells: list[str]) -> list[str]:
        return [(aliases or {}).get(name, name) for name in map(column_name, cells)]

    def is_header(cells: list[str]) -> bool:
        return any(set(layout.split()) <= set(names(cells)) for layout in [*layouts, *published])

    texts = [_unwrapped(text) for text in _texts(path)]
    found = [(text, header) for text in texts if (header := find_header(_lines(text), is_header))]
    if not found:
        wanted = [layout.split() for layout in [layouts[0], *published[:1]]]
        known = {name for layout in wanted for name in layout}
        near = (find_header(_lines(text), lambda cells: known & {*names(cells)}) for text in texts)
        has = [f", but has {', '.join(names(header.cells))[:300]}" for header in near if header]
        needs = "; or ".join(", ".join(layout) for layout in wanted)
        raise BallotBookError(
            f"{path} needs the columns {needs}{''.join(has[:1])}. It has "
            f"no known header in its first {HEADER_WITHIN} rows: see docs/your-files.md."
        )
    if len(found) > 1:
        raise BallotBookError(f"{path} holds more than one such table: keep one in the file.")
    text, header = found[0]
    table = _body(path, text, header, names(header.cells))
    if len(table.cells) <= MOST_TYPED_ROWS and not any(table.has(*p.split()) for p in published):
        table.insist()
    if table.cells.empty and not may_be_empty:
        raise BallotBookError(f"{path} has a header but no rows that can be read.")
    return table


def column_name(heading: str) -> str:
    heading = MARKS.sub("", heading).lower().replace("%", " pct")
    return "_".join(re.findall(r"[^\W_]+", heading))


def _body(path: Path, text: str, header: Header, columns: list[str]) -> UserTable:
    table, width = UserTable(path, pd.DataFrame(), forgiving=True), len(columns)
    lines = islice(_lines(text), header.end, None)
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True)

    own = [column_name(cell) for cell in header.cells]
    named = [place for place, name in enumerate(own) if name]
    first, last = named[0], named[-1]
    first_heading, last_heading = header.cells[first].lower(), header.cells[last].lower()
    numbers = []

    def rows() -> Iterator[list[str]]:
        lines_read, is_foreign = 0, False
        for number, cells in enumerate(reader, header.start + 2):
            wrapped, lines_read = reader.line_num - lines_read > 1, reader.line_num
            if wrapped and _swallows_rows(cells, header.separator, width):
                raise BallotBookError(f"{path}, row {number}: a quotation mark is never closed.")
            if not "".join(cells).strip(" \t\xa0\x1a\ufeff\u200b"):
                continue
            row = cells if len(cells) == width else (cells + [""] * width)[:width]
            # Joined files repeat their header, but a pasted page goes on to other match-ups.
            if (
                row[first].strip().lower() == first_heading
                or row[last].strip().lower() == last_heading
            ):
                is_foreign = [column_name(cell) for cell in row] != own
            elif is_foreign:
                cause = "it is under a second header, which differs: give each table its own file"
                table.remarks[number] = (LEFT_OUT, cause, "")
            elif len(cells) > width and "".join(cells[width:]).strip():
                cause = "there are more values than columns: quote any that holds the separator"
                table.remarks[number] = (LEFT_OUT, cause, "")
            else:
                numbers.append(number)
                yield row

    if max(text.count("\n"), text.count("\r")) > MAX_ROWS + HEADER_WITHIN:
        raise BallotBookError(f"{path} is over the limit of {MAX_ROWS:,} rows.")
    try:
        cells = _coded(rows(), width)
    except csv.Error as error:
        raise BallotBookError(
            f"{path} is not a table, or a quotation mark is never closed: {error}."
        ) from error
    table.cells = cells.set_axis(columns, axis="columns").set_axis(pd.Index(numbers, dtype=int))
    return table


def _coded(rows: Iterable[list[str]], width: int) -> pd.DataFrame:
    """As categories, which hold each distinct text once, however long the file."""
    columns: list[list[pa.Array]] = [[] for _ in range(width)]
    for batch in batched(rows, 5_000):
        lists = pa.array(batch, pa.list_(pa.string()))
        for place, parts in enumerate(columns):
            parts.append(pc.list_element(lists, place).dictionary_encode())
    coded = pa.dictionary(pa.int32(), pa.string())
    return pd.DataFrame(
        {place: pa.chunked_array(parts, coded).to_pandas() for place, parts in enumerate(columns)}
    )


def _swallows_rows(cells: list[str], separator: str, width: int) -> bool:
    return any(line.count(separator) >= width - 1 for c in cells for line in c.splitlines()[1:])


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))


def _unwrapped(text: str) -> str:
    def on_one_line(header: re.Match[str]) -> str:
        return "\n" * (header[0].count("\n") - 1) + " ".join(header[0].splitlines()) + "\n"

    return WRAPPED_HEADER.sub(on_one_line, text) if "Poll source" in text else text


def _check_size(path: Path, verb: str, size: int, megabytes: int) -> None:
    if size > megabytes * 1e6:
        raise BallotBookError(f"{path} {verb} over the limit of {megabytes} MB.")


def _texts(path: Path) -> list[str]:
    """A text file, the tables in a zip, or each sheet of a workbook as CSV."""
    if path.suffix.lower() not in (".xlsx", ".zip") and not zipfile.is_zipfile(path):
        return [_decoded(path.read_bytes())]
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(part.file_size for part in archive.infolist())
            names = [name for name in archive.namelist() if not name.startswith("__MACOSX")]
            if path.suffix.lower() in (".xlsx", ".ods") or "xl/workbook.xml" in names:
                _check_size(path, "unpacks to", size, MAX_WORKBOOK_MEGABYTES)
                return list(_sheets(path))
            _check_size(path, "unpacks to", size, MAX_MEGABYTES)
            tables = [name for name in names if name.lower().endswith((".csv", ".tsv", ".tab"))]
            return [_decoded(archive.read(name)) for name in tables or names]
    except DAMAGE as error:
        raise BallotBookError(
            f"{path} is damaged, or is not an .xlsx workbook or a plain zip: save it again as one, "
            "or as CSV."
        ) from error


def _decoded(data: bytes) -> str:
    return str(
        charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=1).best() or ""
    )


def _sheets(path: Path) -> Iterator[str]:
    import openpyxl  # noqa: PLC0415 (slow to import, and most tables are text)

    data = path.read_bytes()
    values, formulas = (
        openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=saved).worksheets
        for saved in (True, False)
    )
    for sheets in zip(values, formulas, strict=True):
        for sheet in sheets:
            sheet.reset_dimensions()
        text = io.StringIO()
        rows = zip(*(sheet.iter_rows() for sheet in sheets), strict=True)
        csv.writer(text).writerows(map(_cell_text, *row) for row in rows)
        yield text.getvalue()


def _cell_text(cell: Any, typed: Any) -> str:
    """Ten decimals, so that no fraction can be taken for a group of thousands."""
    value = cell.value
    if value is None:
        return UNSAVED_FORMULA if (typed.data_type, cell.data_type) == ("f", "n") else ""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return " ".join(str(value).split())
    if re.search("%", re.sub(r'".*?"|\\.', "", cell.number_format)):
        return f"{100 * value:.10f}%"
    return str(int(value)) if value % 1 == 0 else f"{value:.10f}"
