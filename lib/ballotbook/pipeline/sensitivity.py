"""How far the 2026 odds rest on any one pollster."""

from dataclasses import replace

import pandas as pd

from ballotbook.calendar import CYCLE, election_eve
from ballotbook.forecast.simulate import simulate
from ballotbook.history.view import View
from ballotbook.pipeline.forecast import (
    CAMPAIGN_FILES,
    FORECAST_CODE,
    SEED,
    forecast_artifacts,
    forecast_inputs,
    load_cycle,
    shared_turnout,
)
from ballotbook.pipeline.published import PUBLISHED
from ballotbook.store import Artifact, Tables

SIMS = 5000


def without_each_pollster() -> pd.DataFrame:
    """By `pollster` and `office`: the `change` in the Democrats' chance of control, on the eve."""
    return POLLSTERS.load()["changes"]


def _leave_each_out(_: Tables) -> Tables:
    """Every run has the same seed, so a change is the pollster's doing."""
    cycle = load_cycle(View(election_eve(CYCLE)))
    turnout = shared_turnout(cycle, SIMS)

    def odds(polls: pd.DataFrame) -> pd.Series:
        chambers = simulate(replace(cycle, polls=polls), turnout, SIMS, SEED).chambers
        return chambers.set_index("office")["dem_control_prob"]

    usual = odds(cycle.polls)
    changes = [
        (odds(cycle.polls[cycle.polls["pollster"] != pollster]) - usual)
        .reset_index(name="change")
        .assign(pollster=pollster, polls=polls)
        for pollster, polls in cycle.readings.groupby("pollster").size().items()
    ]
    return {"changes": pd.concat(changes, ignore_index=True)}


POLLSTERS = Artifact(
    name="pollsters-left-out",
    inputs=lambda: forecast_inputs(election_eve(CYCLE)),
    build=_leave_each_out,
    code=(*FORECAST_CODE, __name__),
    settings=PUBLISHED,
    needs=forecast_artifacts(CYCLE),
    watches=CAMPAIGN_FILES,
)
STUDIES = (POLLSTERS,)
