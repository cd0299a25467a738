"""The what-if's answers beside the plain ones: simulate, keep what fits, and count."""

from urllib.parse import urlencode

import numpy as np
import pandas as pd

from ballotbook.display import odds
from ballotbook.election.run import load_cycle, run_cycle, shared_turnout
from ballotbook.explorers import what_if
from ballotbook.history.view import View
from ballotbook.races.seats import control
from ballotbook.races.simulate import simulate
from ballotbook.races.winners import CODES

BATCH = 50_000


def scenarios(forecast, count):
    """Three of an office's eight closest races, each called at random, and a national vote. Then,
    one at a time, each likely winner under an unusual rule, and each turnout."""
    rng, choices = np.random.default_rng(0), what_if.choices(forecast)
    races = odds.with_favourite(forecast.races.query("contested")).sort_values("chance")
    vote = next(iter(choices))
    bands = [key for key, choice in choices[vote].items() if choice["listed"]]
    found = []
    for office in np.resize(["senate", *races["office"].unique()], count):
        close = races[races["office"] == office].head(8).sample(3, random_state=rng)
        calls = {r.race_id: rng.choice([r.dem_side, r.rep_side]) for r in close.itertuples()}
        found.append(calls | {vote: rng.choice(bands)})
    unusual = races.query("rule in ['runoff', 'first_round'] or dem_side + rep_side != 'DR'")
    split = races[(races["office"] == "president") & races["state"].isin(["ME", "NE"])]
    for race in pd.concat([unusual, split]).query("chance < 0.995").itertuples():
        found += [{race.race_id: party} for _, party in odds.ballot(race)]
    return [*found, {"turnout": "low"}, {"turnout": "high"}]


def compared(day, count, sims, folder):
    """By scenario: how many simulations `matches` it, and the worst office's `error`."""
    cycle = load_cycle(View(day))
    forecast, turnout = run_cycle(cycle), shared_turnout(cycle, BATCH)
    asked, choices = scenarios(forecast, count), what_if.choices(forecast)
    what_if.write(forecast, folder)
    ours = what_if.answers(forecast, list(map(urlencode, asked)), folder)
    matches, wins = np.zeros(len(asked)), np.zeros((len(asked), len(forecast.chambers)))
    for seed in range(sims // BATCH):
        big = simulate(cycle, turnout, BATCH, seed)
        won = (control(big.seats, big.chamber_rules) == 1).to_numpy()
        for row, scenario in enumerate(asked):
            kept = np.ones(BATCH, bool)
            for key, value in scenario.items():
                if key in choices:
                    band = choices[key][value]
                    kept &= big.national[key].between(band["low"], band["high"], "left").to_numpy()
                else:
                    kept &= big.winners[key].to_numpy() == CODES[value]
            matches[row] += kept.sum()
            wins[row] += won[kept].sum(axis=0)
    errors = ours[forecast.chambers["office"]] - wins / matches.clip(min=1)[:, None]
    return ours.assign(matches=matches, error=errors.abs().max(axis="columns"))
