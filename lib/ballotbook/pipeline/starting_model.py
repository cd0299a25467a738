"""The 2026 forecast of the model that the selection rule started from, as a second opinion."""

from dataclasses import replace

from ballotbook.calendar import CYCLE, election_eve, fitting_day
from ballotbook.history.view import View
from ballotbook.models.design import Design
from ballotbook.pipeline import race_fits
from ballotbook.pipeline.forecast import (
    CAMPAIGN_FILES,
    FORECAST_CODE,
    campaign,
    forecast_artifacts,
    load_cycle,
    run_cycle,
)
from ballotbook.pipeline.variant_fits import FIT_CODE, variant_fits
from ballotbook.store import Artifact, Tables

START = Design()


def starting_forecast() -> Tables:
    """Its `races` and `chambers` on election eve, from the same quick fits as the ledger's."""
    return STARTING.load()


def _inputs() -> Tables:
    from ballotbook.history.cycle_tables import cycle_tables

    view = View(fitting_day(CYCLE))
    training = {
        "past races": race_fits.finished_races(view, START),
        "past votes": race_fits.finished_cycles(view, START),
    }
    return (
        cycle_tables(view, START.national_column) | training | campaign(View(election_eve(CYCLE)))
    )


def _forecast(inputs: Tables) -> Tables:
    (fits,) = variant_fits(CYCLE, [START])
    cycle = load_cycle(View(election_eve(CYCLE)), START, fits)
    forecast = run_cycle(replace(cycle, races=inputs["races"], nation=inputs["nation"]))
    vote = forecast.national["house_vote"].mean()
    return {"races": forecast.races, "chambers": forecast.chambers.assign(house_vote=vote)}


STARTING = Artifact(
    name="starting-model",
    inputs=_inputs,
    build=_forecast,
    code=(*FORECAST_CODE, *FIT_CODE, __name__),
    needs=forecast_artifacts(CYCLE),
    watches=CAMPAIGN_FILES,
)
STUDIES = (STARTING,)
