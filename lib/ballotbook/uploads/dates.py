"""Dates as they are published and typed, and as spreadsheets save them again."""

import calendar
import re
from collections.abc import Iterable
from datetime import date, timedelta

MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_name) if name}
SPREADSHEET_EPOCH = date(1899, 12, 30)
ISO = re.compile(r"(\d{4})-(\d\d)-(0[1-9]|[1-3]\d)")
TIME = re.compile(r"(,? (at )?|t)\d{1,2}:\d\d.*$")
WITH_POINTS = re.compile(r"\d\d?\. ?\d\d?\. ?\d\d")
RANGE_WITHOUT_YEAR = re.compile(r"([a-z]\.? |/)\d\d? ?[-–—] ?\d\d?$")
# A year alone, with only its month, or behind a mask such as XX/XX/1961.
ONLY_A_YEAR = re.compile(
    r"(?:(?:\d\d?|[x*#?]+|[a-z]{3,9})[ /.-]+)?(?:(?:00|[x*#?]+)[/.-])?((?:19|20)\d\d)"
    r"|((?:19|20)\d\d)[/.-](?:\d\d?|[x*#?]+)(?:[/.-](?:00|[x*#?]+))?"
)

type Reading = dict[str, date | None]


def readings(texts: Iterable[str], latest_year: int, years: bool = False) -> list[Reading]:
    """What the texts could mean, given that a file keeps one order of day and month.

    That is the order that gives more real dates. If neither does and they differ there are two
    readings, the month-first one leading, and the caller must choose or refuse.
    """
    distinct = set(texts)
    month_first, day_first = (
        {text: parse_date(text, latest_year, order, years) for text in distinct}
        for order in (False, True)
    )
    differing = [text for text in distinct if month_first[text] != day_first[text]]
    lead = sum(bool(month_first[text]) - bool(day_first[text]) for text in differing)
    if lead > 0 or not differing:
        return [month_first]
    # Nobody who writes the month first uses points, unless the days leave no doubt.
    if lead < 0 or all(WITH_POINTS.match(text) for text in differing):
        return [day_first]
    return [month_first, day_first]


def parse_date(
    text: str, latest_year: int, day_first: bool = False, years: bool = False
) -> date | None:
    """None unless the text is a real date. A year of two digits is the last such year up to
    `latest_year`. With `years`, a text that gives no day is read as the middle of its year."""
    if iso := ISO.fullmatch(text):  # The usual form, which is spared the search below.
        return _real_date(*iso.groups())
    text = re.sub(r"^(\d{4,8})[.,]\d+$", r"\1", TIME.sub("", text.strip().lower()))
    text = re.sub(r"^(\d\d?)[,. '\xa0\u202f](\d{3})$", r"\1\2", text)
    if RANGE_WITHOUT_YEAR.search(text):
        return None
    if partial := ONLY_A_YEAR.fullmatch(text):
        return date(int(partial[1] or partial[2]), 7, 1) if years else None
    if re.fullmatch(r"\d{4,5}", text):
        return SPREADSHEET_EPOCH + timedelta(days=int(text))
    if re.fullmatch(r"(19|20)\d{6}", text) and text[4:6] <= "12":
        text = f"{text[:4]}-{text[4:6]}-{text[6:]}"
    elif re.fullmatch(r"\d{7,8}", text):
        text = f"{text[:-6]}-{text[-6:-4]}-{text[-4:]}"
    numbers = re.findall(r"\d+", text)
    named = months_named(text)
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
    return _real_date(year, month, day)


def _real_date(year: str, month: str, day: str) -> date | None:
    try:
        return date(int(year), int(month), int(day)) if len(year) == 4 else None
    except (ValueError, OverflowError):
        return None


def split_range(text: str) -> tuple[str, str]:
    """The two ends of "October 20–23, 2026" or "10/20 - 10/23/26", each written in full.
    A single date is an end with no start."""
    text = re.sub(r"(?i)^(through|until) ", "", text)
    marks = r" ?[–—−] ?| (?:-|to|through) " + ("|-" if text.count("-") == 1 else "")
    ends = re.split(marks, TIME.sub("", text.lower()))
    if len(ends) != 2 or not (year := re.search(r"\d{4}|(?<=\d/)\d\d$", ends[1])):
        return "", text
    start, end = ends
    if re.fullmatch(r"\d\d?/\d\d?", start):
        return (f"{start}/{year[0]}", end) if end.count("/") == 2 else ("", text)
    if months := months_named(text):
        start, end = (
            part if months_named(part) else f"{calendar.month_name[months[0]]} {part}"
            for part in ends
        )
        start = start if re.search(r"\d{4}", start) else f"{start} {year[0]}"
    return start, end


def months_named(text: str) -> list[int]:
    words = re.findall("[a-z]{3,}", text.lower())
    return [number for word in words for name, number in MONTHS.items() if name.startswith(word)]
