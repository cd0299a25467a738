"""Walk-forward backtests of turnout, in elections of both kinds."""

from datetime import date
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit

from ballotbook import SEED
from ballotbook.calendar import LAST_SOURCED_CYCLE, fitting_day, forecast_cycles, is_midterm
from ballotbook.election.run import first_pass, race_artifacts
from ballotbook.election.walk import compact, widened
from ballotbook.history.view import View
from ballotbook.reads import data_file
from ballotbook.stats.scores import judge_draws
from ballotbook.store import Artifact, Tables
from ballotbook.turnout.fits import by_prior, prior_artifact, turnout_fits, turnout_prior
from ballotbook.turnout.inputs import nation_table, turnout_rates
from ballotbook.turnout.scores import county_predictions, same_as_last_time, turnout_scores
from ballotbook.turnout.simulate import MOST_DRAWS, national_logits, simulate_turnout

# Every cycle but the newest, so long as its ballots are known.
CYCLES = tuple(
    cycle
    for cycle in forecast_cycles()[:-1]
    if cycle <= LAST_SOURCED_CYCLE or data_file(f"{cycle}/ballots.csv").exists()
)
# The nation's record is longer than the counties'.
NATIONAL_CYCLES = (*range(1994, CYCLES[0], 2), *CYCLES)
# The whole forecast, and the forecast of states and counties given the nation's true ballots.
WHOLE, NATIONAL_KNOWN = "final", "national_known"
COLUMNS = [
    "model", "year", "fips", "turnout", "turnout_lo80", "turnout_hi80", "actual", "crps", "pit",
    "provisional",
]  # fmt: skip


def backtest_turnout() -> pd.DataFrame:
    """Each counted county as of 1 October."""
    return _counties()[COLUMNS].round(4)


def backtest_scores() -> pd.DataFrame:
    """By model and year."""
    return _counties().groupby(["model", "year"]).apply(turnout_scores)


def backtest_nation() -> pd.DataFrame:
    """Each election's `actual` turnout of those eligible to vote, and from 1994 its forecast."""
    return NATION.load()["nation"]


def turnout_losses() -> pd.DataFrame:
    """By cycle, the two losses of the selection rule: the CRPS of `counties` and the `nation`."""
    counties = _counties().query("model == @WHOLE").groupby("year")["crps"].sum()
    nation = backtest_nation().set_index("year")["crps"].dropna()
    return pd.DataFrame({"counties": counties, "nation": nation}).rename_axis("cycle")


def _counties() -> pd.DataFrame:
    tables = (backtest.load()["counties"] for backtest in BACKTESTS)
    return widened(pd.concat(tables, ignore_index=True))


def _county_inputs(cycle: int) -> Tables:
    """The outcomes, and the first pass over the races, which matters only in a midterm."""
    rates = turnout_rates(View(fitting_day(cycle + 1))).query("year == @cycle").set_index("fips")
    # A folder's count passes for an estimate until it is final, but it is a count.
    provisional = rates["estimated"] & (rates["source"] == "folder")
    outcomes = rates[["ballots", "turnout"]].assign(
        provisional=provisional, counted=provisional | ~rates["estimated"]
    )
    races = first_pass(date(cycle, 10, 1)).round(4) if is_midterm(cycle) else pd.DataFrame()
    return {"outcomes": outcomes, "races": races}


def _backtest(cycle: int, inputs: Tables) -> Tables:
    """Each counted county's forecasts beside its outcome. One seed serves every run."""
    prior, outcomes = turnout_prior(cycle), inputs["outcomes"]
    actual = outcomes.loc[outcomes["counted"], "turnout"]
    baseline = "last_midterm" if is_midterm(cycle) else "last_presidential"
    tables = []
    for model, ballots in {WHOLE: None, NATIONAL_KNOWN: outcomes["ballots"].sum()}.items():
        rng = np.random.default_rng(SEED)
        turnout = simulate_turnout(prior, inputs["races"], MOST_DRAWS, rng, ballots)
        tables.append(county_predictions(turnout, actual).assign(model=model))
    tables.append(same_as_last_time(prior.counties, actual).assign(model=baseline))
    counties = pd.concat(tables, ignore_index=True).join(outcomes["provisional"], on="fips")
    return compact({"counties": counties.assign(year=cycle).astype({"cvap": int}).round(4)})


def _nation_inputs() -> Tables:
    before = (nation_table(View(fitting_day(cycle))).tail(1) for cycle in NATIONAL_CYCLES)
    after = nation_table(View(fitting_day(CYCLES[-1] + 1))).dropna()
    return {"before": pd.concat(before, ignore_index=True), "after": after}


def _nation(inputs: Tables) -> Tables:
    by_year = {}
    for cycle, nation in inputs["before"].set_index("cycle").iterrows():
        draws = by_prior(turnout_fits(cycle)["national"].load()["draws"])
        draws = draws.iloc[np.arange(MOST_DRAWS) % len(draws)]
        by_year[cycle] = expit(national_logits(nation, draws, np.random.default_rng(SEED)))
    drawn, actual = pd.DataFrame(by_year), expit(inputs["after"].set_index("cycle")["logit"])
    table = actual.to_frame("actual").assign(
        turnout=drawn.mean(), turnout_lo80=drawn.quantile(0.1), turnout_hi80=drawn.quantile(0.9)
    )
    return {"nation": table.join(judge_draws(drawn, actual)).rename_axis("year").reset_index()}


BACKTESTS = tuple(
    Artifact(
        name=f"turnout/{cycle}/backtest",
        inputs=partial(_county_inputs, cycle),
        build=partial(_backtest, cycle),
        needs=(*(race_artifacts(cycle) if is_midterm(cycle) else ()), prior_artifact(cycle)),
    )
    for cycle in CYCLES
)
_NATIONAL_FITS = tuple(turnout_fits(cycle)["national"] for cycle in NATIONAL_CYCLES)
NATION = Artifact("turnout/nation", _nation_inputs, _nation, _NATIONAL_FITS)
ARTIFACTS = (*BACKTESTS, NATION, *_NATIONAL_FITS[: -len(CYCLES)])
