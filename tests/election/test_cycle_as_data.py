"""A made-up folder is forecast with no change to the code, and becomes history with its results."""

import re
import shutil
from datetime import date

import pandas as pd
import pytest
from editing import first_day

from ballotbook.history.holders import unnamed_races
from ballotbook.history.view import View
from ballotbook.races.ballots import ballot_tables
from ballotbook.races.fits import past

FORECAST = """
from datetime import date
from ballotbook.election.run import day_tables, make_cycle
from ballotbook.history.view import View
from ballotbook.races.fits import known, learn_quickly
from ballotbook.races.design import PUBLISHED
from ballotbook.races.simulate import simulate

past, day = known(2030), date(2030, 10, 1)
cycle = make_cycle(day, day_tables(View(day)), fit=learn_quickly(2030, PUBLISHED, past))
races = simulate(cycle, None, 500, 1).races.set_index("race_id")
print(past["races"]["cycle"].max(), len(races), races.at["2030-senate-NC", "polls"])
print(round(races.at["2030-senate-NC", "presidential_share"], 2))
"""


@pytest.mark.sources
def test_a_new_folder_is_forecast_from_the_results_of_the_last(tree):
    old, new = first_day(tree.data / "2028"), tree.data / "2030"
    shutil.copytree(old, new, ignore=shutil.ignore_patterns("electors.csv"))
    for path in new.iterdir():
        path.write_text(path.read_text().replace("2028", "2030").replace("2027", "2029"))
    tree.edit("data/2030/cycle.toml", ', "president"]', "]")
    districts = pd.read_csv(new / "house_districts.csv")
    districts.assign(pres28_dem_2p=0.3 + districts.index / 1000).to_csv(
        new / "house_districts.csv", index=False
    )
    races = (new / "races.csv").read_text()
    (new / "races.csv").write_text(re.sub(r"2029-\d\d-\d\d", "", races))
    (new / "race_polls.csv").write_text(
        "race_id,pollster,end_date,dem_pct,rep_pct\n2030-senate-NC,Made Up,2030-09-01,48,45\n"
    )

    ballot = pd.concat(
        pd.read_csv(old / f"{name}.csv") for name in ("races", "house_districts", "electors")
    )
    dem = 100_000 + 1000 * (pd.RangeIndex(len(ballot)) % 40)
    dem = dem.where(ballot["race_id"] != "2028-president-NC", 180_000)
    results = ballot[["race_id"]].assign(dem_votes=dem, rep_votes=120_000)
    results["winner_party"] = (results["dem_votes"] > 120_000).map({True: "D", False: "R"})
    results.to_csv(old / "results.csv", index=False)
    printed = tree.printed(FORECAST, BALLOTBOOK_CACHE=tree.private_cache())
    assert printed == ["2028", str(len(ballot) - 56), "1", "0.6"]


@pytest.mark.sources
def test_on_a_cycles_first_day_nobody_is_nominated_and_a_barred_governor_is_gone():
    races = ballot_tables(View(date(2017, 1, 1)))["races"]
    assert (races[["dem_candidate", "rep_candidate"]] == "").all(axis=None)
    assert races["contested"].all() and races["actual"].isna().all()
    assert not races.index.str.contains("house-PA|special").any()
    # Paul Ryan retired in April 2018, which nobody knew.
    assert races.at["2018-house-WI-01", "incumbent"].endswith("Ryan")
    assert -0.95 < races.at["2018-house-WI-01", "incumbency"] < -0.8
    assert (races.loc[["2018-governor-CA", "2017-governor-VA"], "incumbency"] == 0).all()
    assert not unnamed_races().query("race_id == '2018-house-WI-01'")["holder_ran"].any()
    # Georgia's runoff came on 5 January 2021.
    later = ballot_tables(View(date(2021, 7, 1)))["races"]
    assert "Warnock" in later.at["2022-senate-GA", "incumbent"]


@pytest.mark.sources
def test_from_may_the_ballot_is_whole_and_from_september_it_has_nominees():
    may, september = (ballot_tables(View(date(2018, month, 1)))["races"] for month in (5, 9))
    assert may.index.equals(september.index) and may.at["2018-house-PA-01", "new_lines"]
    assert may.at["2018-senate-TX", "dem_candidate"] == ""
    assert "Rourke" in september.at["2018-senate-TX", "dem_candidate"]
    assert may.at["2017-governor-VA", "result_share"] == pytest.approx(0.545, abs=0.001)


def test_the_odd_years_governors_count_as_records():
    runs = past(2028).load()["runs"].query("office == 'governor'")
    assert runs.dropna(subset="ahead")["cycle"].value_counts()[[2023, 2025]].tolist() == [6, 4]
