"""Users' polls, checked against version 1's forecast. The firms and figures are made up."""

from datetime import date

import pandas as pd
import pytest

from ballotbook.errors import BallotBookError
from ballotbook.history.folder.races import folder_races
from ballotbook.intake.files import cycle_polls, folder_polls
from ballotbook.paths import DATA, RELEASES
from ballotbook.sources.download import fetch

HEADER = "race_id,pollster,start_date,end_date,sample_size,population,partisan,dem_pct,rep_pct"
ROW = "2026-senate-NC,Acme,2026-10-01,2026-10-03,1200,lv,D,48.5,44"
EVE = date(2026, 11, 2)


@pytest.fixture(scope="module")
def races():
    return folder_races(2026)


@pytest.fixture(scope="module")
def held():
    return folder_polls(2026)


def added(paths, races, as_of=EVE, expected=None):
    taken = cycle_polls(2026, races, as_of, expected, paths)
    names = list(map(str, paths))
    polls = taken.polls[taken.polls["source"].isin(names)].reset_index(drop=True)
    return polls, taken.fates[taken.fates["file"].isin(names)]


@pytest.fixture
def add(tmp_path, races):
    forecast = pd.read_csv(RELEASES / "v1" / str(EVE) / "races.csv", index_col="race_id")

    def add(*lines, as_of=EVE, expected=forecast["dem_share"], also=()):
        (tmp_path / "polls.csv").write_text("\n".join(lines), encoding="utf-8")
        polls, fates = added([tmp_path / "polls.csv", *also], races, as_of, expected)
        notes = [f"Row {r.row}: {r.cause} {r.detail}" for r in fates.itertuples() if r.cause]
        return polls.drop(columns="listed_as"), notes

    return add


def shares(polls):
    return polls[["dem_pct", "rep_pct"]].to_numpy().tolist()


def test_a_poll_counts_from_the_day_it_ends(add):
    polls, notes = add(HEADER, ROW, as_of=date(2026, 10, 3))
    poll = polls.iloc[0]
    assert notes == []
    assert poll["known_on"] == pd.Timestamp("2026-10-03")
    assert poll["field_date"] == pd.Timestamp("2026-10-02")
    assert poll[["dem_pct", "rep_pct", "partisan", "sample_size"]].tolist() == [48.5, 44, 1, 1200]


@pytest.mark.parametrize(
    "typed",
    [
        "2026-SENATE-nc;Acme;01.10.2026;03.10.2026;1.200;LV;d;48,5;44",
        "2026-senate-NC;Acme;10/1/2026;10/3/26;1,200;Likely voters;Dem;48.5%;44%",
        "2026-senate-NC;Acme;1/10/2026;3/10/2026;1200.0;lv;D;48.5;44",
    ],
)
def test_a_poll_as_people_type_it_is_the_same_poll(add, typed):
    polls, _ = add("October polls", "", HEADER.upper().replace(",", ";"), typed)
    pd.testing.assert_frame_equal(polls, add(HEADER, ROW)[0])


def test_four_columns_are_enough_for_any_office(add):
    rows = [
        f"{race},2026-10-30,41,40" for race in ("generic", "2026-house-CA-22", "2026-senate-NE")
    ]
    polls, _ = add("race_id,end_date,dem_pct,rep_pct", *rows)
    assert polls["office"].tolist() == ["generic", "house", "senate"]


def test_a_known_firm_meets_its_past_self_in_any_letter_case(add):
    polls, _ = add(
        HEADER,
        ROW.replace("Acme", "MARIST POLL"),
        ROW.replace("Acme", "tavern research").replace("48.5", "47"),
    )
    assert polls["pollster"].tolist() == ["Marist", "Tavern Research"]


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("senate-NC", "senat-NC", "not a race in the forecast .nearest: 2026-senate-NC"),
        ("48.5", "148", "not between 0 and 100"),
        ("48.5", "-4", "not between 0 and 100"),
        ("48.5", "68", "takes the total over 100, to 112"),
        ("48.5,44", "0.48,0.44", "looks like a fraction"),
        ("48.5", "", "needs both sides"),
        ("2026-10-01", "2026-10-09", "after end_date"),
        ("2026-10-01,2026-10-03", ",10/3/2026", "day or the month first"),
        ("2026-10-01", "2025-10-01", "over 90 days of fieldwork: 367"),
        ("senate-NC", "senate-OH-01", "nearest: 2026-senate-OH-special"),
        ("1200", "0", "no sample"),
        (",lv,", ",teens,", "not lv, rv, a"),
    ],
)
def test_a_wrong_row_stops_the_reading(add, right, wrong, cause):
    with pytest.raises(BallotBookError, match=f"row 3: .*{cause}"):
        add(HEADER, ROW, ROW.replace(right, wrong))


@pytest.mark.parametrize(
    ("row", "note"),
    [
        (ROW, "same poll"),
        (ROW.replace("lv,D,48.5", "rv,D,46"), "same poll"),
        (ROW.replace("Acme", "Acme for the Gazette"), "same poll"),
        (ROW.replace("10-03", "10-04"), "same poll"),
        (ROW.replace("48.5", "4.8"), "likely slip"),
        (ROW.replace("10-03", "11-03"), "after the as-of date"),
        (ROW.replace("2026-10", "2024-10"), "too old"),
        (ROW.replace("senate-NC", "house-CA-40"), "only one party can win"),
        (ROW.replace("senate-NC", "senate-MT"), "needs ind_pct"),
        (ROW.replace("10-0", "09-0") + ",Somebody Else", "its candidates are not"),
    ],
)
def test_a_row_that_cannot_be_used_gets_a_note(add, row, note):
    polls, notes = add(HEADER + ",dem_candidate", ROW, row)
    assert polls["dem_pct"].tolist() == [48.5]
    assert len(notes) == 1 and notes[0].startswith("Row 3") and note in notes[0]


def test_a_user_may_insist_on_an_outlier(add):
    assert shares(add(HEADER, ROW.replace("48.5", "5"), expected=None)[0]) == [[5, 44]]


@pytest.mark.parametrize(
    ("columns", "row", "read"),
    [
        ("ind_pct", "senate-NE,47,45,2", [[47, 45]]),
        ("ind_pct", "senate-NE,3,45,47", [[47, 45]]),
        ("ind_pct", "senate-MT,20,45,30", [[30, 45]]),
        ("ind_pct", "senate-NC,47,45,2", [[47, 45]]),
        ("ind_pct", "house-CA-06,50,,44", [[50, 44]]),
        ("ind_pct,ind_candidate", "senate-NE,20,45,30,Dan Osborn", [[30, 45]]),
        ("rep_candidate", "governor-AK,44,24,Bernadette Wilson", []),
        ("rep_candidate", "governor-AK,44,24,", []),
        ("rep_candidate", "governor-AK,44,50,", [[44, 50]]),
        ("rep_candidate", "governor-AK,44,45,Wilson + Bronson + Taylor", [[44, 45]]),
        ("subpopulation", "senate-TX,40,50,r", []),
        ("population_full", "senate-TX,40,50,lv-r", []),
        ("stage", "senate-TX,40,50,primary", []),
        ("state", "senate-OH,48,47,Ohio", [[48, 47]]),
    ],
)
def test_a_column_that_changes_a_rows_meaning_is_honoured(add, columns, row, read):
    polls, notes = add(f"end_date,race_id,dem_pct,rep_pct,{columns}", f"2026-10-30,2026-{row}")
    assert shares(polls) == read
    assert len(notes) == 1 - len(read)


@pytest.mark.parametrize(
    ("column", "row", "cause"),
    [("state", "MS,52,43,Michigan", "state 'Michigan'"), ("ind_pct", "NE,25,45,22", "could be")],
)
def test_a_row_that_contradicts_itself_stops_the_reading(add, column, row, cause):
    with pytest.raises(BallotBookError, match=cause):
        add(f"end_date,race_id,dem_pct,rep_pct,{column}", f"2026-10-30,2026-senate-{row}")


def test_two_firms_with_the_same_figures_are_two_polls(add):
    assert len(add(HEADER, ROW, ROW.replace("Acme", "Tern"))[0]) == 2


def test_one_firm_may_end_two_polls_on_one_day(add):
    other = ROW.replace("10-01", "10-02").replace("1200,lv,D,48.5", "900,lv,D,51")
    assert len(add(HEADER, ROW.replace("10-03", "10-05"), other.replace("10-03", "10-05"))[0]) == 2


def test_a_poll_in_two_files_counts_once(add, tmp_path):
    (tmp_path / "more.csv").write_text(f"{HEADER}\n{ROW}\n{ROW.replace('NC', 'ME')}")
    polls, notes = add(HEADER, ROW, also=[tmp_path / "more.csv"])
    assert len(polls) == 2 and f"row 2 of {tmp_path / 'polls.csv'}" in notes[0]


PLAIN = [
    HEADER,
    "2026-senate-NC,Larkspur Research,2026-10-20,2026-10-23,800,lv,R,50,45",
    "2026-senate-NC,Larkspur Research,2026-10-28,2026-11-01,1200,rv,R,48,46",
]


CELLS = """\
race_id,pollster,end_date,sample_size,dem_pct,rep_pct
2026-senate-NC,Larkspur Research (R)[41],"October 20–23, 2026",800 (LV),50%,45%
2026-senate-NC,Larkspur Research (R)[4][A],"Oct 28 – Nov 1, 2026","1,200 (RV)",48,46[b]
"""
WIKIPEDIA = """\
Poll source|Date(s)
administered|Sample
size[a]|Margin
of error|Michael
Whatley (R)|Roy
Cooper (D)|Other|Undecided
Larkspur Research (R)[41]|October 20–23, 2026|800 (LV)|± 3.5%|45%|50%|–|5%
|March 3, 2026|Primary elections held
Larkspur Research (R)[A]|October 28 – November 1, 2026|1,200 (RV)|–|46%|48%|1%[b]|5%
""".replace("|", "\t")
QUESTIONS = {
    "1,10/20/26,10/23/26,800,lv,general": "DEM,Roy Cooper,50;REP,Michael Whatley,45",
    "2,10/20/26,10/23/26,900,rv,general": "DEM,Roy Cooper,51;REP,Michael Whatley,43",
    "3,10/28/26,11/1/26,1200,rv,general": "DEM,Cooper,48;REP,Whatley,46;NONE,Unsure,6",
    "4,10/10/26,10/13/26,800,lv,general": "DEM,Roy Cooper,50;REP,Thom Tillis,40",
    "5,10/14/26,10/15/26,800,lv,primary": "DEM,Roy Cooper,50;REP,Michael Whatley,45",
    "6,10/16/26,10/17/26,800,lv,general": "DEM,Roy Cooper,5O;REP,Michael Whatley,45",
}
ANSWERS = (
    "pollster,partisan,state,office_type,question_id,start_date,end_date,sample_size,population,"
    "stage,party,candidate_name,pct"
) + "".join(
    f"\nLarkspur Research,REP,North Carolina,U.S. Senate,{question},{answer}"
    for question, answers in QUESTIONS.items()
    for answer in answers.split(";")
)


@pytest.mark.parametrize("text", [CELLS, WIKIPEDIA, ANSWERS], ids=["cells", "wiki", "answers"])
def test_polls_as_published_are_the_plain_polls(add, text):
    pd.testing.assert_frame_equal(add(text)[0], add(*PLAIN)[0])


def test_a_sides_candidates_are_added_up(add):
    answers = ["DEM,Kreiss-Tomkins,44", "REP,Wilson,24", "REP,Bronson,15", "REP,Treg Taylor,11"]
    header = "end_date,state,office_type,party,answer,pct"
    rows = [f"2026-10-29,AK,Governor,{answer}" for answer in answers]
    assert shares(add(header, *rows)[0]) == [[44, 50]]
    assert add(header, *rows[:2])[0].empty
    assert add(header + ",cycle", *(f"{row},2022" for row in rows))[0].empty


@pytest.mark.parametrize("name", ["race_polls", "house_polls"])
def test_our_own_files_add_nothing_and_every_row_is_accounted_for(name, races):
    path = DATA / "2026" / f"{name}.csv"
    polls, fates = added([path], races)
    assert polls.empty
    assert (fates["fate"] == "left out").sum() == len(pd.read_csv(path))


@pytest.mark.sources
def test_the_timess_files_add_no_poll_that_we_hold(races, held):
    paths = [fetch(f"nyt_{office}_polls_2026_05") for office in ("senate", "house")]
    fresh, fates = added(paths, races)
    assert len(fates) == 1473 + 2955
    assert (fates["cause"] == "the forecast already holds it").sum() > 200
    assert fresh.merge(held, on=["race_id", "pollster", "end_date"]).empty


def test_of_one_poll_the_larger_sample_is_kept(add):
    part = ROW.replace("1200", "210").replace("48.5,44", "60,35")
    assert shares(add(HEADER, part, ROW)[0]) == [[48.5, 44]]


def test_rows_that_give_one_poll_different_figures_are_both_left_out(add):
    polls, notes = add(HEADER, ROW.replace("48.5,44", "44,48.5"), ROW)
    assert polls.empty and ["other figures" in note for note in notes] == [True, True]


@pytest.mark.parametrize("heading", ["Group", "demographic"])
def test_a_subgroup_under_another_heading(add, heading):
    men = ROW.replace("48.5,44", "40,55")
    assert shares(add(f"{HEADER},{heading}", f"{men},Men", f"{ROW},All")[0]) == [[48.5, 44]]


def test_one_states_generic_ballot_is_not_the_nations(add):
    header = "poll_id,pollster,state,end_date,dem,rep"
    polls, notes = add(header, "1,Acme,Ohio,10/25/26,44,50", "2,Beta,,10/25/26,51,43")
    assert shares(polls) == [[51, 43]] and "one state" in notes[0]


def test_a_row_for_each_candidate_under_our_race_ids(add):
    answers = [
        ("NC", "Cooper", 50),
        ("NC", "Whatley", 45),
        ("GA", "Ossoff", 52),
        ("GA", "Collins", 43),
    ]
    rows = [f"2026-senate-{state},Acme,10/25/26,{name},{pct}" for state, name, pct in answers]
    polls, _ = add("race_id,pollster,end_date,candidate_name,pct", *rows)
    assert sorted(shares(polls)) == [[50, 45], [52, 43]]


@pytest.mark.parametrize(
    "second", ["Lara Trump (R)\tRoy Cooper (D)", "Jon Ossoff (D)\tMike Collins (R)"]
)
def test_a_pasted_page_is_not_read_under_its_first_header(add, second):
    header = "Poll source\tDate(s) administered\t{}\tUndecided".format
    first = header("Michael Whatley (R)\tRoy Cooper (D)")
    row = "{}\tOctober 20–23, 2026\t{}%\t49%\t5%".format
    polls, notes = add(first, row("A", 44), header(second), row("B", 40), first, row("C", 45))
    assert sorted(shares(polls)) == [[49, 44], [49, 45]]
    assert len(notes) == 1 and "second header" in notes[0]


def test_a_sponsor_and_a_population_in_words(add):
    rows = [
        f"2026-senate-NC,{firm},2026-10-25,50,{pct},800 likely voters"
        for firm, pct in (("Acme (Dem)", 44), ("Beta (R-Whatley)", 47))
    ]
    polls, _ = add("race_id,pollster,end_date,dem_pct,rep_pct,sample_size", *rows)
    found = polls.sort_values("rep_pct")[["partisan", "population"]].to_numpy().tolist()
    assert found == [[1, "lv"], [-1, "lv"]]
