from datetime import date

import numpy as np
import pandas as pd
import pytest

from ballotbook.calendar import BACKTEST_CYCLES, REPLAY_CYCLE, election_eve
from ballotbook.election.run import first_pass
from ballotbook.election.turnout_backtest import backtest_turnout, turnout_losses
from ballotbook.election.turnout_ledger import recorded_losses, turnout_variants
from ballotbook.history.view import View
from ballotbook.turnout.fits import past_turnout, turnout_prior
from ballotbook.turnout.inputs import nation_table, place_tables, training_tables
from ballotbook.turnout.simulate import simulate_turnout


def corrupted_after(day):
    def load(table):
        rows, rng = table().copy(), np.random.default_rng(0)
        later = rows["known_on"] > pd.Timestamp(day)
        for column in rows.select_dtypes(float):
            rows.loc[later, column] *= rng.uniform(0.5, 0.9, later.sum())
        for column in rows.select_dtypes(bool):
            rows.loc[later, column] = ~rows.loc[later, column]
        return rows

    return load


def inputs(view):
    places = place_tables(view)
    return [nation_table(view), *training_tables(view).values(), *places.values()]


@pytest.mark.sources
@pytest.mark.parametrize(
    "day", [date(2010, 9, 1), date(2018, 11, 5), date(2020, 9, 1), date(2024, 9, 1)]
)
def test_corrupting_the_future_changes_no_input_though_corrupting_the_past_does(day):
    clean = inputs(View(day))
    for table, same in zip(clean, inputs(View(day, corrupted_after(day))), strict=True):
        pd.testing.assert_frame_equal(table, same, check_exact=True)
    spoiled = inputs(View(day, corrupted_after(date(2005, 1, 1))))
    assert not any(table.equals(other) for table, other in zip(clean, spoiled, strict=True))


def test_the_rule_gives_each_recorded_verdict_and_the_published_model_is_its_pick():
    variants = turnout_variants()
    tried = variants.query("change != 'base'")
    taken = (tried["hi80"] < 0).where(tried["change"] == "adds", tried["lo80"] <= 0)
    assert taken.tolist() == tried["taken"].tolist()
    recorded = recorded_losses(variants.index[variants["taken"]][-1])
    published = turnout_losses().loc[recorded.index]
    np.testing.assert_allclose(published["nation"], recorded["nation"], rtol=0.05)
    # A midterm's counties also read the race model's first pass, which may have moved since.
    assert published["counties"].sum() == pytest.approx(recorded["counties"].sum(), rel=0.02)


def test_no_county_is_forecast_a_leap_in_turnout_that_its_ballots_do_not_show():
    turnout = simulate_turnout(turnout_prior(2028), pd.DataFrame(), 500, np.random.default_rng(0))
    counties = turnout.counties.set_index("fips")
    counties["before"] = turnout_prior(2028).counties.set_index("fips")["presidential_ballots"]
    large = counties.query("cvap > 20_000")
    assert (large["turnout"] - large["last_turnout"]).between(-0.1, 0.06).all()
    # The growth in citizens over four years that the two rates imply.
    growth = large.eval("cvap / (before / last_turnout)")
    assert growth.between(0.92, 1.25).all()
    # San Francisco, the District of Columbia and Robeson, whose surveys all stepped down.
    assert growth[["06075", "11001", "37155"]].between(0.98, 1.04).all()


def test_every_county_is_forecast_and_adds_up_to_its_state():
    races, rng = first_pass(election_eve(REPLAY_CYCLE)), np.random.default_rng(0)
    turnout = simulate_turnout(turnout_prior(REPLAY_CYCLE), races, 500, rng)
    counties = turnout.counties
    assert len(counties) == 3106 and len(turnout.states) == 52 and counties.notna().all(axis=None)
    assert counties["turnout"].between(counties["turnout_lo80"], counties["turnout_hi80"]).all()
    assert counties["turnout_lo80"].min() > 0 and counties["turnout_hi80"].max() < 1
    drawn = (turnout.county_draws * counties["cvap"].to_numpy()).T
    summed = drawn.groupby(counties["state"].to_numpy()).sum().T
    np.testing.assert_allclose(summed, turnout.state_ballots, rtol=1e-4)


def test_every_model_is_scored_on_the_observed_counties_and_no_others():
    observed = past_turnout().query("not estimated").groupby("year")["fips"].agg(set)
    rows = backtest_turnout()
    scored = rows.query("year in @BACKTEST_CYCLES").groupby(["year", "model"])["fips"].agg(set)
    assert len(scored) == 3 * len(BACKTEST_CYCLES)
    assert all(counties == observed[year] for (year, _), counties in scored.items())
    assert not rows.query("year in @BACKTEST_CYCLES")["provisional"].any()
    assert rows.query("year == 2026").groupby("model").size().between(3000, 3106).sum() == 3


def test_past_turnout_is_believable_or_marked():
    past = past_turnout()
    assert past["turnout"].max() <= 1 and past.query("turnout > 0.95")["doubtful"].all()
    assert past["doubtful"].mean() < 0.005
    # Orleans Parish, whose surveys swung with the hurricane.
    assert past.query("fips == '22071' and year in [2008, 2012, 2016]")["turnout"].std() < 0.06


def test_the_county_pages_and_the_forecast_agree_on_the_last_midterm():
    last = past_turnout().query(f"year == {REPLAY_CYCLE - 4}").set_index("fips")["turnout"]
    counties = turnout_prior(REPLAY_CYCLE).counties.set_index("fips")
    np.testing.assert_allclose(counties["last_midterm_turnout"], last[counties.index], atol=1e-4)
