"""The model walked forward from 1 January of each odd year, with no nominees and no polls."""

from collections.abc import Callable
from datetime import date
from functools import partial

import pandas as pd

from ballotbook import SEED
from ballotbook.calendar import cycle_start, forecast_cycles
from ballotbook.election.backtest import FEWER_SIMS
from ballotbook.election.predictions import outcomes, race_predictions
from ballotbook.election.run import day_tables, make_cycle, tables_on
from ballotbook.election.walk import compact, walk_forward, widened
from ballotbook.history import president_results
from ballotbook.history.holders import unnamed_races
from ballotbook.history.national import national_vote
from ballotbook.history.races import races, results
from ballotbook.history.view import Table, View
from ballotbook.races.ballots import ballot_tables
from ballotbook.races.fits import learned
from ballotbook.races.inputs import known_ratings
from ballotbook.races.simulate import simulate
from ballotbook.store import Artifact, Tables

CYCLES = tuple(year for year in forecast_cycles()[:-1] if year >= 2012)
BASELINE = "same_as_last_time"


def outlook_backtest(table: str) -> pd.DataFrame:
    """`races` (models `final` and `same_as_last_time`) or `national`."""
    return widened(OUTLOOK.load()[table])


def first_day_view(cycle: int) -> View:
    return View(cycle_start(cycle), partial(_before_nominees, cycle))


def _before_nominees(cycle: int, table: Table) -> pd.DataFrame:
    if table is not races:
        return table()
    unnamed = unnamed_races().query(f"cycle == {cycle}").drop(columns="holder_ran")
    return pd.concat([races().query(f"cycle < {cycle}"), unnamed], ignore_index=True)


def _last_time(ballot: pd.DataFrame) -> pd.DataFrame:
    """Each seat's last regular result. One that had no contest takes its presidential share."""
    term = ballot["office"].map({"house": 2, "senate": 6, "governor": 4, "president": 4})
    term = term.mask((ballot["office"] == "governor") & ballot["state"].isin(["NH", "VT"]), 2)
    last_id = (ballot["cycle"] - term).astype(str) + ballot.index.str[4:]
    past = pd.concat([results(), president_results.results()]).set_index("race_id")
    share = last_id.map(past["dem_share"]).fillna(ballot["presidential_share"])
    won = last_id.map(past["dem_won"]).fillna(share > 0.5)
    return pd.DataFrame({"dem_share": share, "dem_win_prob": won.astype(float)})


def _inputs() -> Tables:
    tables = {"votes": national_vote().set_index("cycle").loc[list(CYCLES), ["imputed_share"]]}
    for year in CYCLES:
        view = first_day_view(year)
        known = ballot_tables(view) | {
            "polls": day_tables(view)["polls"].head(0),
            "ratings": known_ratings(view, year).head(0),
        }
        tables |= {f"{view.as_of} {name}": table for name, table in known.items()}
        tables |= {f"outcomes {year}": outcomes(year), f"last {year}": _last_time(known["races"])}
    return tables


def _forecaster(inputs: Tables, year: int) -> Callable[[date], Tables]:
    def judge(day: date) -> Tables:
        forecast = simulate(make_cycle(day, tables_on(day, inputs)), None, FEWER_SIMS, SEED)
        ours = race_predictions(forecast, inputs[f"outcomes {year}"])
        last = ours[["office", "state", "actual_share", "dem_won"]].join(inputs[f"last {year}"])
        low, middle, high = forecast.national["house_vote"].quantile([0.1, 0.5, 0.9])
        vote = {
            "share": middle,
            "lo80": low,
            "hi80": high,
            "actual": inputs["votes"].loc[year].item(),
        }
        both = pd.concat([ours.assign(model="final"), last.assign(model=BASELINE)])
        return {"races": both.drop(columns="clean").reset_index(), "national": pd.DataFrame([vote])}

    return judge


def _walk(inputs: Tables) -> Tables:
    return compact(
        walk_forward(
            CYCLES, partial(_forecaster, inputs), lambda year: {"1 January": cycle_start(year)}
        )
    )


OUTLOOK = Artifact("outlook", _inputs, _walk, tuple(map(learned, CYCLES)))
ARTIFACTS = (OUTLOOK,)
