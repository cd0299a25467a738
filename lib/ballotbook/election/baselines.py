"""Forecasts that need no model, for the model to beat."""

import pandas as pd
from scipy.special import expit, ndtr

from ballotbook.election.predictions import VOTES, with_outcomes
from ballotbook.races.cycle import Cycle

# The plain average is of a race's last polls: those within this many days of its newest.
PLAIN_DAYS = 30
# It is turned into odds with this SD of share, about what race polls usually miss by.
PLAIN_SD = 0.05


def certain_calls(cycle: Cycle, actual: pd.DataFrame) -> pd.DataFrame:
    """The last presidential result, as it was and swung to the forecast national vote."""
    races = cycle.contested
    shares = {
        "presidential_lean": races["presidential_share"],
        "uniform_swing": expit(races["lean"] + cycle.belief.mean[cycle.national_id]),
    }
    tables = (
        races[["office", "state"]].assign(
            model=name, dem_share=share, dem_win_prob=(share > 0.5).astype(float)
        )
        for name, share in shares.items()
    )
    return pd.concat(with_outcomes(table, actual) for table in tables).reset_index()


def poll_average(cycle: Cycle, actual: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The `races` and `national` votes that have a poll, each at its polls' plain mean."""
    polls = cycle.readings
    age = polls["days_left"] - polls.groupby("race_id")["days_left"].transform("min")
    share = expit(polls["logit"])[age <= PLAIN_DAYS].groupby(polls["race_id"]).mean()
    races = cycle.contested[["office", "state"]].join(share.rename("dem_share"), how="inner")
    races["dem_win_prob"] = ndtr((races["dem_share"] - 0.5) / PLAIN_SD)
    national = pd.DataFrame(
        {
            "office": list(VOTES),
            "share": share.reindex([cycle.national_id, f"{cycle.year}-president-US"]).to_numpy(),
            "actual": actual["dem_share"].reindex(VOTES.values()).to_numpy(),
        }
    )
    tables = {"races": with_outcomes(races, actual).reset_index(), "national": national.dropna()}
    return {name: table.assign(model="poll_average") for name, table in tables.items()}
