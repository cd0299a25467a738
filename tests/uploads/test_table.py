import csv
import io
import zipfile
from datetime import date, datetime

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ballotbook.errors import BallotBookError
from ballotbook.uploads.places import offices, race_ids
from ballotbook.uploads.reading import (
    MAX_MEGABYTES,
    MAX_ROWS,
    MAX_WORKBOOK_MEGABYTES,
    MOST_TYPED_ROWS,
    read_table,
)
from ballotbook.uploads.table import UserTable, fate_lines
from ballotbook.uploads.values import counts, dates, decimals, parties

CLEAN = "race_id,pollster,dem_pct\na,Léger,48\nb,Marist,51\n"


def read(tmp_path, content):
    path = tmp_path / "table.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path, ["race_id"])


def column(*values):
    cells = pd.DataFrame({"x": values}, index=range(2, 2 + len(values)), dtype=str)
    return UserTable("file.csv", cells)


def days(*values):
    table = column(*values)
    return [day.date() for day in dates(table, {"x": table.text("x")}, 2031)["x"]]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\r\n,,\r\n"),
        "My polls, October\n\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", " ; "),
        CLEAN.replace("race_id,pollster,dem_pct", "Race ID,POLLSTER,Dem %"),
        CLEAN.replace("b,", "race_id,pollster,dem_pct\nb,"),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, saved):
    columns = map(read(tmp_path, saved).text, ["race_id", "pollster", "dem_pct"])
    assert list(map(list, columns)) == [["a", "b"], ["Léger", "Marist"], ["48", "51"]]


def test_rows_keep_the_numbers_that_the_user_sees(tmp_path):
    table = read(tmp_path, "Title\n\nrace_id,dem_pct\na,48\n\nb,lots\n")
    with pytest.raises(BallotBookError, match="row 6: dem_pct 'lots' is not a number"):
        decimals(table, "dem_pct")


def test_a_workbook_gives_its_percentages_and_dates_as_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in (
        ["Polls"],
        ["race_id", "pct", "day", "n"],
        ["a", 0.485, datetime(2026, 10, 5), 800],
    ):
        sheet.append(row)
    sheet["B3"].number_format = "0%"
    book.save(tmp_path / "polls.xlsx")
    table = read_table(tmp_path / "polls.xlsx", ["race_id"])
    assert decimals(table, "pct").to_dict() == {3: 48.5}
    assert counts(table, "n")[3] == 800
    assert dates(table, {"day": table.text("day")}, 2027).loc[3, "day"] == pd.Timestamp(2026, 10, 5)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no known header"),
        (bytes(range(256)), "no known header"),
        ("race_id,dem_pct\n", "no rows"),
        ("race_id,dem_pct\na,48,5\n", "row 2: there are more values than columns"),
        ('race_id,pollster\na,"Open\nb,Marist\n', "row 2: a quotation mark is never closed"),
        ("race_id,x\n" + "a,1\n" * (MAX_ROWS + 50), "limit of 2,000,000 rows"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, content, cause):
    with pytest.raises(BallotBookError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("megabytes", "cause"), [(0, "not an .xlsx"), (MAX_WORKBOOK_MEGABYTES + 1, "unpacks to over")]
)
def test_other_archives_are_refused(tmp_path, megabytes, cause):
    with zipfile.ZipFile(tmp_path / "polls.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("content.xml", bytes(megabytes * 1_000_000))
    with pytest.raises(BallotBookError, match=cause):
        read_table(tmp_path / "polls.xlsx", ["race_id"])


@pytest.mark.parametrize("name", ["de24", "tables/de24.txt", "de24.CSV"])
def test_a_zipped_table_is_found_under_any_name(tmp_path, name):
    with zipfile.ZipFile(tmp_path / "download", "w") as archive:
        archive.writestr("README", "These are the polls.")
        archive.writestr(name, CLEAN)
    assert read_table(tmp_path / "download", ["race_id"]).text("race_id").tolist() == ["a", "b"]


def test_a_fusion_line_is_its_one_major_partys():
    typed = pd.Series(["DEM/WOR", "Conservative, Republican", "REP+CON", "DEM/REP", "WOR/CON"])
    assert parties(typed).fillna("").tolist() == ["D", "R", "R", "", ""]


def test_only_one_president_is_ours():
    ours = ["US PRESIDENT", "Electors for President and Vice President", "President/VP"]
    others = ["President, Public Service Commission", "President of the Village"]
    assert offices(pd.Series(ours + others)).notna().tolist() == [True] * 3 + [False] * 2


def test_a_column_given_twice_is_refused_only_if_it_is_read(tmp_path):
    table = read(tmp_path, "race_id,note,note\na,1,2\n")
    assert table.text("race_id").tolist() == ["a"]
    with pytest.raises(BallotBookError, match="two columns named note"):
        table.text("note")


@given(st.text("ab ,;\"'|é", min_size=1).map(lambda s: f"x{s}x"), st.sampled_from(",;\t|"))
def test_quoted_text_survives_any_separator(tmp_path_factory, name, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["race_id", "pollster"], ["a", name]])
    table = read(tmp_path_factory.mktemp("quoted"), text.getvalue())
    assert table.text("pollster").tolist() == [" ".join(name.split())]


@given(st.integers(0, 10**9), st.sampled_from(["", ",", ".", " ", "'"]), st.booleans())
def test_counts_are_read_however_thousands_are_marked(number, mark, with_cents):
    cents = ("," if mark == "." else ".") + "00" if with_cents else ""
    assert counts(column(f"{number:,}".replace(",", mark) + cents, "7"), "x")[2] == number


@pytest.mark.parametrize("value", ["600.000", "12,34", "-5", "1,2345", "inf", "about 600"])
def test_a_doubtful_count_is_refused(value):
    with pytest.raises(BallotBookError, match="row 2"):
        counts(column(value), "x")


def test_decimals_take_either_mark_and_a_per_cent_sign():
    assert decimals(column("48.5", "48,5", "48,5 %", "48.5%"), "x").tolist() == [48.5] * 4


@given(
    st.dates(date(2010, 1, 1), date(2030, 1, 1)),
    st.sampled_from(
        [
            "%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%m/%d/%Y", "%m/%d/%y", "%d/%m/%Y", "%d.%m.%Y",
            "%b %d, %Y", "%d %B %Y", "%d-%b-%y", "%Y-%m-%dT00:00:00Z", "%m/%d/%Y 0:00",
        ]
    ),
)  # fmt: skip
def test_dates_are_read_in_the_order_that_the_file_shows(day, spelling):
    telling = date(2026, 10, 25)
    assert days(day.strftime(spelling), telling.strftime(spelling)) == [day, telling]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (["10/05/2026"], "row 2: x '10/05/2026' could have the day or the month first"),
        (["10/25/2026", "25/10/2026"], "row 3.*day first"),
        (["2026-02-30"], "not a date"),
        (["October 5"], "not a date"),
        (["Oct 20-26"], "not a date"),
        (["10/20-26"], "not a date"),
    ],
)
def test_a_doubtful_date_is_refused(values, cause):
    with pytest.raises(BallotBookError, match=cause):
        days(*values)


def test_race_ids_ignore_case_and_padding():
    known = ["2026-house-AK-01", "2026-house-CA-10", "2026-senate-OH-special"]
    typed = ["2026-HOUSE-ak-al", "2026 house AK 1", "2026-Senate-OH-Special", "2026-house-CA-1"]
    assert race_ids(pd.Series(typed), known).fillna("").tolist() == [
        known[0],
        known[0],
        known[2],
        "",
    ]


@given(st.text("abc éñüçöø–’“”", min_size=1), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_accents_survive_in_unicode(tmp_path_factory, name, encoding):
    table = read(tmp_path_factory.mktemp("text"), f"race_id,name\na,x{name}x".encode(encoding))
    assert table.text("name").item() == " ".join(f"x{name}x".split())


def test_a_file_over_the_limit_is_not_opened(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(MAX_MEGABYTES * 1_000_000 + 1)
    with pytest.raises(BallotBookError, match="over the limit of 400 MB"):
        read_table(tmp_path / "big.csv", ["race_id"])


@pytest.fixture
def workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["race_id", "n", "spare"])
    book.active.append(["a", "=400+400", "=1+1"])
    book.save(tmp_path / "polls.xlsx")
    return tmp_path / "polls.xlsx"


def test_a_formula_with_no_saved_value_is_not_taken_for_a_blank(workbook):
    with pytest.raises(BallotBookError, match=r"row 2: n .* is a formula with no value"):
        counts(read_table(workbook, ["race_id"]), "n")


@pytest.mark.parametrize(
    "part", ["xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/styles.xml", ""]
)
def test_a_damaged_workbook_gets_a_message(workbook, part):
    with zipfile.ZipFile(workbook) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(workbook, "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data[:-40] if name == part else data)
    if not part:
        workbook.write_bytes(workbook.read_bytes()[:2000])
    with pytest.raises(BallotBookError, match="damaged"):
        read_table(workbook, ["race_id"])


def test_a_long_table_outlives_its_bad_rows_and_sums_them_up(tmp_path):
    table = read(tmp_path, "race_id,n\n" + "a,1\n" * MOST_TYPED_ROWS + "a,1,2\n" + "a,lots\n" * 20)
    assert counts(table, "n").sum() == MOST_TYPED_ROWS
    assert fate_lines(table.fates())[::2] == [
        f"{table.path}: 2,000 of 2,021 rows were used.",
        "  Row 2003 and 19 more were left out: n is not a number (the first: 'lots').",
    ]
