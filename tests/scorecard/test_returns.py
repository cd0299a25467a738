"""Returns with a row for each candidate: made-up ones for each trap, and real ones."""

from functools import cache

import made_up_returns as made_up
import pandas as pd
import pytest

from ballotbook.calendar import election_eve
from ballotbook.election.run import run
from ballotbook.election.tables import write_forecast
from ballotbook.errors import BallotBookError
from ballotbook.history.races import results
from ballotbook.paths import RELEASES
from ballotbook.scorecard.files import score_files
from ballotbook.sources.download import fetch

MIT = "year,state_po,office,district,stage,candidate,party,mode,candidatevotes"
NAME = "20281107__ne__general__county.csv"
PLAIN = """\
county,office,district,party,candidate,votes
Ash,President,,DEM,Ada Alder,250000
Ash,President,,REP,Rex Rowan,150000
Birch,President,,DEM,Ada Alder,120000
Birch,President,,REP,Rex Rowan,130000
Cedar,President,,DEM,Ada Alder,50000
Cedar,President,,REP,Rex Rowan,70000
Elm,President,,DEM,Ada Alder,17000
Elm,President,,REP,Rex Rowan,33000
St. Fir,President,,DEM,Ada Alder,4000
St. Fir,President,,REP,Rex Rowan,16000
"""
RIGHT = ("D", 0.525, "final")
HEADER, *ROWS = PLAIN.splitlines()


def with_columns(columns, cells):
    """`cells` makes the new cells, which replace `votes`, from a row's votes."""
    rows = (row.rsplit(",", 1) for row in ROWS)
    lines = (f"{start},{cells(int(votes))}" for start, votes in rows)
    return "\n".join([HEADER.replace("votes", columns), *lines]) + "\n"


BY_PRECINCT = with_columns("votes,precinct", "{},1".format)


@pytest.fixture
def score(tmp_path):
    def score(text, name=NAME, nominees=("Alder", "Rowan"), more=(), forecast=None):
        (tmp_path / name).write_text(text)
        forecast = forecast or made_up.write_forecast(tmp_path, *nominees, more)
        return score_files(forecast, tmp_path / name)

    return score


def outcome(scored, race=0):
    row = scored.card.by_race.iloc[race]
    accounts = scored.card.accounts.set_index("race_id").query("not runoff")
    return row["winner_party"], round(row["actual_share"], 3), accounts.at[row["race_id"], "status"]


SAME = {
    "plain": PLAIN,
    "names run together": PLAIN.replace("Rex Rowan,130000", "Rex J. RowanSal Sloe,130000"),
    "a ticket, with no party": PLAIN.replace("DEM,Ada Alder,120000", ",Alder / Yew,120000"),
    "a count of provisional ballots": with_columns("votes,provisional", lambda v: f"{v},{v % 7}"),
    "one provisional ballot": with_columns("votes,provisional", lambda v: f"{v},{v % 3 // 2}"),
    "total_votes": with_columns("total_votes", str),
    "a column for each mode": with_columns(
        "election_day_votes,advanced_votes,provisional", lambda v: f"{v - 900},890,10"
    ),
    "modes where a total is blank": with_columns(
        "election_day,mail,votes", lambda v: f"{v - 5},5,{v if v > 99_000 else ''}"
    ),
    "masked precincts": BY_PRECINCT
    + "Ash,President,,DEM,Ada Alder,*,2\nAsh,President,,REP,Rex Rowan,*,2",
    "a total under the state's name": PLAIN
    + "Nebraska,President,,DEM,Alder,441000\nNebraska,President,,REP,Rowan,399000",
    "a total under the county's name": BY_PRECINCT
    + "Elm,President,,DEM,Alder,17000,Elm County\nElm,President,,REP,Rowan,33000,Elm County",
    "a total that is further on than its parts": "\n".join([HEADER, *ROWS[:4]])
    + "\nTotal,President,,DEM,Alder,441000\nTotal,President,,REP,Rowan,399000",
    "a county under another name": PLAIN.replace("Cedar", "Cedar City Board"),
    "another president": PLAIN + "Ash,President of the City Council,,REP,Al Oak,300000",
    "a write-in of the same party": PLAIN + "Ash,President,,DEM,Al Oak,9000",
    "parties and no names": PLAIN.replace("Ada Alder", "").replace("Rex Rowan", ""),
    "pasted twice": PLAIN + PLAIN,
}


@pytest.mark.parametrize("nominees", [("Alder", "Rowan"), ("", "")], ids=["named", "unnamed"])
@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_the_same_returns_give_the_same_result(score, text, nominees):
    assert outcome(score(text, nominees=nominees)) == RIGHT


PARTIAL = {
    "a place lacks one side (row 12)": (BY_PRECINCT + "Ash,President,,REP,Rowan,900,2", "D", 0.525),
    "missing or short counties (Cedar County)": (
        PLAIN.replace("Cedar,President", "Cedar,Sheriff"), "", 0.543,
    ),
    "missing or short counties (St. Fir County)": ("\n".join([HEADER, *ROWS[:8]]), "D", 0.533),
    "too few votes (420,000 counted, 840,000 expected)": (
        with_columns("votes", lambda v: v // 2), "", 0.525,
    ),
    "too many votes": (with_columns("votes", lambda v: v * 8 // 5), "", 0.525),
    "a county has far too many votes": (PLAIN.replace(",17000", ",170000"), "D", 0.598),
    "precincts have no counts": (
        BY_PRECINCT + "Ash,President,,DEM,Ada Alder,,2\nAsh,President,,REP,Rex Rowan,,2", "", 0.525,
    ),
    "counts are masked or blank (row 4)": (
        with_columns("election_day,mail", lambda v: f"{v - 9000},9000" if v > 9000 else f"{v},0")
        .replace("111000,9000", "111000,"), "D", 0.52,
    ),
    "has an unlike name": (PLAIN.replace("Ada Alder,4000", "Al Oak,4000"), "D", 0.525),
    "does not say whose it is": (PLAIN + "Ash,President,,,Working Families,9000", "D", 0.525),
    "rows of the file cannot be read": (PLAIN + "Ash,President,,GRN,Teak, Tom,9", "", 0.525),
    "a total is less than its parts": (
        BY_PRECINCT + "Elm,President,,DEM,Ada Alder,9000,Mail total", "D", 0.525,
    ),
}  # fmt: skip


@pytest.mark.parametrize(("reason", "case"), PARTIAL.items(), ids=PARTIAL)
def test_a_partial_count_is_named_and_called_only_if_its_lead_is_safe(score, reason, case):
    text, winner, share = case
    scored = score(text)
    assert outcome(scored) == (winner, share, "partial")
    assert reason in scored.card.accounts["reason"].item()
    assert scored.card.by_race["provisional"].item()


def test_a_small_part_of_the_count_is_not_scored(score):
    with pytest.raises(BallotBookError, match=r"PARTIAL count of 2028-president-NE, at 41\.7%"):
        score("\n".join([HEADER, *ROWS[4:6]]))


def test_one_partys_rows_alone_call_nobody(score):
    with pytest.raises(BallotBookError, match="one side has no votes"):
        score("\n".join([HEADER, *ROWS[::2]]), nominees=("", ""))


def test_mislabelled_nominees_give_no_win_to_an_independent(score):
    text = PLAIN.replace("DEM", "OTHER").replace("REP", "GRN")
    with pytest.raises(BallotBookError, match="one side has no votes"):
        score(text.replace(",250000", ",1000000"), nominees=("", ""))


def test_a_candidate_is_not_taken_for_blank_ballots(score):
    scored = score(PLAIN.replace("Rowan", "Blankenship"), nominees=("Alder", "Blankenship"))
    assert outcome(scored) == RIGHT


def test_an_independent_wins_under_two_spellings(score):
    rows = [("Ash", "Ivy Oak", 60), ("Birch", "OAK / YEW", 60)]
    text = "year,state,county,office,party,candidate,votes\n" + "".join(
        f"2028,NE,{county}ford,President,{person},{votes}000\n"
        for county, name, lead in rows
        for person, votes in (("D,Alder", 130), ("R,Rowan", 120), (f",{name}", 110 + lead))
    )
    assert outcome(score(text)) == ("I", 0.52, "final")


def test_an_unknown_column_of_numbers_is_not_guessed_to_be_a_mode(score):
    with pytest.raises(BallotBookError, match="whether overseas is to be added"):
        score(with_columns("election_day,overseas", lambda votes: f"{votes},12"))


def test_a_renamed_file_is_known_by_its_counties_and_nominees(score):
    assert outcome(score(PLAIN, "download.csv")) == RIGHT
    with pytest.raises(BallotBookError, match="add a year column"):
        score(PLAIN.replace("Ada Alder", "Joe Juniper"), "download.csv")


@pytest.mark.parametrize(
    "name", ["20280516__ne__primary.csv", "20280613__ne__special__general.csv"]
)
def test_an_earlier_election_of_the_year_is_not_novembers(score, name):
    with pytest.raises(BallotBookError, match="another stage"):
        score(PLAIN, name)


ELECTORS = [(f"{made_up.RACE}-0{seat}", "Alder", "Rowan") for seat in (1, 2)]
DISTRICTS = [
    "1,DEM,Ada Alder,250000", "1,REP,Rex Rowan,150000",
    "2,DEM,Ada Alder,191000", "2,REP,Rex Rowan,249000",
]  # fmt: skip
STATE = ["statewide,DEM,Ada Alder,441000", "statewide,REP,Rex Rowan,399000"]


@pytest.mark.parametrize(
    ("rows", "right"),
    [
        (DISTRICTS, [RIGHT, ("D", 0.625, "final"), ("R", 0.434, "final")]),
        (STATE + DISTRICTS, [RIGHT, ("D", 0.625, "final"), ("R", 0.434, "final")]),
        (STATE + DISTRICTS[:2], [RIGHT, ("D", 0.625, "final")]),
        (DISTRICTS[:2], [("", 0.625, "partial"), ("D", 0.625, "final")]),
    ],
)
def test_a_state_and_its_electors_districts_are_each_scored_once(score, rows, right):
    text = "\n".join(["office,district,party,candidate,votes", *(f"President,{r}" for r in rows)])
    scored = score(text, more=ELECTORS)
    assert [outcome(scored, race) for race in range(len(scored.card.by_race))] == right


def test_a_district_is_partial_if_its_state_lacks_counties_that_no_absent_seat_explains(score):
    seats = [(f"2028-house-NE-0{seat}", "Alder", "Rowan") for seat in (1, 2)]
    rows = [row.replace("President,", f"U.S. House,{1 + (row[:3] != 'Ash')}") for row in ROWS]
    for kept, statuses in ((10, ["final"] * 2), (6, ["partial"] * 2), (2, ["final"])):
        scored = score("\n".join([HEADER, *rows[:kept]]), more=seats)
        assert scored.card.accounts["status"].tolist() == statuses


def test_an_odd_years_races_are_found_and_expected_to_draw_fewer(score):
    more = [("2027-governor-NE", "", ""), ("2027-senate-NE-special", "", "")]
    text = with_columns("votes", lambda votes: votes // 2)
    for office, stage in (("Governor", "general"), ("U.S. Senate", "special")):
        scored = score(text.replace("President", office), f"20271102__ne__{stage}.csv", more=more)
        assert outcome(scored) == RIGHT
        assert scored.card.by_race["race_id"].item().startswith("2027")


@pytest.mark.parametrize(
    "rows",
    [
        ['"COOPER, ROY A.",REPUBLICAN,TOTAL,2100000'],
        ["ROY COOPER,DEMOCRAT,TOTAL,2000000", "ROY A COOPER,WORKING FAMILIES,TOTAL,100000"],
        ["ROY COOPER,,MAIL,1000000", "ROY COOPER,,EARLY,1100000", "ROY COOPER,,TOTAL,2100000"],
        ["ROY COOPER,,MAIL,1000000", "ROY COOPER,,EARLY,1100000"],
        ["ROY COOPER,,TOTAL,2100000", "ANN COOPER,GREEN,TOTAL,9000", "BLANKS,,TOTAL,2500000"],
        ["ROY COOPER,,TOTAL,2100000"] * 2,
    ],
    ids=["wrong label", "fusion", "modes and total", "modes", "namesake and blanks", "repeated"],
)
def test_a_nominee_is_known_by_name(score, rows):
    rows = [*rows, "MICHAEL WHATLEY,REPUBLICAN,TOTAL,1900000"]
    lines = [f"2026,NC,US SENATE,statewide,GEN,{row}" for row in rows]
    others = ["2020,NC,US SENATE,,GEN,ROY COOPER,,,5", "2026,NC,STATE SENATE,1,GEN,ROY COOPER,,,5"]
    scored = score("\n".join([MIT, *lines, *others]), "mit.csv", forecast=RELEASES / "v1")
    assert outcome(scored) == RIGHT


def test_a_runoff_decides_the_winner_and_november_the_share(score):
    def rows(stage, dem, rep):
        return [
            f"2026,GA,US SENATE,,{stage},{row}"
            for row in (f"JON OSSOFF,,,{dem}", f"MIKE COLLINS,REPUBLICAN,,{rep}")
        ]

    november = [MIT, *rows("gen", 1900000, 2000000), "2026,GA,US SENATE,,gen,AL OAK,,,200000"]
    both = "\n".join([*november, *rows("runoff", 1800000, 1700000)])
    assert outcome(score(both, "mit.csv", forecast=RELEASES / "v1")) == ("D", 0.487, "final")
    with pytest.raises(BallotBookError, match="nobody has the votes"):
        score("\n".join(november), "mit.csv", forecast=RELEASES / "v1")


def test_a_runoff_may_be_between_two_of_one_party(score):
    november = ["DAN MCKAY,D,,60000", "MISTI CORDELL,R,,90000", "GABE FIRMENT,R,,90000"]
    rows = [f"gen,{row}" for row in november]
    rows += ["runoff,MISTI CORDELL,R,,30000", "runoff,GABE FIRMENT,R,,30500"]
    text = "\n".join([MIT, *(f"2026,LA,US HOUSE,5,{row}" for row in rows)])
    scored = score(text, "mit.csv", forecast=RELEASES / "v1")
    assert outcome(scored) == ("R", 0.25, "final")
    assert set(scored.card.accounts["status"]) == {"final"}


@pytest.mark.parametrize("count", ["", "2I00000", "*"])
def test_a_race_is_not_called_for_want_of_a_readable_count(score, count):
    rows = [f"NC,US SENATE,,,ROY COOPER,,,{count}", "NC,US SENATE,,,MICHAEL WHATLEY,,,1900000"]
    rows += ["AL,GOVERNOR,,,DOUG JONES,,,600000", "AL,GOVERNOR,,,TOMMY TUBERVILLE,,,900000"]
    text = "\n".join([MIT, *(f"2026,{row}" for row in rows)])
    scored = score(text, "mit.csv", forecast=RELEASES / "v1")
    assert scored.card.by_race["race_id"].tolist() == ["2026-governor-AL"]


def test_a_release_of_two_elections_is_told_which_by_the_files_name(score):
    rows = "U.S. Senate,Roy Cooper,2100000", "U.S. Senate,Michael Whatley,1900000"
    text, name = "\n".join(["office,candidate,votes", *rows]), "20261103__nc__general.csv"
    assert outcome(score(text, name, forecast=RELEASES / "v2")) == RIGHT


@pytest.fixture(scope="module")
def score_past(tmp_path_factory):
    @cache
    def forecast(year):
        folder = tmp_path_factory.mktemp(str(year))
        write_forecast(run(election_eve(year), sims=200), folder, compact=True)
        return folder

    return lambda year, source: score_files(forecast(year), fetch(source))


@pytest.mark.sources
@pytest.mark.parametrize(
    ("race", "source", "right", "reason"),
    [
        ("2024-president-GA", "openelections_ga_2024", ("R", 0.489, "final"), ""),
        ("2024-president-NV", "medsl_2024_nv", ("R", 0.484, "final"), ""),
        ("2020-president-MI", "openelections_mi_2020", ("", 0.542, "partial"), "and 37 more"),
        (
            "2020-president-AZ",
            "openelections_az_2020",
            ("", 0.508, "partial"),
            "Pinal County, Yuma",
        ),
    ],
)
def test_real_returns_with_traps(score_past, race, source, right, reason):
    scored = score_past(int(race[:4]), source)
    assert outcome(scored, scored.card.by_race["race_id"].tolist().index(race)) == right
    account = scored.card.accounts.set_index("race_id").loc[race]
    assert reason in account["reason"]
    if "GA" in race:
        assert account[["dem_votes", "rep_votes"]].tolist() == [2_548_017, 2_663_117]


@pytest.mark.sources
@pytest.mark.parametrize(
    ("year", "source", "least"),
    [
        (2022, "medsl_house", 390),
        (2022, "medsl_senate", 34),
        (2020, "medsl_senate", 31),
        (2022, "medsl_2022_wy", 2),
        (2022, "medsl_2022_ne", 4),
        (2010, "openelections_ms_2010", 4),
    ],
)
def test_real_returns_agree_with_the_history(score_past, year, source, least):
    scored = score_past(year, source)
    table = scored.card.by_race.merge(results(), on="race_id", suffixes=("", "_past"))
    called, final = table[table["winner_party"] != ""], table[~table["provisional"]]
    assert len(final) >= least
    assert (called["winner_party"] == called["winner_party_past"]).all()
    assert (final["actual_share"] - final["dem_share_past"]).abs().max() < 0.01
    if source == "medsl_house":
        # Both of its counts have a stray leading 1.
        maine = scored.card.accounts.set_index("race_id").loc["2022-house-ME-02"]
        assert "too many votes" in maine["reason"] and pd.notna(maine["actual_share"])
        assert "2022-house-ME-02" not in set(table["race_id"])
