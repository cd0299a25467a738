"""Made-up results and ballots against version 1."""

import pandas as pd
import pytest

from ballotbook.errors import BallotBookError
from ballotbook.paths import RELEASES
from ballotbook.scorecard.files import score_files, summary

VOTES = "race_id,winner_party,dem_votes,rep_votes"
SOUND = f"{VOTES}\n2026-senate-NC,D,2100000,1900000"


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
        ("dem_share", "governor-NY,DEM/WOR,0.56", ("D", 0.56)),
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
