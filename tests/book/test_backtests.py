"""The book compares forecasts only on the same races, and counts what it says that it counts."""

import pandas as pd
import pytest

from ballotbook.book import backtests, horizons, ledger
from ballotbook.election.walk import campaign_days


def test_the_parties_favourites_are_not_pooled():
    races = pd.DataFrame({"dem_win_prob": [0.8, 0.8, 0.3, 0.99], "dem_won": [1, 0, 0, 0]})
    table = backtests.favourites(races)
    assert table.loc["Democratic"].tolist() == pytest.approx([0.8, 0.5])
    assert table.loc["Republican"].tolist() == pytest.approx([0.7, 1])


@pytest.mark.parametrize("version", [backtests.VERSION_1, backtests.VERSION_2])
def test_every_version_is_scored_on_the_same_races_and_results(version):
    rows = backtests.beside_earlier_versions(backtests.in_autumn("races"))
    rows = rows.set_index(["model", "as_of", "race_id"]).sort_index()
    old, new = rows.loc[version], rows.loc["final"]
    assert old.index.equals(new.index) and new["cycle"].max() == 2024
    assert old["dem_won"].tolist() == new["dem_won"].tolist()


def test_each_baseline_is_scored_on_the_models_own_races():
    races = horizons.campaign_races()
    every = horizons.race_scores(races)["races"].unstack("model")
    polled = horizons.race_scores(horizons.where_polled(races))["races"].unstack("model")
    assert every["final"].equals(every["no_polls"])
    assert polled.eq(every["poll_average"], axis="index").all(axis=None)


def test_each_day_is_drawn_at_its_months_left():
    days = campaign_days(2026)
    months = {name: round((days["eve"] - day).days / 30.4) for name, day in days.items()}
    assert list(months.items()) == list(backtests.MONTHS_LEFT.items())


def test_national_misses_do_not_cancel_and_the_days_come_in_order():
    day = pd.DataFrame({"share": [0.5, 0.54], "lo80": [0.49, 0.5], "hi80": [0.51, 0.58]})
    votes = pd.concat(
        day.assign(office=office, model=model, horizon=horizon, actual=actual)
        for office in ("house", "president")
        for model, actual in (("final", 0.52), ("no_polls", 0.6))
        for horizon in ("1 October", "22 months")
    )
    table = horizons.national_table(horizons.national_scores(votes))
    assert table["As of"].tolist() == ["22 months", "1 October"]
    assert table.loc[0, ["House error", "House in 80%"]].tolist() == ["2.0 v 8.0", "1 of 2"]


def test_every_variant_of_the_race_model_is_set_against_the_last_one_taken():
    """The ledger's table says so, in place of a column."""
    variants = ledger.recorded("races")
    last_taken = variants["variant"].where(variants["taken"]).ffill().shift()
    assert variants["against"][1:].equals(last_taken[1:])
