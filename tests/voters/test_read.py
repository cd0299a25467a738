"""Every layout, and every way of saving it, gives the same roll or a sentence that says why not."""

import csv
import gzip
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ballotbook.errors import BallotBookError
from ballotbook.voters import files
from ballotbook.voters.dates import read_dates
from ballotbook.voters.layout import load_layout
from ballotbook.voters.read import read_roll
from ballotbook.voters.roll import YEAR

ELECTION = date(2026, 11, 3)
US = "%m/%d/%Y"


@pytest.fixture
def read(tmp_path):
    def run(*contents, by="ward", **options):
        paths = [tmp_path / f"{number}.txt" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_roll(paths, by, ELECTION, **options)

    return run


def text(table, **options):
    return table.to_csv(index=False, lineterminator="\n", **options)


def spelt(dates, form=US):
    return pd.to_datetime(dates).dt.strftime(form)


def ballots(voters):
    long = voters.melt("voter_id", list(voters.select_dtypes(bool)), "election_date")
    return long[long["value"]].drop(columns="value")


def assert_holds(roll, voters, birth_within=0):
    def days(column):
        return voters[column].to_numpy("datetime64[D]").astype(float)

    assert list(roll.ids) == list(voters["voter_id"])
    assert list(roll.district) == list(voters["ward"])
    assert np.array_equal(roll.registered, days("registration_date"))
    assert np.abs(roll.born - days("birth_date")).max() <= birth_within
    votes = {str(day): roll.voted(day).tolist() for day in roll.votes}
    assert votes == voters.select_dtypes(bool).to_dict("list")


def respelt(voters, form):
    return voters.assign(**{c: spelt(voters[c], form) for c in ("birth_date", "registration_date")})


SAVED = {
    "clean": text,
    "semicolons": lambda v: text(v, sep=";"),
    "bars": lambda v: text(v, sep="|"),
    "capitals": lambda v: text(v.rename(columns=lambda c: c.upper().replace("_", " "))),
    "windows": lambda v: "\ufeff" + text(v, quoting=csv.QUOTE_ALL).replace("\n", "\r\n"),
    "padded": lambda v: text(v, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "title and blank rows": lambda v: "Our list\n\n" + text(v).replace("\n", "\n\n") + ",,,\n",
    "spare separators": lambda v: text(v.head(0)) + text(v.assign(spare=""), header=False),
    "joined end to end": lambda v: text(v[300:]) + text(v[:300]),
    "month first": lambda v: text(respelt(v, US)),
    "day first": lambda v: text(respelt(v, "%d.%m.%Y")),
    "short years": lambda v: text(respelt(v, "%d-%b-%y")),
    "kept zeros": lambda v: text(v.assign(ward='="' + v["ward"] + '"')),
    "line break in a cell": lambda v: text(v.assign(address="1 High St\nFlat 2")),
    "labelled headings": lambda v: text(
        v.rename(columns={c: f"{c} (General Election)" for c in v.select_dtypes(bool)})
    ),
    "dated headings": lambda v: text(
        v.rename(columns={c: f"Voted {pd.Timestamp(c):{US}}" for c in v.select_dtypes(bool)})
    ),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_ways_of_saving_change_nothing(read, voters, save):
    roll = read(save(voters))
    assert_holds(roll, voters)
    assert not any("Unreadable" in note for note in roll.notes)


def test_rows_survive_the_joins_between_chunks(read, voters, monkeypatch):
    monkeypatch.setattr(files, "CHUNK", 9001)
    assert_holds(read(text(voters)), voters)


def test_long_history_in_its_own_file_or_beside_each_voter(read, voters):
    people = voters.select_dtypes(exclude=bool)
    assert_holds(read(text(ballots(voters)), text(people)), voters)
    assert_holds(read(text(people.merge(ballots(voters), how="left"))), voters)


def test_ohio_in_several_packed_files(tmp_path, voters):
    names = {
        "voter_id": "SOS_VOTERID", "birth_date": "DATE_OF_BIRTH", "ward": "WARD",
        "registration_date": "REGISTRATION_DATE", "precinct": "PRECINCT_CODE",
    }  # fmt: skip
    table = voters[list(names)].rename(columns=names).assign(LAST_NAME="O’PEÑA")
    # Two columns may share a date, and the label says nothing.
    for day in voters.select_dtypes(bool):
        for label, rows in ("GENERAL", voters.index < 400), ("PRIMARY", voters.index > 200):
            table[f"{label}-{pd.Timestamp(day):{US}}"] = np.where(voters[day] & rows, "D", "")
    table["GENERAL-11/03/2026"] = ""
    first, second = (
        text(part, quoting=csv.QUOTE_ALL).encode("cp1252") for part in (table[:350], table[300:])
    )
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(first))
    with zipfile.ZipFile(tmp_path / "b.zip", "w") as archive:
        archive.writestr("b.txt", second)
    roll = read_roll([tmp_path / "b.zip", tmp_path / "a.txt.gz"], "ward", ELECTION)
    assert_holds(roll, voters)
    assert "Rows that repeat a voter, who is counted once: 50." in roll.notes

    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(first)[:-500])
    with pytest.raises(BallotBookError, match="cut short"):
        read_roll([tmp_path / "a.txt.gz"], "ward", ELECTION)


def test_north_carolina(read, voters):
    people = pd.DataFrame(
        {
            "ncid": voters["voter_id"],
            "status_cd": np.where(voters.index < 590, "I", "R"),
            "registr_dt": spelt(voters["registration_date"]),
            "birth_year": voters["birth_date"].str[:4],
            "nc_house_abbrv": voters["ward"],
        }
    )
    history = ballots(voters).set_axis(["ncid", "election_lbl"], axis="columns")
    history = pd.concat([history, history.head(20)])
    history = text(history.assign(election_lbl=spelt(history["election_lbl"])), sep="\t")
    roll = read(text(people, sep="\t"), history, by="NC_HOUSE_ABBRV")
    assert_holds(roll, voters[:590], birth_within=YEAR / 2 + 1)

    people.loc[:1, "registr_dt"] = ["##/##/####", "01/01/1900"]
    roll = read(text(people, sep="\t"), history, by="nc_house_abbrv")
    assert np.flatnonzero(np.isnan(roll.registered)).tolist() == [0, 1]


def test_florida_counts_only_the_codes_that_are_votes(read, voters):
    people = pd.DataFrame("", voters.index, range(1, 39))
    people[1], people[2], people[3], people[31] = "ALA", voters["voter_id"], '"BO', voters["ward"]
    people[22], people[23] = spelt(voters["birth_date"]), spelt(voters["registration_date"])
    long = voters.melt("voter_id", list(voters.select_dtypes(bool)))
    codes = np.where(
        long["value"], np.resize(list("YEA"), len(long)), np.resize(list("NBPQ"), len(long))
    )
    history = pd.DataFrame(
        {1: "DAD", 2: long["voter_id"], 3: spelt(long["variable"]), 4: "GEN", 5: codes}
    )
    saved = [text(t, sep="\t", header=False, quoting=csv.QUOTE_NONE) for t in (people, history)]
    roll = read(*saved, by="state_house")
    assert_holds(roll, voters)
    assert f"Unknown codes, not counted as votes: Q ({(codes == 'Q').sum():,})." in roll.notes


def test_another_vendor_takes_a_few_lines(read, voters, tmp_path):
    (tmp_path / "vendor.toml").write_text(
        'encoding = "utf-16"\nelection_heading = ""\nvoted = ["true"]\nnot_voted = ["false"]\n'
        '[columns]\nid = ["key"]\nborn = ["birth_date"]\nregistered = ["registration_date"]\n'
    )
    saved = text(voters.rename(columns={"voter_id": "KEY"})).encode("utf-16")
    assert_holds(read(saved, layout=load_layout(str(tmp_path / "vendor.toml"))), voters)


def test_unreadable_rows_are_counted_and_cost_no_others(read, voters):
    lines = text(voters).splitlines()
    lines[5:5] = ["cut,short", lines[1] + ",one too many", '9,"never closed', lines[1][8:]]
    roll = read("\n".join(lines))
    assert_holds(roll, voters)
    assert "Unreadable rows left out: 4, in 0.txt (4)." in roll.notes


def test_a_precinct_number_in_two_counties_is_two_districts(read, voters):
    table = voters.assign(county=np.resize(["Ash", "Elm"], len(voters)), precinct="01")
    assert list(read(text(table), by="precinct").district.categories) == ["Ash / 01", "Elm / 01"]


def test_a_name_in_two_cases_is_one_district(read, voters):
    table = voters.assign(
        ward=np.resize(["Ward 10", "Ward 10", " WARD 10", "Ward 2", ""], len(voters))
    )
    assert read(text(table)).district.value_counts().to_dict() == {"Ward 2": 120, "Ward 10": 360}


REFUSED = {
    "no column named voter_id": lambda v: [text(v.drop(columns="voter_id"))],
    "no column named registration_date": lambda v: [text(v.drop(columns="registration_date"))],
    "no column named birth_date": lambda v: [text(v.drop(columns="birth_date"))],
    "no column 'ward'": lambda v: [text(v.drop(columns="ward"))],
    "two columns named WARD": lambda v: [text(v.assign(WARD="1"))],
    "blank for every voter": lambda v: [text(v.assign(ward=""))],
    "no voting history": lambda v: [text(v.select_dtypes(exclude=bool))],
    "history only": lambda v: [text(ballots(v))],
    "no registered voters": lambda v: [text(v.head(0))],
    "registration dates cannot be read": lambda v: [text(v.assign(registration_date="soon"))],
    "--encoding utf-16": lambda v: [text(v).encode("utf-16")],
    "--encoding cp1252": lambda v: [text(v.assign(ward="Doña Ana")).encode("cp1252")],
    "too many to leave out": lambda v: [text(v) + "cut,short\n" * 100],
    "leading zeros": lambda v: [
        text(v.select_dtypes(exclude=bool)), text(ballots(v).astype({"voter_id": int}))
    ],
    "county 'Elm'": lambda v: [
        text(v.select_dtypes(exclude=bool).assign(county=np.where(v.index < 300, "Ash", "Elm"))),
        text(ballots(v[:300])),
    ],
}  # fmt: skip


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_the_cause(read, voters, cause):
    with pytest.raises(BallotBookError, match=cause):
        read(*REFUSED[cause](voters))


@pytest.mark.parametrize("column", ["LAST_NAME", "res_street_address", "Phone", "Name", "voter_id"])
def test_a_personal_column_cannot_be_the_district(read, voters, column):
    with pytest.raises(BallotBookError, match="identifies people"):
        read(text(voters.assign(**{column: "x"})), by=column)


@given(
    st.dates(date(1930, 1, 1), date(2026, 12, 31)),
    st.sampled_from(
        ["%Y-%m-%d", US, "%m/%d/%y", "%Y%m%d", "%m%d%Y", "%B %d, %Y", "%Y/%m/%d 00:00"]
    ),
)
def test_dates_come_back_as_written(day, form):
    # The last date settles the order, as some date in any real file does.
    written = [day.strftime(form), date(2020, 1, 31).strftime(form)]
    assert read_dates(written, 2026)[written[0]] == day


@given(st.text(max_size=30))
def test_any_text_is_a_date_or_is_unread(typed):
    assert isinstance(read_dates([typed], 2026)[typed], date | None)


def test_elections_written_day_first_are_known_by_their_tuesdays():
    assert read_dates(["08/11/2022", "05/11/2024"], 2026)["08/11/2022"] == date(2022, 11, 8)
