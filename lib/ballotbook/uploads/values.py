"""Numbers, dates and parties in a user's table. What could be read two ways is refused."""

import re
from collections.abc import Callable, Iterable

import pandas as pd

from ballotbook.uploads.dates import readings, split_range
from ballotbook.uploads.places import nearest_races, race_ids
from ballotbook.uploads.table import UserTable, converted

GROUPED = r"^([1-9]\d{0,2}([,.])\d{3}(?:\2\d{3})*)(?:(?!\2)[,.]0+)?$"
HINT = ": write it as 2026-10-25"
LONGEST_FIELDWORK = 90
PARTIES = {
    "D": r"d|dem|dfl|dnpl|d npl|democrat(s|ic)?( farmer labor| npl| nonpartisan league| dfl)?",
    "R": r"r|rep|gop|republicans?",
    "I": r"i|ind|independent|other|libertarian|green|unaffiliated|nonpartisan|no party.*|npa",
}


def decimals(table: UserTable, column: str) -> pd.Series:
    """Numbers too small for thousands, so a comma is a decimal mark. A per cent sign is dropped."""
    text = table.text(column).str.replace(r" ?%$", "", regex=True).str.replace(",", ".")
    return _numbers(table, column, text.str.replace(r"^< ?1$", "0.5", regex=True))


def counts(table: UserTable, column: str, text: pd.Series | None = None) -> pd.Series:
    """Whole numbers, so a mark before three digits groups thousands."""
    text = table.text(column) if text is None else text
    if text[text != ""].str.fullmatch(r"[1-9]\d{0,2}\.000").all():
        table.refuse(text != "", column, "could be thousands or decimals: write it with no point")

    def ungrouped(value: str) -> str:
        value = re.sub(r"(?<=\d)[ '’](?=\d{3})", "", value)
        return re.sub(GROUPED, lambda m: m[1].replace(m[2], ""), value).replace(",", ".")

    numbers = _numbers(table, column, converted(text, ungrouped))
    wrong = (numbers < 0) | (numbers % 1 > 0)
    table.refuse(wrong, column, "is not a whole number, zero or more")
    return numbers.mask(wrong)


def _numbers(table: UserTable, column: str, text: pd.Series) -> pd.Series:
    codes, distinct = text.factorize(use_na_sentinel=False)
    numbers = pd.Series(pd.to_numeric(distinct, errors="coerce")[codes], text.index, dtype=float)
    numbers = numbers.where(numbers.abs() < 1e12)
    table.refuse((text != "") & numbers.isna(), column, "is not a number")
    return numbers


def parties(typed: pd.Series) -> pd.Series:
    """D, R or I from a party's letter or name, and NaN for anything else.

    A fusion line, such as `DEM/WOR`, is its one major party's.
    """

    def party(name: str) -> str | None:
        bare = re.sub(r"(?i)^(the|prefers) |party$|\(\w+\)$", "", name.strip())
        words = " ".join(re.findall("[a-z]+", bare.lower()))
        return next((code for code, names in PARTIES.items() if re.fullmatch(names, words)), None)

    def fused(name: str) -> str | None:
        major = {party(part) for part in re.split("[/,;+&]", name)} & {"D", "R"}
        return major.pop() if len(major) == 1 else None

    return converted(typed, lambda name: party(name) or party(name.strip("()")) or fused(name))


def known_races(
    table: UserTable, known: Iterable[str], typed: pd.Series | None = None
) -> pd.Series:
    """Each row's `race_id`, which is wrong unless it is among those known."""
    typed, known = table.text("race_id") if typed is None else typed, list(known)
    ids = race_ids(typed, known)
    if ids.hasnans:
        hints = nearest_races(typed[ids.isna()], known)
        table.refuse(ids.isna(), "race_id", "is not a race in the forecast", hints)
    return ids


def dates(
    table: UserTable,
    texts: dict[str, pd.Series],
    latest_year: int,
    plausible: Callable[[pd.DataFrame], bool] = lambda _: True,
) -> pd.DataFrame:
    """Day and month come in one order throughout a file: the order that gives more real dates
    or, failing that, the only one that is `plausible`."""
    possible = [
        pd.DataFrame({column: _days(typed, reading) for column, typed in texts.items()})
        for reading in readings(pd.concat(texts).unique(), latest_year)
    ]
    possible = [days for days in possible if plausible(days)] or possible
    for column, typed in texts.items():
        first, last = possible[0][column], possible[-1][column]
        unread = (typed != "") & first.isna()
        table.refuse(
            unread, column, "is not a date, or has the day first where others do not", HINT
        )
        doubtful = (first != last) & first.notna() & last.notna()
        table.refuse(doubtful, column, "could have the day or the month first", HINT)
    return possible[0]


def _days(text: pd.Series, reading: dict) -> pd.Series:
    modern = {typed: day for typed, day in reading.items() if day and 1900 < day.year < 2200}
    return converted(text, modern.get, "datetime64[ns]")


def fieldwork(table: UserTable, latest_year: int) -> pd.DataFrame:
    """`start_date` and `end_date`, from a column each or from a range in the second."""
    typed = table.text("end_date")
    ranges = {text: split_range(text) for text in typed.unique()}
    start, end = (
        converted(typed, lambda text: ranges[text][0]),
        converted(typed, lambda text: ranges[text][1]),
    )
    start = start.where(start != "", table.text("start_date"))

    def plausible(days: pd.DataFrame) -> bool:
        """Swapping day and month turns days of fieldwork into months."""
        length = (days["end_date"] - days["start_date"]).dt.days
        return length[start != ""].between(0, 27).all()

    days = dates(table, {"start_date": start, "end_date": end}, latest_year, plausible)
    length = (days["end_date"] - days["start_date"]).dt.days
    column = "start_date" if table.has("start_date") else "end_date"
    table.refuse(end == "", "end_date", "is blank")
    table.refuse(length < 0, column, "starts the poll after end_date")
    cause = f"gives over {LONGEST_FIELDWORK} days of fieldwork"
    table.refuse(length > LONGEST_FIELDWORK, column, cause, length.map(": {:.0f}".format))
    return days
