"""A made-up folder is forecast with no change to the code, and becomes history with its results."""

import re

import pandas as pd
import pytest

from ballotbook.calendar import described_cycles
from ballotbook.election.outlook import first_day_view
from ballotbook.history.holders import unnamed_races
from ballotbook.races.inputs import ballot_tables

FORECAST = """
from datetime import date
from ballotbook.election.run import make_cycle
from ballotbook.history.view import View
from ballotbook.races.fits import known, learn_quickly
from ballotbook.races.design import PUBLISHED
from ballotbook.races.inputs import ballot_tables, campaign
from ballotbook.races.simulate import simulate

past, day = known(2030), date(2030, 10, 1)
tables = ballot_tables(View(day)) | campaign(View(day), 2030)
cycle = make_cycle(day, tables, fit=learn_quickly(2030, PUBLISHED, past))
races = simulate(cycle, None, 500, 1).races.set_index("race_id")
print(past["races"]["cycle"].max(), len(races), races.at["2030-senate-NC", "polls"])
print(round(races.at["2030-senate-NC", "presidential_share"], 2))
"""


@pytest.mark.sources
def test_a_new_folder_is_forecast_from_the_results_of_the_last(tree):
    old, new = tree.data / "2028", tree.data / "2030"
    ballot = pd.concat(
        pd.read_csv(old / f"{name}.csv") for name in ("races", "house_districts", "electors")
    )
    dem = 100_000 + 1000 * (pd.RangeIndex(len(ballot)) % 40)
    dem = dem.where(ballot["race_id"] != "2028-president-NC", 180_000)
    results = ballot[["race_id"]].assign(dem_votes=dem, rep_votes=120_000)
    results["winner_party"] = (results["dem_votes"] > 120_000).map({True: "D", False: "R"})
    results.to_csv(old / "results.csv", index=False)

    new.mkdir()
    for path in old.iterdir():
        lines = path.read_text().replace("2028", "2030").replace("2027", "2029").splitlines()
        kept = [
            line
            for line in lines[1:]
            if "-NC" in line or path.suffix == ".toml" or "seats" in path.name
        ]
        if path.name not in ("results.csv", "electors.csv"):
            (new / path.name).write_text("\n".join([lines[0], *kept, ""]))
    tree.edit("data/2030/cycle.toml", ', "president"]', "]")
    tree.edit("data/2030/cycle.toml", "compiled = 2029", "compiled = 2031")
    (new / "race_polls.csv").write_text(
        "race_id,pollster,end_date,dem_pct,rep_pct\n2030-senate-NC,Made Up,2030-09-01,48,45\n"
    )
    cache = tree.private_cache()
    assert tree.printed(FORECAST, BALLOTBOOK_CACHE=cache) == ["2028", "16", "1", "0.6"]

    tree.edit("data/2030/races.csv", "plurality", "coin_toss")
    refused = tree.python("-c", FORECAST, BALLOTBOOK_CACHE=cache).stderr
    assert re.search(r"gives 2030-\w+-NC the voting rule 'coin_toss'", refused)


@pytest.mark.sources
def test_on_a_cycles_first_day_nobody_is_nominated_and_a_barred_governor_is_gone():
    races = ballot_tables(first_day_view(2018))["races"]
    assert (races[["dem_candidate", "rep_candidate"]] == "").all(axis=None) and races[
        "contested"
    ].all()
    assert races["actual"].isna().all() and not races.index.str.contains("house-PA|special").any()
    # Paul Ryan retired in April 2018, which nobody knew.
    assert races.at["2018-house-WI-01", "incumbent"].endswith("Ryan")
    assert -0.95 < races.at["2018-house-WI-01", "incumbency"] < -0.8
    assert races.at["2018-governor-CA", "incumbency"] == 0
    assert not unnamed_races().set_index("race_id").at["2018-house-WI-01", "holder_ran"]
    assert unnamed_races()["cycle"].max() < described_cycles()[-1]


BALLOT = """
from ballotbook.history.folder.races import folder_races
race = folder_races(2028).set_index("race_id").loc["{}"]
print(race["incumbency"], race["holder_undecided"], race["certain_party"] or "-")
"""


def test_nominees_and_unfought_seats_are_edits_to_the_folder(tree):
    kelly = "Mark Kelly,D,,elected,"
    tree.edit("data/2028/races.csv", kelly, f"{kelly}Mark E. Kelly")
    assert tree.printed(BALLOT.format("2028-senate-AZ")) == ["1", "False", "-"]
    tree.edit("data/2028/races.csv", "Mark E. Kelly", "Made Up")
    assert tree.printed(BALLOT.format("2028-senate-AZ")) == ["0", "False", "-"]

    seat = "data/2028/house_districts.csv"
    tree.edit(seat, "Pressley,D,,,,dem_v_rep", "Pressley,D,,,,one_party")
    assert "of one party named" in tree.python("-c", BALLOT).stderr
    tree.edit(seat, "Pressley,D,,", "Pressley,D,Ayanna Pressley,")
    assert tree.printed(BALLOT.format("2028-house-MA-07")) == ["1", "False", "D"]


@pytest.mark.sources
def test_a_new_map_needs_new_shares_and_keeps_none_of_the_old(tree):
    code = "from ballotbook.history.leans import leans\n"
    code += "print(*leans().set_index('race_id').loc[['2028-house-AK-01'], 'election'])"
    cache = tree.private_cache()
    tree.edit("data/2028/cycle.toml", "redrawn = []", 'redrawn = ["AK"]')
    assert "gives no presidential share" in tree.python("-c", code, BALLOTBOOK_CACHE=cache).stderr
    (tree.data / "2028/redrawn_pres24.csv").write_text(
        "race_id,pres24_dem_2p\n2028-house-AK-01,0.6"
    )
    assert tree.printed(code, BALLOTBOOK_CACHE=cache) == ["2024"]
