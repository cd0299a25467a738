"""The stored fits and places behind a cycle's turnout, from what was known on its fitting day."""

from collections.abc import Iterable
from functools import partial

import pandas as pd

from ballotbook.calendar import REPLAY_CYCLE, fitting_day, forecast_cycles
from ballotbook.history.view import View
from ballotbook.stats.posterior import Posterior
from ballotbook.store import Artifact, Tables
from ballotbook.turnout.inputs import (
    nation_table,
    place_tables,
    rates_in_hindsight,
    training_tables,
)
from ballotbook.turnout.simulate import TurnoutPrior

LEVELS = ("national", "places")


def turnout_prior(cycle: int) -> TurnoutPrior:
    fits = (fit.load()["draws"] for fit in turnout_fits(cycle).values())
    return assemble(prior_artifact(cycle).load(), fits)


def past_turnout() -> pd.DataFrame:
    """Each county's `turnout` in each `year` from 2000. It is `estimated` if its count of ballots
    is, and `doubtful` if its count of citizens is."""
    return HISTORY.load()["counties"].astype({"turnout": float, "year": int})


def assemble(places: Tables, fits: Iterable[pd.DataFrame]) -> TurnoutPrior:
    tables = {name: _as(table, "float32", "float64") for name, table in places.items()}
    return TurnoutPrior(**tables, draws=pd.concat(map(by_prior, fits), axis="columns"))


def by_prior(draws: pd.DataFrame) -> pd.DataFrame:
    """A fit's draws, with a column named for each prior."""
    return Posterior(draws).vector("effect").join(Posterior(draws).vector("size"))


def turnout_fits(cycle: int) -> dict[str, Artifact]:
    return {
        level: Artifact(
            f"turnout/{cycle}/{level}", partial(_training, level, cycle), partial(_fit, level)
        )
        for level in LEVELS
    }


def prior_artifact(cycle: int) -> Artifact:
    """The places. It needs the fits, so it stands for the whole prior."""
    needs = tuple(turnout_fits(cycle).values())
    return Artifact(f"turnout/{cycle}/prior", partial(_places, cycle), _compact, needs)


def _training(level: str, cycle: int) -> Tables:
    view = View(fitting_day(cycle))
    return {"nation": nation_table(view).dropna()} if level == "national" else training_tables(view)


def _places(cycle: int) -> Tables:
    return place_tables(View(fitting_day(cycle)))


def _fit(level: str, past: Tables) -> Tables:
    from ballotbook.stats.sampling import Sampling, fit
    from ballotbook.turnout.model import KEEP, MODELS

    # These posteriors are small and nearly normal, so short chains pass the gate.
    return fit(MODELS[level](past), KEEP, Sampling(600, 200, 0.8))


def _compact(tables: Tables) -> Tables:
    """Citizens stay exact, so that counties add up to their states."""
    return {
        name: _as(table, "float64", "float32").assign(**table.filter(["cvap"]))
        for name, table in tables.items()
    }


def _as(table: pd.DataFrame, old: str, new: str) -> pd.DataFrame:
    return table.astype(dict.fromkeys(table.select_dtypes(old), new))


def _history() -> Tables:
    rates = rates_in_hindsight(View(fitting_day(REPLAY_CYCLE)))
    rates = rates.drop(columns=["state", "ballots"])
    return {"counties": rates.sort_values(["fips", "year"], ignore_index=True).round(4)}


HISTORY = Artifact(name="turnout/history", inputs=_history)
ARTIFACTS = (
    HISTORY,
    *(a for cycle in forecast_cycles() for a in prior_artifact(cycle).lineage().values()),
)
