import pandas as pd
import pytest
from corruption import corrupted

from ballotbook.book.county_votes import county_variants
from ballotbook.calendar import cycle_start, fitting_day
from ballotbook.election.votes_backtest import LEDGER
from ballotbook.fingerprint import hash_tables
from ballotbook.history.view import View
from ballotbook.history.vote_counts import county_results, district_sizes, race_votes
from ballotbook.votes.design import INPUTS, PUBLISHED_VOTES
from ballotbook.votes.inputs import place_tables, training_tables


def test_the_published_design_is_the_rules_and_every_input_is_listed():
    kept = LEDGER.load()["ledger"].query("kept")["input"]
    assert sorted(kept) == list(PUBLISHED_VOTES.inputs)
    assert set(INPUTS) <= set(county_variants()["variant"])


@pytest.mark.sources
def test_nothing_after_a_cycle_began_reaches_its_places_or_its_fits():
    def known(view):
        return hash_tables(place_tables(view)), hash_tables(training_tables(view))

    day = fitting_day(2018)
    clean = known(View(day))
    assert known(corrupted(day, cycle_start(2018))) == clean
    assert set(known(corrupted(day, "2016-01-01"))).isdisjoint(clean)


@pytest.mark.sources
def test_the_traps_of_the_county_files():
    rows = county_results().set_index(["race_id", "fips"]).sort_index()
    missouri = rows.loc["2024-senate-MO", "votes"]
    assert missouri["29105"] < 20_000 < 290_000 < missouri["29095"]  # Kansas City is in Jackson
    assert rows.loc["2022-senate-IA", "votes"].sum() == pytest.approx(1_215_000, rel=0.01)
    # Osborn, an independent, carried Omaha by more than the Democrat in the special did.
    omaha = rows.xs("31055", level="fips")["dem_share"]
    assert omaha["2024-senate-NE"] > omaha["2024-senate-NE-special"] + 0.05
    held = set(rows.index.unique("race_id"))
    assert {"2022-senate-IL", "2024-senate-WA"} <= held
    assert not {"2022-senate-GA", "2022-senate-OK", "2018-senate-MO", "2014-senate-LA"} & held


@pytest.mark.sources
def test_a_runoff_rule_raises_the_bar_and_missouri_keeps_its_lines():
    races = race_votes().set_index("race_id")
    assert races.at["2022-senate-GA", "to_beat"] == pytest.approx(3_935_924 / 2, rel=1e-4)
    assert races.at["2022-senate-PA", "to_beat"] == races.at["2022-senate-PA", "votes"] / 2
    sizes = district_sizes().query("election == 2024").set_index(["lines", "state", "district"])
    pd.testing.assert_frame_equal(sizes.loc[2026, "MO", :], sizes.loc[2024, "MO", :])
    assert len(sizes.loc[2026]) == 435
