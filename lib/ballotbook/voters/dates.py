"""Dates as states publish them, and as spreadsheets save them again."""

import calendar
import re
from collections.abc import Iterable
from datetime import date, timedelta

MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_abbr) if name}
SPREADSHEET_EPOCH = date(1899, 12, 30)
TIME = re.compile(r"[ t]\d{1,2}:\d\d.*$")


def read_dates(texts: Iterable[str], latest_year: int) -> dict[str, date | None]:
    """The month comes first, as in every state's files, unless the day first reads better.

    Better means more real dates or, failing that, nothing but Tuesdays, as elections are.
    A year of two digits is the last such year up to `latest_year`.
    """
    texts = list(texts)

    def merit(reading: dict[str, date | None]) -> tuple[int, bool]:
        days = [day for day in reading.values() if day]
        return len(days), all(day.weekday() == calendar.TUESDAY for day in days)

    readings = ({t: _date(t, latest_year, order) for t in texts} for order in (False, True))
    return max(readings, key=merit)


def _date(text: str, latest_year: int, day_first: bool) -> date | None:
    text = re.sub(r"^(\d+)[.,]0+$", r"\1", TIME.sub("", text.lower()))
    text = re.sub(r"^(\d\d?)[,. '\xa0\u202f](\d{3})$", r"\1\2", text)
    if re.fullmatch(r"(19|20)\d\d", text):
        return date(int(text), 7, 1)
    if re.fullmatch(r"\d{4,5}", text):
        return SPREADSHEET_EPOCH + timedelta(days=int(text))
    if re.fullmatch(r"(19|20)\d{6}", text):
        text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    elif re.fullmatch(r"\d{7,8}", text):
        text = f"{text[:-6]}-{text[-6:-4]}-{text[-4:]}"
    numbers = re.findall(r"\d+", text)
    named = [MONTHS[word[:3]] for word in re.findall("[a-z]+", text) if word[:3] in MONTHS]
    if len(named) == 1 and len(numbers) == 2:
        day, year = sorted(numbers, key=lambda number: len(number) == 4)
        month = str(named[0])
    elif len(numbers) != 3 or re.search("[a-z]", text):
        return None
    elif len(numbers[0]) == 4:
        year, month, day = numbers
    elif day_first:
        day, month, year = numbers
    else:
        month, day, year = numbers
    if len(year) == 2:
        year = str(latest_year - (latest_year - int(year)) % 100)
    try:
        return date(int(year), int(month), int(day)) if len(year) == 4 else None
    except (ValueError, OverflowError):
        return None
