"""What past polls show of their own noise and drift. Neither table needs any result."""

import numpy as np
import pandas as pd

from ballotbook.polls.average import NATION, noise_variance, own_noise, unshifted
from ballotbook.polls.design import DRIFT_DAYS, SHIFTS
from ballotbook.stats.design import columns

PAIRED_IN_A_RACE, PAIRED_DAYS = 20, 240
# Days before the election. The first stretch is a race's last word.
STRETCHES = [-1, 30, 100, 200, 370, 940]


def pairs(polls: pd.DataFrame) -> pd.DataFrame:
    """The `gap` between two polls of one race, and what explains it.

    Polls are paired at random, and each firm's last two are paired as well.
    """
    named = polls[(polls["pollster"] != "") & (polls["days_left"] <= PAIRED_DAYS)]
    shuffled = named.sample(frac=1, random_state=0).groupby("race_id").head(PAIRED_IN_A_RACE)
    latest = named.sort_values("days_left", kind="stable").groupby(["race_id", "firm"]).head(2)
    first, second = [], []
    for rows, group in ((shuffled, ["race_id"]), (latest, ["race_id", "firm"])):
        before = rows.assign(row=rows.index).groupby(group)["row"].shift()
        closes = rows.groupby(group).cumcount() % 2 == 1
        first += before[closes].astype(int).tolist()
        second += rows.index[closes].tolist()
    one, other = (named.loc[rows].reset_index(drop=True) for rows in (first, second))
    days = (one["days_left"] - other["days_left"]).abs()
    table = (own_noise(one) + own_noise(other)).join(columns(one, SHIFTS) - columns(other, SHIFTS))
    return table.assign(
        gap=one["logit"] - other["logit"],
        # Each of two firms has a house effect, and another of the same size in this race.
        firm=np.where(one["firm"] != other["firm"], 4.0, 0.0),
        race_drift=days.where(one["state"] != NATION, 0),
        national_drift=days,
    )


def drifts(polls: pd.DataFrame, values: pd.Series) -> pd.DataFrame:
    """For each race and stretch of its campaign, how far its polls lay from its last month's.

    As for a random walk, each `miss` and the `known` variance of its polls are scaled to
    `DRIFT_DAYS`. Trial heats are kept apart from the polls of the eventual nominees.
    """
    table = polls.assign(
        stretch=pd.cut(polls["days_left"], STRETCHES, labels=False),
        logit=unshifted(polls, values),
        noise=noise_variance(polls, values),
    )
    keys = ["race_id", "trial_heat", "stretch"]
    firms = table.groupby([*keys, "firm"]).agg(
        logit=("logit", "mean"),
        days_left=("days_left", "mean"),
        noise=("noise", "mean"),
        polls=("noise", "size"),
    )
    firms["noise"] = firms["noise"] / firms.pop("polls") + 2 * values["firm"] ** 2
    means = firms.groupby(keys).mean()
    means["noise"] /= firms.groupby(keys).size()
    means = means.reset_index(keys[1:])
    last = means.query("stretch == 0 and not trial_heat")
    early = means.query("stretch > 0").join(last.add_suffix("_last"), how="inner")
    span = (early["days_left"] - early["days_left_last"]) / DRIFT_DAYS
    return early[keys[1:]].assign(
        miss=(early["logit"] - early["logit_last"]) / np.sqrt(span),
        known=(early["noise"] + early["noise_last"]) / span,
    )
