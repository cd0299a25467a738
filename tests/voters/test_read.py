"""Every layout, and every way of saving it, gives the same roll or a sentence that says why not."""

import csv
import gzip
import zipfile
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from voters.files import US, as_ohio, ballots, spelt, text, with_parties

from ballotbook.errors import BallotBookError
from ballotbook.voters import chunks
from ballotbook.voters.columns import election_days
from ballotbook.voters.layout import load_layout
from ballotbook.voters.projection import Question, project
from ballotbook.voters.read import read_roll
from ballotbook.voters.roll import YEAR

ELECTION = date(2026, 11, 3)


@pytest.fixture
def read(tmp_path):
    def run(*contents, by="ward", election=ELECTION, **options):
        paths = [tmp_path / f"{number}.txt" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_roll(paths, by, election, **options)

    return run


def districts(roll):
    """Each voter's district, in order of id."""
    names = roll.places["district"].iloc[roll.place]
    return names.set_axis(roll.ids).sort_index()


def assert_holds(roll, voters, birth_within=0):
    def days(column):
        return voters[column].to_numpy("datetime64[D]").astype(float)

    order = roll.ids.argsort().to_numpy()
    assert list(roll.ids[order]) == list(voters["voter_id"])
    assert list(districts(roll)) == list(voters["ward"])
    assert np.array_equal(roll.registered[order], days("registration_date"))
    assert np.abs(roll.born[order] - days("birth_date")).max() <= birth_within
    votes = {str(day): roll.voted(day)[order].tolist() for day in roll.votes}
    assert votes == voters.select_dtypes(bool).to_dict("list")


def assert_parties(roll, voters, party):
    day, order = date(2022, 5, 10), roll.ids.argsort().to_numpy()
    assert all(primary.month == 5 for primary in roll.primaries)
    assert (roll.voted(day, party=1)[order] == (voters[str(day)] & (party == "D"))).all()


def headed(voters, name):
    return voters.rename(columns={c: name(pd.Timestamp(c)) for c in voters.select_dtypes(bool)})


def novembers(voters):
    return voters.drop(columns=voters.filter(like="-05-"))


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
    "extra words": lambda v: text(headed(v, "Consolidated_General_{:%Y_%m_%d}".format)),
    "unknown words": lambda v: text(headed(v, "School board, {:%B %d, %Y}".format)),
    "primary headings": lambda v: text(headed(v, "PRIMARY-{:%m/%d/%Y}".format)),
    "columns about elections": lambda v: text(
        v.assign(**{"BallotType_General_2022_11_08": "Mail", "Updated 2026-07-31": "Y"})
    ),
    "decimal votes": lambda v: text(
        v.astype(dict.fromkeys(v.select_dtypes(bool), float)), float_format="%.2f"
    ),
    "lost zeros": lambda v: text(v.assign(ward=v["ward"].mask(v.index % 3 > 0, v["ward"].str[1]))),
    "unescaped quotes": lambda v: text(
        v.assign(home=np.resize(["1 RD", "1 RD ~B~, REAR", "FLAT 5~"], len(v)), last=""),
        quoting=csv.QUOTE_ALL,
    ).replace("~", '"'),
    "quotes that swallow lines": lambda v: text(
        v.assign(nick=np.resize(["~BO", *"abcd"], len(v)))
    ).replace("~", '"'),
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
    monkeypatch.setattr(chunks, "CHUNK", 9001)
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
    absent = history.assign(election_lbl="2025-11-04", voting_method="ELIGIBLE DID NOT VOTE")
    history = pd.concat([history, history.head(20), absent])
    # The party is given at every election, and is the ballot's only at a primary.
    party = with_parties(voters)[1]
    codes = party.set_axis(voters["voter_id"]).map({"D": "DEM", "R": "REP"})
    history["voted_party_cd"] = history["ncid"].map(codes)
    history = text(history.assign(election_lbl=spelt(history["election_lbl"])), sep="\t")
    roll = read(text(people, sep="\t"), history, by="NC_HOUSE_ABBRV")
    assert_holds(roll, voters[:590], birth_within=YEAR / 2 + 1)
    assert_parties(roll, voters[:590], party[:590])

    people.loc[:1, "registr_dt"] = ["##/##/####", "01/01/1900"]
    roll = read(text(people, sep="\t"), history, by="nc_house_abbrv")
    assert set(roll.ids[np.isnan(roll.registered)]) == set(voters["voter_id"][:2])


def test_florida_counts_only_the_codes_that_are_votes(read, voters):
    people = pd.DataFrame("", voters.index, range(1, 39))
    people[1], people[2], people[3], people[31] = "ALA", voters["voter_id"], '"BO', voters["ward"]
    people[22], people[23] = spelt(voters["birth_date"]), spelt(voters["registration_date"])
    long = voters.melt("voter_id", list(voters.select_dtypes(bool)))
    codes = np.where(
        long["value"], np.resize(list("YEA"), len(long)), np.resize(list("NBPQL"), len(long))
    )
    history = pd.DataFrame(
        {1: "DAD", 2: long["voter_id"], 3: spelt(long["variable"]), 4: "GEN", 5: codes}
    )
    saved = [text(t, sep="\t", header=False, quoting=csv.QUOTE_NONE) for t in (people, history)]
    roll = read(*saved, by="state_house")
    assert_holds(roll, voters)
    assert f"Unknown codes, not counted as votes: Q ({(codes == 'Q').sum():,})." in roll.notes

    people.loc[:19, 31] = ["*", "\0"] * 10
    masked = text(people, sep="\t", header=False, quoting=csv.QUOTE_NONE)
    assert districts(read(masked, saved[1], by="state_house")).isna().sum() == 20


def test_washington(read, voters):
    people = pd.DataFrame(
        {
            "StateVoterID": voters["voter_id"],
            "birthdate": spelt(voters["birth_date"]),
            "PrecinctPart": "1",
            "LegislativeDistrict": voters["ward"],
            "Registrationdate": voters["registration_date"],
            "StatusCode": np.resize(["A", "Inactive", "A-DUP", "P"], len(voters)),
        }
    )
    history = ballots(voters).set_axis(["StateVoterID", "ElectionDate"], axis="columns")
    roll = read(text(history, sep="|"), text(people, sep="|"), by="LegislativeDistrict")
    assert_holds(roll, voters)
    assert "washington" in roll.notes[0]


def test_michigan_whose_history_may_have_a_spare_field(read, voters):
    people = pd.DataFrame(
        {
            "VOTER_IDENTIFICATION_NUMBER": voters["voter_id"],
            "YEAR_OF_BIRTH": voters["birth_date"].str[:4],
            "REGISTRATION_DATE": spelt(voters["registration_date"], "%m%d%Y"),
            "STATE_HOUSE_DISTRICT_CODE": voters["ward"],
            "VOTER_STATUS_TYPE_CODE": np.where(voters.index < 590, "CH", "C"),
        }
    )
    history = ballots(voters).set_axis([people.columns[0], "ELECTION_DATE"], axis="columns")
    saved = text(history[:50]) + text(history[50:].assign(spare=""), header=False)
    roll = read(text(people), saved, by="state_house_district_code")
    assert_holds(roll, voters[:590], birth_within=YEAR / 2 + 1)


def test_pennsylvania_where_each_county_orders_its_own_elections(tmp_path, voters):
    voters["voter_id"] += "-02"
    party, days = with_parties(voters)[1], list(voters.select_dtypes(bool))
    with zipfile.ZipFile(tmp_path / "pa.zip", "w") as archive:
        for county, part, order in ("ASH", voters[:300], days), ("ELM", voters[300:], days[::-1]):
            columns = dict.fromkeys(range(1, 154 + (county == "ELM")), "")
            columns |= {1: part["voter_id"], 36: part["ward"], 152: county}
            columns |= {8: spelt(part["birth_date"]), 9: spelt(part["registration_date"])}
            titles = ["GENERAL PRIMARY" if "-05-" in day else "GENERAL" for day in order]
            for number, day in enumerate(order):
                columns[71 + 2 * number] = np.where(part[day], "AP", "")
                columns[72 + 2 * number] = party[part.index].where(part[day], "")
            numbers = range(1, len(order) + 1)
            chart = {0: county, 1: numbers, 2: titles, 3: spelt(pd.Series(order))}
            zones = {0: [county], 1: 6, 2: "STH", 3: "State House"}
            for name, table in {"FVE": columns, "Election Map": chart, "Zone Types": zones}.items():
                saved = text(pd.DataFrame(table), sep="\t", header=False, quoting=csv.QUOTE_ALL)
                archive.writestr(f"{county} {name} 20260803.txt", saved)
    roll = read_roll([tmp_path / "pa.zip"], "district_6", ELECTION)
    assert_holds(roll, voters)
    assert_parties(roll, voters, party)


def test_l2_in_two_files(read, voters):
    names = {
        "voter_id": "LALVOTERID", "birth_date": "Voters_BirthDate",
        "registration_date": "Voters_CalculatedRegDate",
    }  # fmt: skip
    table = headed(voters, "General_{:%Y_%m_%d}".format).rename(columns=names)
    history = table.set_index("LALVOTERID").select_dtypes(bool).replace({True: "Y", False: ""})
    history = history.assign(General_2030="", BallotReturnDate_General_2022_11_08="10/30/2022")
    people = table.select_dtypes(exclude=bool).assign(Voters_Active="A")
    assert_holds(read(text(people, sep="\t"), text(history.reset_index(), sep="\t")), voters)


def test_van_with_its_ids_statuses_and_short_years(read, voters):
    voters = novembers(voters).rename(columns={"2017-11-07": "1998-11-03"})
    names = {"voter_id": "Voter File VANID", "birth_date": "DOB", "registration_date": "DateReg"}
    table = headed(voters, "General{:%y}".format).rename(columns=names)
    gone = ["Dropped", "Cancelled - Deceased", "Applicant", "NOT REGISTERED"]
    table["RegistrationStatusName"] = ["Registered Active", "Registered Inactive"] * 298 + gone
    table[["Primary22", "Primary22Party"]] = "Y", "D"
    saved = text(table, sep="\t")
    for roll in read(saved.encode("utf-16")), read(saved):
        assert_holds(roll, voters[:596])
        assert not roll.primaries
    assert list(read(saved, election=date(2027, 5, 4)).primaries) == [date(2022, 5, 4)]


def test_paperwork_in_an_archive_is_passed_over_but_a_table_is_not(tmp_path, voters):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("README.txt", "Voters, by county.\n" * 20)
        archive.writestr("about.txt", "Thank you for your order.")
        archive.writestr("voters.csv", text(voters))
    assert_holds(read_roll([tmp_path / "a.zip"], "ward", ELECTION), voters)
    with zipfile.ZipFile(tmp_path / "a.zip", "a") as archive:
        archive.writestr("more.csv", text(voters, header=False))
    with pytest.raises(BallotBookError, match=r"more\.csv"):
        read_roll([tmp_path / "a.zip"], "ward", ELECTION)


@pytest.mark.parametrize("form", ["XX/XX/%Y", "%m/%Y", "%Y-00-00"])
def test_a_masked_birth_date_gives_its_year(read, voters, form):
    table = voters.assign(birth_date=spelt(voters["birth_date"], form))
    assert_holds(read(text(table)), voters, birth_within=YEAR / 2 + 1)


@pytest.mark.parametrize("filler", ["9999-12-31", "2099-01-01", "2031-01-01"])
def test_registrations_far_ahead_are_set_aside(read, voters, filler):
    voters.loc[:29, "registration_date"] = filler
    roll = read(text(voters))
    assert (np.isnan(roll.registered).sum(), np.isnan(roll.born).sum()) == (30, 0)
    assert str(roll.as_of) == voters["registration_date"][30:].max()


def test_ids_that_lost_their_zeros_still_match(read, voters):
    people = text(voters.select_dtypes(exclude=bool))
    for kind in int, float:
        assert_holds(read(people, text(ballots(voters).astype({"voter_id": kind}))), voters)


def test_a_history_of_a_wider_area_is_no_fault(read, voters):
    roll = read(text(voters.select_dtypes(exclude=bool)[:200]), text(ballots(voters)))
    assert_holds(roll, voters[:200])


def numbered_by_county(voters):
    county = voters["ward"].map({"01": "Ash", "02": "Elm", "03": "Oak"})
    return voters.assign(voter_id=voters.groupby(county).cumcount() + 1, county=county)


def test_counties_that_each_number_from_one(read, voters):
    table = numbered_by_county(voters)
    long = table.melt(["voter_id", "county"], list(voters.select_dtypes(bool)), "election_date")
    people, history = table.select_dtypes(exclude=bool), long[long.pop("value")]
    for roll in read(text(table)), read(text(people), text(history)):
        counted = roll.by_district(np.flatnonzero(roll.voted(date(2022, 11, 8))))
        assert counted.tolist() == voters.groupby("ward")["2022-11-08"].sum().tolist()
        assert len(roll) == len(voters)


def test_a_mover_on_two_counties_lists_is_one_voter(read, voters):
    before = voters[:100].assign(county="Elm", ward="09", registration_date="1950-01-01")
    assert_holds(read(text(before), text(voters.assign(county="Ash"))), voters)


def test_wards_belong_to_cities_which_may_cross_counties(read, voters):
    table = as_ohio(voters.assign(ward="WARD 1"))
    table["COUNTY_NUMBER"] = np.resize(["07", "43", "7"], len(table))
    table["CITY"] = np.where(table.index < 200, "ASHFORD", "ELMTON")
    sizes = districts(read(text(table))).value_counts().to_dict()
    assert sizes == {"ASHFORD / WARD 1": 200, "ELMTON / WARD 1": 400}


def test_the_city_in_an_address_splits_no_ward(read, voters):
    table = voters.assign(address="1 High St", city=np.resize(["Ash", "Elm"], len(voters)))
    assert_holds(read(text(table)), voters)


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
    assert list(read(text(table), by="precinct").districts) == ["Ash / 01", "Elm / 01"]


@pytest.mark.parametrize("heading", ["town", "jurisdiction_name", "Municipality Name", "TOWNSHIP"])
@pytest.mark.parametrize("by", ["precinct", "ward"])
def test_two_towns_that_number_their_own_are_kept_apart(read, voters, heading, by):
    towns = {heading: np.resize(["Ash", "Elm"], len(voters))}
    roll = read(text(voters.assign(precinct="00001", ward="00001", **towns)), by=by)
    assert list(roll.districts) == ["Ash / 00001", "Elm / 00001"]
    assert set(roll.places["precinct"]) == {"Ash / 00001", "Elm / 00001"}


def test_a_countys_precinct_that_straddles_two_towns_is_one(read, voters):
    table = voters.assign(precinct=voters.index // 100 + 1, town=voters.index // 350)
    roll = read(text(table), by="precinct")
    assert list(roll.districts) == list("123456")
    assert any("lie in several towns" in note for note in roll.notes)


def test_with_no_known_town_the_assumption_is_named(read, voters):
    roll = read(text(voters.assign(lgu=np.resize(["Ash", "Elm"], len(voters)))))
    assert any("head their column `city`" in note for note in roll.notes)


def test_a_name_in_two_cases_is_one_district(read, voters):
    table = voters.assign(
        ward=np.resize(["Ward 10", "Ward 10", " WARD 10", "Ward 2", ""], len(voters))
    )
    assert districts(read(text(table))).value_counts().to_dict() == {"Ward 2": 120, "Ward 10": 360}


REFUSED = {
    "no column named voter_id": lambda v: [text(v.drop(columns="voter_id"))],
    "no column named registration_date": lambda v: [text(v.drop(columns="registration_date"))],
    "no column named birth_date": lambda v: [text(v.drop(columns="birth_date"))],
    "no column 'ward'": lambda v: [text(v.drop(columns="ward"))],
    "two columns named WARD": lambda v: [text(v.assign(WARD="1"))],
    "blank for every voter": lambda v: [text(v.assign(ward=""))],
    "no voting history": lambda v: [text(v.select_dtypes(exclude=bool))],
    "give no day: 2022 Special": lambda v: [
        text(v.select_dtypes(exclude=bool).assign(**{"2022 Special": "Y"}))
    ],
    "history only": lambda v: [text(ballots(v))],
    "no registered voters": lambda v: [text(v.head(0))],
    "registration dates cannot be read": lambda v: [text(v.assign(registration_date="soon"))],
    "--encoding utf-16": lambda v: [text(v).encode("utf-16")],
    "--encoding cp1252": lambda v: [text(v.assign(ward="Doña Ana")).encode("cp1252")],
    "too many to leave out": lambda v: [text(v) + "cut,short\n" * 100],
    "match nobody": lambda v: [
        text(v.select_dtypes(exclude=bool)),
        text(ballots(v[:500])), text(ballots(v[500:].assign(voter_id="OH" + v["voter_id"]))),
    ],
    "ids are written as the list's": lambda v: [
        text(v.select_dtypes(exclude=bool)),
        text(ballots(v[:200])), text(ballots(v[200:].assign(voter_id=v["voter_id"] + "00000"))),
    ],
    "add a county column": lambda v: [text(numbered_by_county(v).drop(columns="county"))],
    "needs a county column": lambda v: [
        text(numbered_by_county(v).select_dtypes(exclude=bool)), text(ballots(v))
    ],
    "does not say whether 300 voters": lambda v: [text(v.assign(status=["A", "C"] * 300))],
}  # fmt: skip


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_the_cause(read, voters, cause):
    with pytest.raises(BallotBookError, match=cause):
        read(*REFUSED[cause](voters))


@pytest.mark.parametrize("column", ["LAST_NAME", "res_street_address", "Phone", "Name", "voter_id"])
def test_a_personal_column_cannot_be_the_district(read, voters, column):
    with pytest.raises(BallotBookError, match="identifies people"):
        read(text(voters.assign(**{column: "x"})), by=column)


PERSONAL = {
    "ids": lambda n: 9_000_000 + n,
    "households": lambda n: [f"{house // 2} Elm" for house in n],
    "blocks of flats": lambda n: [f"{block % 3} Elm Street" for block in n],
    "years of birth": lambda n: 1950 + n % 4,
}


@pytest.mark.parametrize("values", PERSONAL.values(), ids=PERSONAL)
def test_personal_values_are_no_place_whatever_their_heading(read, voters, values):
    with pytest.raises(BallotBookError, match="identifies people"):
        read(text(voters.assign(ward=values(voters.index))))
    roll = read(text(voters.assign(precinct=values(voters.index))))
    assert set(roll.places["precinct"]) == {""}


def test_values_spread_over_every_precinct_are_no_place(read, voters):
    with pytest.raises(BallotBookError, match="identifies people"):
        read(text(voters.assign(ward=[f"Name{number % 30}" for number in voters.index])))


def test_a_stray_value_is_no_district(read, voters):
    voters.loc[0, "ward"] = "Ann Zyzzyva"
    assert list(read(text(voters)).districts) == ["01", "02", "03"]


@given(st.sampled_from(["%Y_%m_%d", US, "%Y%m%d", "%d-%b-%y"]), st.integers(1, 1500))
def test_elections_come_back_as_written(form, weeks):
    day = ELECTION - timedelta(weeks=weeks)
    assert election_days([day.strftime(form)], 2026) == {day.strftime(form): day}


def test_elections_written_day_first_are_known_by_their_tuesdays():
    assert election_days(["08/11/2022", "05/11/2024"], 2026)["08/11/2022"] == date(2022, 11, 8)


def marked(voters, yes, no):
    return voters.assign(**{c: np.where(voters[c], yes, no) for c in voters.select_dtypes(bool)})


@pytest.mark.parametrize(
    "no", ["DNV", "Didn't vote", ".", "–", "Not registered", "Not Eligible", "NR"]
)
def test_a_denial_is_no_vote(read, voters, no):
    assert_holds(read(text(marked(voters, "No-excuse absentee", no))), voters)


@pytest.mark.parametrize("heading", ["status", "ballot_status", "vote_method"])
def test_a_rejected_ballot_is_no_vote(read, voters, heading):
    long = voters.melt("voter_id", list(voters.select_dtypes(bool)), "election_date")
    long[heading] = np.where(long.pop("value"), "Accepted", "Rejected")
    assert_holds(read(text(voters.select_dtypes(exclude=bool)), text(long)), voters)


def test_more_ways_to_be_off_the_roll(read, voters):
    gone = ["Inactive - Died", "Previously Registered", "Never registered"]
    assert_holds(read(text(voters.assign(status=["Active"] * 597 + gone))), voters[:597])


@pytest.mark.parametrize(
    ("heading", "alive", "dead"),
    [("Deceased", "N", "Y"), ("is_deceased", "0", "1"), ("Date of death", "1/1/1900", "3/9/2024")],
)
def test_the_dead_are_off_the_roll(read, voters, heading, alive, dead):
    marks = [alive, ""] * 298 + [dead] * 4
    assert_holds(read(text(voters.assign(**{heading: marks}))), voters[:596])


def test_a_party_after_the_letter_for_absentee(read, voters):
    party = pd.Series(np.resize(["D", "R"], len(voters)))
    marks = {c: ("A" + party).where(voters[c], "") for c in voters.filter(like="-05-")}
    assert_parties(read(text(voters.assign(**marks))), voters, party)


@pytest.mark.parametrize(
    "heading",
    [
        "G2022", "Gen 22", "Nov 2022", "2022-11-07", "2022 Gen Election Participation",
        "voted_gen_2022", "GenElection22", "November 2022 turnout", "2022 Midterm",
    ],
)  # fmt: skip
def test_a_general_election_headed_briefly_or_a_day_out(read, voters, heading):
    assert_holds(read(text(voters.rename(columns={"2022-11-08": heading}))), voters)


@pytest.mark.parametrize("form", ["{}-Absentee", "Y ({})", "{}."])
def test_a_party_beside_other_marks(read, voters, form):
    party = pd.Series(np.resize(["D", "R"], len(voters)))
    codes = party.map({"D": "Dem", "R": "R"}).map(form.format)
    table = voters.assign(**{c: codes.where(voters[c], "") for c in voters.filter(like="-05-")})
    assert_parties(read(text(table)), voters, party)


def test_a_ward_however_it_is_punctuated(read, voters):
    names = {
        "01": ["1", "1st Ward"],
        "02": ["St. Mary's", "St Marys"],
        "03": ["Up-Town", "Up Town"],
    }
    wards = [names[ward][row % 2] for row, ward in enumerate(voters["ward"])]
    assert len(read(text(voters.assign(ward=wards))).districts) == 3


@pytest.mark.parametrize(
    "spellings",
    [
        ["W1", "1", "Ward 01"], ["W-01", "WD 1", "w 1"], ["HD 1", "House District 1", "001"],
        ["D1", "Dist. No. 1", "#1"], ["Ward One", "First Ward", "1 Ward"],
    ],
)  # fmt: skip
def test_a_ward_however_it_is_labelled(read, voters, spellings):
    wards = voters["ward"].mask(voters["ward"] == "01", np.resize(spellings, len(voters)))
    sizes = districts(read(text(voters.assign(ward=wards)))).value_counts()
    assert sorted(sizes) == sorted(voters["ward"].value_counts())


@pytest.mark.parametrize(
    "names",
    [
        ["W1", "E1", "1"],
        ["HD 1", "SD 1", "1"],
        ["Elm Ward 1", "Eden Ward 1", "1"],
        ["1", "1A", "B1"],
    ],
)
def test_letters_that_tell_wards_apart_are_kept(read, voters, names):
    wards = voters["ward"].map(dict(zip(["01", "02", "03"], names, strict=True)))
    assert set(read(text(voters.assign(ward=wards))).districts) == set(names)


@pytest.mark.parametrize("few", [2, 3, 6])
def test_a_few_surnames_are_no_place(read, voters, few):
    rare = ["Okafor", "Zyzzyva", "O'Dea", "Van Dam", "Ito", "Roe"][:few]
    rare = np.random.default_rng(0).choice(rare, len(voters))
    common = np.resize(["Smith", "JONES", "Lee", "Brown", "Okafor", "Kim"][:few], len(voters))
    for table in voters.assign(ward=rare), voters.assign(ward=common).drop(columns="precinct"):
        with pytest.raises(BallotBookError, match="identifies people"):
            read(text(table))
    assert set(read(text(voters.assign(precinct=rare))).places["precinct"]) == {""}


def test_places_named_after_people_are_places(read, voters):
    names = voters["ward"].map({"01": "Jackson", "02": "Lee", "03": "Smith"})
    tables = {
        "ward": voters.assign(ward=names),
        "township": voters.assign(township=names).drop(columns="precinct"),
        "county": voters.assign(county=names, precinct=voters["precinct"].astype(int) % 2),
    }
    for by, table in tables.items():
        assert list(read(text(table), by=by).districts) == ["Jackson", "Lee", "Smith"]


def test_precincts_numbered_like_years_are_places_and_addresses_are_not(read, voters):
    table = voters.assign(precinct=voters["precinct"].astype(int) + 2000)
    assert len(read(text(table), by="precinct").districts) == 6
    homes = voters.drop(columns="precinct").assign(
        turf=[f"{n // 6} N Broadway" for n in range(600)]
    )
    with pytest.raises(BallotBookError, match="identifies people"):
        read(text(homes), by="turf")


def test_ids_that_collide_where_there_are_no_birth_dates(read, voters):
    table = numbered_by_county(voters).assign(birth_date="")
    assert len(read(text(table))) == len(voters)
    with pytest.raises(BallotBookError, match="share a voter id"):
        read(text(table.drop(columns="county")))


def test_a_history_that_was_cut_short_stops_the_run(read, voters, monkeypatch):
    people, history = text(voters.select_dtypes(exclude=bool)), ballots(voters)
    with pytest.raises(BallotBookError, match="in order of id"):
        read(people, text(history[history["voter_id"] < "00000400"]))
    monkeypatch.setattr(chunks, "SPREADSHEET_ROWS", len(history) + 1)
    with pytest.raises(BallotBookError, match="spreadsheet's last row"):
        read(people, text(history))


def test_the_day_of_an_export_is_nobodys_registration(read, voters):
    voters.loc[:299, "registration_date"] = "2026-07-01"
    assert np.isnan(read(text(voters)).registered).sum() == 300


def test_an_absent_general_election_is_named(read, voters):
    roll = read(text(voters.assign(**{"2020-11-03": ""})))
    notes = project(roll, Question(ELECTION, turnout=0.5)).notes
    assert "General elections with no ballots in the file: 2020-11-03." in notes
