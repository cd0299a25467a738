"""The 2026 forecast for each day of the campaign, with and without race polls."""

from dataclasses import replace

import pandas as pd

from ballotbook.calendar import CYCLE, election_eve, fitting_day
from ballotbook.forecast.simulate import simulate
from ballotbook.history.view import View
from ballotbook.pipeline.forecast import (
    CAMPAIGN_FILES,
    FORECAST_CODE,
    SEED,
    SIMS,
    forecast_artifacts,
    forecast_inputs,
    load_cycle,
    shared_turnout,
)
from ballotbook.pipeline.published import PUBLISHED, WITHOUT_POLLS
from ballotbook.store import Artifact, Tables

RACE_COLUMNS = ["race_id", "dem_win_prob", "dem_share", "share_lo80", "share_hi80", "poll_weight"]
RUNS = ((True, PUBLISHED, SIMS), (False, WITHOUT_POLLS, SIMS // 4))


def replay() -> Tables:
    """`chambers` and `races`, each with `as_of` and `polls`.

    Turnout is drawn once, as of the first day: later polls hardly move it.
    """
    return REPLAY.load()


def _replay(_: Tables) -> Tables:
    first = load_cycle(View(fitting_day(CYCLE)))
    turnout = {sims: shared_turnout(first, sims) for _, _, sims in RUNS}
    chambers, races = [], []
    for day in pd.date_range(first.as_of, election_eve(CYCLE)):
        cycle = load_cycle(View(day.date()), fits=first.fits)
        for polls, design, sims in RUNS:
            forecast = simulate(replace(cycle, design=design), turnout[sims], sims, SEED)
            vote = forecast.national["house_vote"].mean()
            contested = forecast.races.loc[forecast.races["contested"], RACE_COLUMNS]
            contested = contested.astype(dict.fromkeys(RACE_COLUMNS[1:], float)).round(4)
            chambers.append(forecast.chambers.assign(as_of=day, polls=polls, house_vote=vote))
            races.append(contested.assign(as_of=day, polls=polls))
    return {
        "chambers": pd.concat(chambers, ignore_index=True),
        "races": pd.concat(races).sort_values(["race_id", "polls", "as_of"], ignore_index=True),
    }


REPLAY = Artifact(
    name="replay",
    inputs=lambda: forecast_inputs(election_eve(CYCLE)),
    build=_replay,
    code=(*FORECAST_CODE, __name__),
    settings=RUNS,
    needs=forecast_artifacts(CYCLE),
    watches=CAMPAIGN_FILES,
)
ARTIFACTS = (REPLAY,)
