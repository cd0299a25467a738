"""Walk-forward backtests of turnout, and the rule's verdict on its inputs."""

from collections.abc import Mapping, Sequence
from datetime import date
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import expit

from ballotbook import SEED
from ballotbook.calendar import BACKTEST_CYCLES, REPLAY_CYCLE, fitting_day, is_midterm
from ballotbook.election.run import first_pass, race_artifacts
from ballotbook.election.walk import (
    AUTUMN,
    backtest_days,
    compact,
    summed_losses,
    walk_forward,
    widened,
)
from ballotbook.history.view import View
from ballotbook.reads import data_file
from ballotbook.stats.design import Design
from ballotbook.stats.ledger import select
from ballotbook.store import Artifact, Tables
from ballotbook.turnout.design import INPUTS
from ballotbook.turnout.fits import (
    by_prior,
    prior_artifact,
    turnout_fits,
    turnout_prior,
    variant_priors,
)
from ballotbook.turnout.inputs import nation_table, place_tables, training_tables, turnout_rates
from ballotbook.turnout.scores import county_predictions, same_as_last_time, turnout_scores
from ballotbook.turnout.simulate import (
    MOST_DRAWS,
    TurnoutPrior,
    national_surprise,
    simulate_turnout,
)

MIDTERMS = tuple(filter(is_midterm, BACKTEST_CYCLES))
# The nation's record is longer than the counties'.
NATIONAL_MIDTERMS = range(1994, MIDTERMS[-1] + 1, 4)
# The whole forecast, and the forecast of states and counties given the nation's true ballots.
WHOLE, NATIONAL_KNOWN = "final", "national_known"
COLUMNS = [
    "model", "year", "fips", "turnout", "turnout_lo80", "turnout_hi80", "actual", "crps", "pit",
]  # fmt: skip


def backtest_turnout() -> pd.DataFrame:
    """Each observed county as of 1 October."""
    return widened(_stored("counties")[COLUMNS]).round(4)


def backtest_scores() -> pd.DataFrame:
    """By model, year and horizon."""
    return _stored("scores")


def backtest_nation() -> pd.DataFrame:
    """Each midterm's `actual` turnout of those eligible to vote, and from 1994 its forecast."""
    return NATION.load()["nation"]


def published_losses() -> pd.DataFrame:
    scores = backtest_scores().query("model == @WHOLE and year in @MIDTERMS")
    return summed_losses(scores.eval("crps = crps * counties"), scores["year"], ["crps"])


def version_1_losses() -> pd.DataFrame:
    return pd.read_csv(data_file("ledger/turnout_version_1.csv"), index_col="cycle")


def turnout_ledger() -> pd.DataFrame:
    return LEDGER.load()["ledger"]


def turnout_variants() -> pd.DataFrame:
    """Every form of the model that was scored while it was developed."""
    return pd.read_csv(data_file("ledger/turnout.csv"), keep_default_na=False)


def walk(priors: Mapping[int, TurnoutPrior], inputs: Tables, models: Sequence[str]) -> Tables:
    """Each observed county's forecast beside its outcome. One seed serves every run and design."""

    def judge(cycle: int, day: date) -> Tables:
        outcomes, races, tables = inputs[str(cycle)], inputs.get(str(day), pd.DataFrame()), []
        for model in models:
            known = outcomes["ballots"].sum() if model == NATIONAL_KNOWN else None
            rng = np.random.default_rng(SEED)
            turnout = simulate_turnout(priors[cycle], races, MOST_DRAWS, rng, known)
            tables.append(county_predictions(turnout, _observed(outcomes)).assign(model=model))
        return {"counties": pd.concat(tables)}

    return walk_forward(priors, lambda cycle: partial(judge, cycle))


def walk_inputs(*cycles: int) -> Tables:
    """Each cycle's outcomes, and in a midterm each day's first pass over the races."""
    rates = turnout_rates(View(fitting_day(max(cycles) + 1))).set_index("fips")
    columns = ["ballots", "turnout", "estimated"]
    days = [day for cycle in filter(is_midterm, cycles) for day in backtest_days(cycle).values()]
    outcomes = {str(cycle): rates.loc[rates["year"] == cycle, columns] for cycle in cycles}
    return outcomes | {str(day): first_pass(day).round(4) for day in days}


def _observed(outcomes: pd.DataFrame) -> pd.Series:
    return outcomes.loc[~outcomes["estimated"], "turnout"]


def _stored(name: str) -> pd.DataFrame:
    table = pd.concat([backtest.load()[name] for backtest in BACKTESTS], ignore_index=True)
    return table.rename(columns={"cycle": "year"})


def _backtest(cycle: int, inputs: Tables) -> Tables:
    prior = turnout_prior(cycle)
    tables = walk({cycle: prior}, inputs, (WHOLE, NATIONAL_KNOWN))
    baseline = same_as_last_time(prior.counties, _observed(inputs[str(cycle)]))
    name = "last_midterm" if is_midterm(cycle) else "last_presidential"
    repeats = (baseline.assign(model=name, cycle=cycle, horizon=when) for when in AUTUMN)
    counties = pd.concat([tables["counties"], *repeats], ignore_index=True)
    scores = counties.groupby(["model", "cycle", "horizon"]).apply(turnout_scores).reset_index()
    october = counties[counties["horizon"] == AUTUMN[0]].reset_index(drop=True)
    october = october.drop(columns=["cvap", "horizon", "as_of"]).round(4)
    return compact({"counties": october}) | {"scores": scores}


def _nation_inputs() -> Tables:
    before = (nation_table(View(fitting_day(cycle))).tail(1) for cycle in NATIONAL_MIDTERMS)
    after = nation_table(View(fitting_day(REPLAY_CYCLE))).dropna()
    return {"before": pd.concat(before, ignore_index=True), "after": after}


def _nation(inputs: Tables) -> Tables:
    rows = []
    for cycle, nation in inputs["before"].set_index("cycle").iterrows():
        draws = by_prior(turnout_fits(cycle)["national"].load()["draws"])
        draws = draws.iloc[np.arange(MOST_DRAWS) % len(draws)]
        drawn = expit(
            nation["usual"] + national_surprise(nation, draws, np.random.default_rng(SEED))
        )
        rows.append([cycle, drawn.mean(), *np.quantile(drawn, [0.1, 0.9])])
    forecasts = pd.DataFrame(rows, columns=["year", "turnout", "turnout_lo80", "turnout_hi80"])
    after = inputs["after"]
    actual = {"year": after["cycle"], "actual": expit(after["usual"] + after["surprise"])}
    return {"nation": pd.DataFrame(actual).merge(forecasts, how="left")}


def _ledger_inputs() -> Tables:
    """Variants are fitted afresh, so the key holds the tables that they read."""
    tables = walk_inputs(*MIDTERMS)
    for cycle in MIDTERMS:
        for read in (training_tables, place_tables):
            found = read(View(fitting_day(cycle)))
            tables |= {f"{read.__name__} {cycle} {name}": table for name, table in found.items()}
    return tables


def _ledger(inputs: Tables) -> Tables:
    def losses(design: Design) -> pd.DataFrame:
        counties = walk(variant_priors(MIDTERMS, design), inputs, [WHOLE])["counties"]
        return summed_losses(counties, counties["cycle"], ["crps"])

    return {"ledger": select(INPUTS, losses, version_1_losses())}


def _races(*cycles: int) -> tuple[Artifact, ...]:
    return tuple(a for cycle in filter(is_midterm, cycles) for a in race_artifacts(cycle))


BACKTESTS = tuple(
    Artifact(
        name=f"turnout/{cycle}/backtest",
        inputs=partial(walk_inputs, cycle),
        build=partial(_backtest, cycle),
        needs=(*_races(cycle), prior_artifact(cycle)),
    )
    for cycle in BACKTEST_CYCLES
)
_NATIONAL_FITS = tuple(turnout_fits(cycle)["national"] for cycle in NATIONAL_MIDTERMS)
NATION = Artifact("turnout/nation", _nation_inputs, _nation, _NATIONAL_FITS)
LEDGER = Artifact("turnout/ledger", _ledger_inputs, _ledger, _races(*MIDTERMS))
ARTIFACTS = (*BACKTESTS, NATION, *_NATIONAL_FITS[: -len(MIDTERMS)])
STUDIES = (LEDGER,)
