"""Made-up results and ballots against version 1, and real returns against past ballots."""

import pandas as pd
import pytest

from ballotbook.errors import BallotBookError
from ballotbook.history.races import races, results
from ballotbook.paths import RELEASES
from ballotbook.scorecard.files import score_files, summary
from ballotbook.sources.download import fetch

VOTES = "race_id,winner_party,dem_votes,rep_votes"
SOUND = f"{VOTES}\n2026-senate-NC,D,2100000,1900000"
MIT = "year,state_po,office,district,stage,candidate,party,mode,candidatevotes"


@pytest.fixture
def score(tmp_path):
    def score(*lines, ballots=None, name="results.csv"):
        (tmp_path / name).write_text("\n".join(lines))
        (tmp_path / "ballots.csv").write_text(f"fips,state,county,ballots\n{ballots}")
        return score_files(RELEASES / "v1", tmp_path / name, ballots and tmp_path / "ballots.csv")

    return score


def outcome(scored):
    race = scored.card.by_race.iloc[0]
    return race["winner_party"], None if pd.isna(race["actual_share"]) else round(
        race["actual_share"], 3
    )


@pytest.mark.parametrize(
    ("columns", "row", "right"),
    [
        ("dem_votes,rep_votes,ind_votes", "senate-MT,R,90000,240000,150000", ("R", 0.385)),
        ("dem_votes,rep_votes,ind_votes", "senate-NE,R,290000,310000,4000", ("R", 0.483)),
        ("dem_share,rep_share", "governor-MI,D,51,39", ("D", 0.567)),
        ("dem_share,rep_share,ind_share", "senate-MT,R,.18,.48,.30", ("R", 0.385)),
        ("dem_share", "house-MN-02,Democratic-Farmer-Labor,56%", ("D", 0.56)),
        ("dem_share", "senate-OH,Republican Party,0.49", ("R", 0.49)),
        ("dem_share,unfit", "senate-NC,D,0.52,first round only", ("D", None)),
        ("dem_share", "senate-GA,D,0.49", ("D", 0.49)),
    ],
)
def test_a_result_means_what_its_columns_say(score, columns, row, right):
    assert outcome(score(f"race_id,winner_party,{columns}", f"2026-{row}")) == right


def test_a_surprise_is_scored_and_named(score):
    scored = score(VOTES, "2026-senate-SC,R,90000,1020000")
    assert outcome(scored) == ("R", 0.081)
    assert any("Row 2" in line and "2026-senate-SC: 8%" in line for line in summary(scored))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("senate-NC,D,21000000,1900000", "more votes than citizens"),
        ("house-ME-02,D,1165136,146142", "more votes than citizens"),
        ("senate-NC,D,210000,1900000", "the winner has fewer votes"),
    ],
)
def test_an_impossible_count_keeps_its_winner(score, row, cause):
    scored = score(VOTES, f"2026-{row}")
    assert outcome(scored) == ("D", None)
    assert cause in scored.fates["cause"].item()
    assert scored.card.left_out["reason"].str.contains(cause).sum() == 1


@pytest.mark.parametrize("status", ["Not yet certified", "called", "estimate", "not final", ""])
def test_a_result_is_provisional_unless_it_says_final(score, status):
    rows = f"2026-senate-ME,D,350000,330000,{status}", "2026-senate-NC,D,21,19,Final results"
    assert score(f"{VOTES},status", *rows).card.by_race["provisional"].tolist() == [True, False]


def test_a_count_that_is_not_all_in_is_provisional(score):
    rows = "2026-senate-ME,D,350000,330000,23%", "2026-senate-NC,D,21,19,100%"
    card = score(f"{VOTES},pct_reporting", *rows).card
    assert card.by_race["provisional"].tolist() == [True, False]


WARDS = "\n".join(f"1100{ward},DC,Ward {ward},25000" for ward in range(1, 9))
REGIONS = "\n".join(f"091{region}0,CT,,{149_990 + region}" for region in range(1, 10))


@pytest.mark.parametrize(
    ("ballots", "turnout", "named"),
    [
        ("29019,MO,Boone,64000\n,MO,Kansas City,98000", {"29019": None}, "not a county or state"),
        ("29095,MO,Jackson,125000\n36000,MO,Kansas City,98000", {"29095": 0.408}, ""),
        ("29095,MO,Jackson,125000", {}, "city's board"),
        ("36000,NY,,6000000\n,Missouri,Total,2000000", {"MO": None, "NY": None}, ""),
        (",MO,Boone County,64000", {"29019": None}, ""),
        (",MO,St. Louis,400000\n,MO,St. Louis City,90000", {"29189": None, "29510": None}, ""),
        (",MD,Baltimore,300000\n24510,MD,,150000", {"24005": None, "24510": None}, ""),
        (",MO,St. Louis,90000\n,MO,St. Louis County,400000", {"29189": None, "29510": None}, ""),
        (",MD,Baltimore County,300000", {"24005": None}, ""),
        ("29510,MO,St. Louis,90000", {"29510": None}, ""),
        ("46113,SD,Oglala Lakota,2700", {"46102": 0.325}, ""),
        ("46113,SD,,2700\n46102,SD,,2700", {"46102": 0.325}, "sum of"),
        (REGIONS, {"09000": 0.502}, ""),
        (WARDS, {"11001": 0.431}, ""),
        ("11001,DC,Ward 1,27000", {}, "too few ballots"),
        ("01001,AL,Autauga,54000", {}, "more ballots than citizens"),
        ("01001,AL,Autauga,2000", {}, "too few ballots"),
        ("01001,AL,Autauga,12000", {"01001": 0.241}, "far from the forecast"),
        ("01001,AL,,20000\n01003,GA,,90000", {"01001": None}, "not in its state"),
    ],
)  # fmt: skip
def test_ballots_go_to_their_place_or_are_named(score, ballots, turnout, named):
    scored = score(SOUND, ballots=ballots)
    found = scored.card.by_place.set_index("place")["actual"].round(3).to_dict()
    assert found.keys() == turnout.keys()
    assert all(found[place] == right for place, right in turnout.items() if right)
    causes = "".join(scored.fates["cause"])
    assert named in causes and bool(named) == bool(causes)


@pytest.mark.parametrize(
    "place", ["MO,St. Louis", "Maryland,BALTIMORE", "VA,Fairfax", "VA,Franklin", "VA,Richmond"]
)
def test_a_name_that_a_county_and_a_city_share_is_not_guessed(score, place):
    with pytest.raises(BallotBookError, match=r"row 2: county .* both a county and an independent"):
        score(SOUND, ballots=f",{place},200000")


def test_in_a_long_table_such_a_name_is_left_out(score):
    scored = score(SOUND, ballots=",MO,St. Louis,400000" + "\n,MO,Boone,64000" * 2000)
    assert scored.card.by_place["place"].tolist() == ["29019"]
    assert scored.fates["cause"].str.contains("independent city").sum() == 1


@pytest.mark.parametrize(
    "rows",
    [
        ["ROY COOPER,DEMOCRAT,TOTAL,2100000"],
        ['"COOPER, ROY A.",REPUBLICAN,TOTAL,2100000'],
        ["ROY COOPER,DEMOCRAT,TOTAL,2000000", "ROY COOPER,WORKING FAMILIES,TOTAL,100000"],
        ["ROY COOPER,,MAIL,1000000", "ROY COOPER,,EARLY,1100000", "ROY COOPER,,TOTAL,2100000"],
        ["ROY COOPER,,TOTAL,2100000", "ANN COOPER,GREEN,TOTAL,9000", "BLANKS,,TOTAL,2500000"],
        ["ROY COOPER,,TOTAL,2100000"] * 2,
    ],
    ids=["plain", "wrong label", "fusion", "modes", "namesake and blanks", "repeated"],
)
def test_a_row_for_each_candidate_gives_the_plain_result(score, rows):
    rows = [*rows, "MICHAEL WHATLEY,REPUBLICAN,TOTAL,1900000"]
    lines = [f"2026,NC,US SENATE,statewide,GEN,{row}" for row in rows]
    others = ["2020,NC,US SENATE,,GEN,ROY COOPER,,,5", "2026,NC,STATE SENATE,1,GEN,ROY COOPER,,,5"]
    assert outcome(score(MIT, *lines, *others)) == outcome(score(SOUND))


def test_a_runoff_decides_the_winner_and_november_the_share(score):
    def rows(stage, dem, rep):
        return [
            f"2026,GA,US SENATE,,{stage},{row}"
            for row in (f"JON OSSOFF,,,{dem}", f"MIKE COLLINS,REPUBLICAN,,{rep}")
        ]

    november = [*rows("gen", 1900000, 2000000), "2026,GA,US SENATE,,gen,AL OAK,,,200000"]
    assert outcome(score(MIT, *november, *rows("runoff", 1800000, 1700000))) == ("D", 0.487)
    with pytest.raises(BallotBookError, match="nobody has the votes"):
        score(MIT, *november)


def test_a_total_is_not_added_to_counties_that_spell_a_name_otherwise(score):
    rows = [
        f"{county},U.S. House,2,{name},{votes}"
        for county, name, votes in [
            ("Pike", "Shomari Figures", 60_000), ("Dale", "Shomari C. Figures", 50_000),
            ("Total", "Figures", 110_000), ("Pike", "Rhett Marques", 90_000),
        ]
    ]  # fmt: skip
    scored = score(
        "county,office,district,candidate,votes", *rows, name="20261103__al__general.csv"
    )
    assert outcome(scored) == ("D", 0.55)


@pytest.mark.parametrize("count", ["", "2I00000"])
def test_a_race_is_not_called_for_want_of_a_readable_count(score, count):
    rows = [f"NC,US SENATE,,,ROY COOPER,,,{count}", "NC,US SENATE,,,MICHAEL WHATLEY,,,1900000"]
    rows += ["AL,GOVERNOR,,,DOUG JONES,,,600000", "AL,GOVERNOR,,,TOMMY TUBERVILLE,,,900000"]
    scored = score(MIT, *(f"2026,{row}" for row in rows))
    assert scored.card.by_race["race_id"].tolist() == ["2026-governor-AL"]


def test_one_countys_returns_are_not_taken_for_the_states(score):
    rows = ["Dare,U.S. Senate,Roy Cooper,9000", "Dare,U.S. Senate,Michael Whatley,12000"]
    with pytest.raises(BallotBookError, match="only part of the race's count"):
        score("county,office,candidate,votes", *rows)


def score_past(folder, year, source):
    """Against the year's real ballot, with even odds in every contested race."""
    ballot = races().query("cycle == @year")
    even = ballot["contested"].map({True: 0.5})
    chance = even.fillna((ballot["certain_party"] == "D") * 1.0)
    ballot = ballot.assign(dem_win_prob=chance, dem_share=even, share_lo80=0.4, share_hi80=0.6)
    ballot.to_csv(folder / "races.csv", index=False)
    return score_files(folder, fetch(source))


@pytest.mark.sources
@pytest.mark.parametrize(
    ("year", "source", "least"),
    [
        (2022, "medsl_house", 390),
        (2022, "medsl_senate", 34),
        (2020, "medsl_senate", 34),
        (2010, "openelections_ms_2010", 4),
        (2022, "medsl_2022_wy", 2),
        (2022, "medsl_2022_ne", 4),
    ],
)
def test_real_returns_agree_with_the_history(tmp_path, year, source, least):
    scored = score_past(tmp_path, year, source)
    table = scored.card.by_race.merge(results(), on="race_id", suffixes=("", "_past"))
    assert len(table) >= least
    assert (table["winner_party"] == table["winner_party_past"]).all()
    assert (table["actual_share"] - table["dem_share_past"]).abs().max() < 0.01
    if source == "medsl_house":
        assert scored.seats.loc["house"].to_dict() == {"D": 213, "R": 222}
        assert pd.isna(table.set_index("race_id").at["2022-house-ME-02", "actual_share"])
