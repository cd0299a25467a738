"""One campaign run many times: day by day, and without each pollster."""

from dataclasses import replace
from datetime import timedelta
from functools import partial

import pandas as pd

from ballotbook import SEED, SIMS
from ballotbook.calendar import REPLAY_CYCLE, election_eve, fitting_day
from ballotbook.election.run import (
    forecast_artifacts,
    make_cycle,
    shared_turnout,
    tables_by_day,
    tables_on,
)
from ballotbook.races.cycle import Cycle
from ballotbook.races.design import PUBLISHED, WITHOUT_POLLS
from ballotbook.races.simulate import simulate
from ballotbook.store import Artifact, Tables

RACE_COLUMNS = ["race_id", "dem_win_prob", "dem_share", "share_lo80", "share_hi80", "poll_weight"]
FEWER_SIMS = 4000
RUNS = ((True, PUBLISHED, SIMS), (False, WITHOUT_POLLS, FEWER_SIMS))
# A firm with fewer polls is not tried.
FEWEST_POLLS = 5
EVE = election_eve(REPLAY_CYCLE)


def replay() -> Tables:
    """`chambers` and `races`, each with `as_of` and `polls`.

    Turnout is drawn once, as of the first day: later polls hardly move it.
    """
    return REPLAY.load()


def without_each_pollster() -> pd.DataFrame:
    """By `pollster` and `office`: the `change` in the Democrats' chance of control, on the eve."""
    return POLLSTERS.load()["changes"]


def _eve(inputs: Tables) -> Cycle:
    return make_cycle(EVE, tables_on(EVE, inputs))


def _replay(inputs: Tables) -> Tables:
    """A `Cycle` reads only the polls and ratings that were known on its day."""
    cycle = replace(_eve(inputs), as_of=fitting_day(REPLAY_CYCLE))
    turnout = {sims: shared_turnout(cycle, sims) for _, _, sims in RUNS}
    chambers, races = [], []
    while cycle.as_of <= EVE:
        day = pd.Timestamp(cycle.as_of)
        for polls, design, sims in RUNS:
            forecast = simulate(replace(cycle, design=design), turnout[sims], sims, SEED)
            vote = forecast.national["house_vote"].mean()
            contested = forecast.races.loc[forecast.races["contested"], RACE_COLUMNS]
            contested = contested.astype(dict.fromkeys(RACE_COLUMNS[1:], float)).round(4)
            chambers.append(forecast.chambers.assign(as_of=day, polls=polls, house_vote=vote))
            races.append(contested.assign(as_of=day, polls=polls))
        cycle = replace(cycle, as_of=cycle.as_of + timedelta(days=1))
    return {
        "chambers": pd.concat(chambers, ignore_index=True),
        "races": pd.concat(races).sort_values(["race_id", "polls", "as_of"], ignore_index=True),
    }


def _leave_each_out(inputs: Tables) -> Tables:
    """Every run has the same seed, so a change is the pollster's doing."""
    cycle = _eve(inputs)

    def odds(polls: pd.DataFrame) -> pd.Series:
        chambers = simulate(replace(cycle, polls=polls), None, FEWER_SIMS, SEED).chambers
        return chambers.set_index("office")["dem_control_prob"]

    usual, counts = odds(cycle.polls), cycle.readings.groupby("pollster").size()
    changes = [
        (odds(cycle.polls[cycle.polls["pollster"] != pollster]) - usual)
        .reset_index(name="change")
        .assign(pollster=pollster, polls=polls)
        for pollster, polls in counts[counts >= FEWEST_POLLS].items()
    ]
    return {"changes": pd.concat(changes, ignore_index=True)}


_INPUTS, _NEEDS = partial(tables_by_day, (EVE,)), forecast_artifacts(REPLAY_CYCLE)
REPLAY = Artifact("replay", _INPUTS, _replay, _NEEDS)
POLLSTERS = Artifact("pollsters-left-out", _INPUTS, _leave_each_out, _NEEDS)
ARTIFACTS, STUDIES = (REPLAY,), (POLLSTERS,)
