"""One table of joint draws: turnout first, then every race in every office."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Protocol

import numpy as np
import pandas as pd
from scipy.special import expit

from ballotbook.races.college import cohere, popular_vote, summarise_college
from ballotbook.races.cycle import Cycle
from ballotbook.races.result import Forecast
from ballotbook.races.seats import chamber_rules, count_seats, summarise_chambers, tipping_points
from ballotbook.races.summaries import steps_to_forecast, summarise_polls, summarise_races
from ballotbook.races.winners import challengers_split, decide, three_way


class Turnout(Protocol):
    @property
    def national(self) -> np.ndarray: ...
    @property
    def state_ballots(self) -> pd.DataFrame: ...
    @property
    def lean_shift(self) -> pd.DataFrame: ...
    @property
    def counties(self) -> pd.DataFrame: ...
    @property
    def states(self) -> pd.DataFrame: ...


type DrawTurnout = Callable[[pd.DataFrame, int, np.random.Generator], Turnout]


def simulate(cycle: Cycle, draw_turnout: DrawTurnout | None, sims: int, seed: int) -> Forecast:
    """Elections before 2010 have no county forecast, so they pass no `draw_turnout`."""
    turnout_rng, race_rng, rule_rng = np.random.default_rng(seed).spawn(3)
    races, belief = cycle.contested, cycle.belief
    with ThreadPoolExecutor() as other_core:
        drawn = other_core.map(belief.draw, [sims], [race_rng])
        turnout = draw_turnout(first_pass(cycle), sims, turnout_rng) if draw_turnout else None
    (logits,) = drawn

    shift = pd.Series(0.0, index=races.index)
    if turnout and cycle.design.uses("turnout"):
        whole, moved = turnout_moves(cycle, turnout.lean_shift)
        shift[whole.columns] = whole.mean()
        logits.loc[:, moved.columns] += moved.to_numpy("float32")

    national = pd.DataFrame({"house_vote": expit(logits[cycle.national_id])})
    national["turnout"] = turnout.national if turnout else np.nan
    shares = pd.DataFrame(expit(logits.to_numpy()[:, 1:]), columns=races.index, copy=False)
    del logits
    places = races[races["office"] == "president"]
    cohere(shares, places)
    two_sided = shares.mean().astype(float)
    winners = decide(shares, races, cycle.runoffs.iloc[0], rule_rng)
    for race in races.index[races["third_candidate"] != ""]:
        its_polls = cycle.readings[cycle.readings["race_id"] == race]
        log_ratio = rule_rng.normal(*challengers_split(its_polls, cycle.values), sims)
        shares.loc[:, race], winners.loc[:, race] = three_way(shares[race].to_numpy(), log_ratio)

    rules = chamber_rules(cycle.races, cycle.seats_not_up)
    seats = count_seats(winners, races, rules)
    table = summarise_races(cycle, shares, winners)
    forecast = Forecast(
        as_of=cycle.as_of,
        seed=seed,
        races=table,
        counties=turnout.counties if turnout else pd.DataFrame(),
        states=turnout.states if turnout else pd.DataFrame(),
        chambers=summarise_chambers(seats, rules),
        shares=shares,
        winners=winners,
        seats=seats,
        national=national,
        chamber_rules=rules,
        steps=steps_to_forecast(cycle, shift, two_sided, table.set_index("race_id")["dem_share"]),
        polls=summarise_polls(cycle),
    )
    return _with_college(forecast, places, turnout) if len(places) else forecast


def turnout_moves(cycle: Cycle, lean_shift: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """By draw and statewide race: how far turnout moves the fundamentals, and the forecast.

    Polls already measure the likely electorate, so only the fundamentals' part of a forecast moves.
    """
    races = cycle.contested.query("office != 'house'")
    grip = races["office"].map(cycle.effects["mean"].xs("lean", level="term"))
    whole = lean_shift[races["state"]].to_numpy() * grip.to_numpy()
    moved = whole * (1 - cycle.combined.poll_weight[races.index].to_numpy())
    return pd.DataFrame(whole, columns=races.index), pd.DataFrame(moved, columns=races.index)


def first_pass(cycle: Cycle) -> pd.DataFrame:
    """The statewide races, from which the turnout model takes their expected closeness."""
    statewide = cycle.contested.query("office != 'house' and district == 0")
    return statewide[["state", "office"]].assign(mean=cycle.belief.mean, sd=cycle.belief.sd)


def _with_college(forecast: Forecast, places: pd.DataFrame, turnout: Turnout | None) -> Forecast:
    vote = popular_vote(forecast.shares, places, turnout.state_ballots if turnout else None)
    national = forecast.national.assign(popular_vote=vote)
    electors, total = forecast.seats["president", "dem"], places["seats"].sum()
    college = {
        "office": "president",
        **summarise_college(electors, national["popular_vote"], total),
    }
    tipping = forecast.races["race_id"].map(tipping_points(forecast, "president"))
    return replace(
        forecast,
        races=forecast.races.assign(tipping_prob=tipping),
        chambers=forecast.chambers.merge(pd.DataFrame([college]), how="left"),
        national=national,
    )
