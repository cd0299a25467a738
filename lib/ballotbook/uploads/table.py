"""A user's table, and the fate of each of its rows."""

import logging
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize

import pandas as pd

from ballotbook.errors import BallotBookError
from ballotbook.output import as_text

ROWS_NAMED = 10
BLANKS = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "--", "–", "—"}
# Footnote marks, and characters that cannot be seen.
MARKS = re.compile(r"\[[^\]]{1,20}\]|[†‡¹²³⁴⁵⁶⁷⁸⁹⁰\ufeff\u200b\x00-\x08\x0e-\x1b]")
UNSAVED_FORMULA = "#FORMULA"
YES_OR_NO = {
    **dict.fromkeys(["yes", "y", "true", "t", "1", "x"], True),
    **dict.fromkeys(["", "no", "n", "false", "f", "0"], False),
}
FATES = ["file", "row", "fate", "cause", "detail"]
USED, LEFT_OUT = "used", "left out"


@dataclass
class UserTable:
    """Cells under lower-case column names, indexed by the row numbers that users see.

    A wrong row stops the reading or, if the table is `forgiving`, is left out.
    """

    path: Path
    cells: pd.DataFrame
    forgiving: bool = False
    # By row: the fate, its cause in general words, and the particulars. Parts of a table share it.
    remarks: dict[int, tuple[str, str, str]] = field(default_factory=dict)

    def has(self, *columns: str) -> bool:
        return all(column in self.cells for column in columns)

    def text(self, *columns: str) -> pd.Series:
        """The first of these columns that is filled in each row, or else empty text."""
        found = None
        for column in filter(self.has, columns):
            text = self._tidy(column)
            unsaved = text == UNSAVED_FORMULA
            self.refuse(unsaved, column, "is a formula with no value: open and save the workbook")
            found = text if found is None else found.where(found != "", text)
        return pd.Series("", index=self.cells.index, dtype=str) if found is None else found

    def _tidy(self, column: str) -> pd.Series:
        cells = self.cells[column]
        if isinstance(cells, pd.DataFrame):
            raise BallotBookError(f"{self.path} has two columns named {column}: remove one.")
        return converted(cells, _tidied)

    def choices(self, column: str, meanings: Mapping[str, object], expected: str) -> pd.Series:
        text = self.text(column).str.lower().str.rstrip(".")
        self.refuse(~text.isin(meanings), column, f"is not {expected}")
        return text.map(meanings)

    def flag(self, column: str) -> pd.Series:
        return self.choices(column, YES_OR_NO, "yes, no or blank").eq(True)

    def insist(self) -> None:
        """From now on a wrong row stops the reading, as does any that was found before."""
        self.forgiving = False
        for row, (_, cause, _) in self.remarks.items():
            raise BallotBookError(f"{self.path}, row {row}: {cause}.")

    def sound(self) -> "UserTable":
        """The rows that have not been left out."""
        gone = [row for row, remark in self.remarks.items() if remark[0] == LEFT_OUT]
        cells = self.cells[~self.cells.index.isin(gone)] if gone else self.cells
        return UserTable(self.path, cells, self.forgiving, self.remarks)

    def refuse(self, rows: pd.Series, column: str, cause: str, hint: str | pd.Series = "") -> None:
        """These rows are wrong, and are named with their value in `column`."""
        if not rows.any():
            return
        rows = rows[rows]
        values = self._tidy(column) if self.has(column) else ""
        values = pd.Series(values, index=rows.index).str[:60].map(repr)
        hints = pd.Series(hint, index=rows.index)
        if self.forgiving:
            self.leave_out(rows, f"{column} {cause}", values + hints)
            return
        lines = [f"row {row}: {column} {values[row]} {cause}{hints[row]}." for row in rows.index]
        if len(lines) > ROWS_NAMED:
            lines[ROWS_NAMED:] = [f"and {len(lines) - ROWS_NAMED} more rows."]
        raise BallotBookError("\n  ".join([f"Nothing was read from {self.path}:", *lines]))

    def leave_out(self, rows: pd.Series, cause: str, detail: str | pd.Series = "") -> None:
        self.remark(rows, cause, detail, LEFT_OUT)

    def remark(
        self, rows: pd.Series, cause: str, detail: str | pd.Series = "", fate: str = USED
    ) -> None:
        """The first cause for leaving a row out stands."""
        if not rows.any():
            return
        chosen = pd.Series(detail, index=rows.index)[rows.to_numpy(bool)]
        codes, details = chosen.factorize(use_na_sentinel=False)
        remarks = [(fate, cause, particulars) for particulars in details]
        for row, code in zip(chosen.index.tolist(), codes.tolist(), strict=True):
            if self.remarks.get(row, (USED,))[0] == USED:
                self.remarks[row] = remarks[code]

    def log_remarks(self) -> None:
        if self.remarks:
            logging.getLogger(__name__).warning("\n".join(fate_lines(self.fates())))

    def fates(self) -> pd.DataFrame:
        """Every row: its `file`, `row`, `fate`, `cause` and `detail`."""
        # Many rows share a remark, so each distinct one is laid out once.
        distinct = {(USED, "", ""): 0}
        codes = [distinct.setdefault(remark, len(distinct)) for remark in self.remarks.values()]
        by_row = pd.Series(codes, pd.Index(list(self.remarks), dtype=int), dtype=int)
        by_row = by_row.reindex(self.cells.index.union(by_row.index), fill_value=0)
        table = pd.DataFrame(list(distinct), columns=["fate", "cause", "detail"], dtype=str)
        table = table.fillna("").iloc[by_row].reset_index(drop=True)
        return table.assign(file=str(self.path), row=by_row.index)[FATES]


def converted(
    text: pd.Series, convert: Callable[[str], object], dtype: type | str = str
) -> pd.Series:
    """`text.map(convert)`, with one call for each distinct text."""
    codes, distinct = text.array.factorize()
    values = pd.array([convert(value) for value in distinct.to_numpy()], dtype=dtype)
    return pd.Series(values.take(codes, allow_fill=True), text.index)


def matches(text: pd.Series, pattern: str) -> pd.Series:
    """Whether each text holds the pattern, in any letter case."""
    search = re.compile(pattern, re.IGNORECASE).search
    return converted(text, lambda value: bool(search(value)), bool)


def _tidied(cell: str) -> str:
    text = " ".join(normalize("NFKC", MARKS.sub("", cell)).split()).replace("−", "-")
    return "" if text.lower() in BLANKS else text


def for_spreadsheets(fates: pd.DataFrame) -> pd.DataFrame:
    def safe(text: pd.Series) -> pd.Series:
        codes, distinct = text.factorize(use_na_sentinel=False)
        return as_text(pd.Series(distinct)).iloc[codes].set_axis(text.index)

    return fates.assign(file=safe(fates["file"]), detail=safe(fates["detail"]))


def fate_lines(fates: pd.DataFrame) -> list[str]:
    """For the terminal: each file's count, then each cause, row by row where the rows are few."""
    lines = []
    for file, rows in fates.groupby("file", sort=False):
        lines.append(f"{file}: {(rows['fate'] == USED).sum():,} of {len(rows):,} rows were used.")
        noted = rows[rows["cause"] != ""]
        keys = ["row"] if len(noted) <= ROWS_NAMED else []
        for (*_, fate, cause), same in noted.groupby([*keys, "fate", "cause"], sort=False):
            row, detail = same.iloc[0][["row", "detail"]]
            more = f" and {len(same) - 1:,} more were" if len(same) > 1 else " was"
            detail = f" ({'the first: ' * (len(same) > 1)}{detail})" if detail else ""
            lines.append(f"  Row {row}{more} {fate}: {cause}{detail}.")
    return lines
