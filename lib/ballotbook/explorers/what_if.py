"""What the what-if page holds. site/js/scenario.js answers from it, for the site and the book."""

import json
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ballotbook import SEED
from ballotbook.calendar import cycle_of
from ballotbook.display import odds, seats, words
from ballotbook.election.run import load_cycle, turnout_simulator
from ballotbook.explorers import explorer, race_names
from ballotbook.history.view import View
from ballotbook.races import scenario
from ballotbook.races.cycle import Cycle
from ballotbook.races.result import Forecast
from ballotbook.races.simulate import first_pass
from ballotbook.stats.belief import DRAWN_TAILS
from ballotbook.votes.swing import MOST_LOPSIDED, WIDEST_SWING

FOLDER = explorer.SITE_DATA / "what-if"
HELD_ERRORS, TURNOUT_DRAWS = 2500, 4000
# The widest lead that a link may ask for, in points.
WIDEST_LEAD = 30
VOTES = {"popular_vote": "National vote for president", "house_vote": "National House vote"}
# By their keys in an address, which are those of `ballotbook.swing`.
GROUPS = {"hispanic": "Hispanic voters", "black": "Black voters", "college": "Graduates"}

type Choices = dict[str, dict[str, Any]]


def write(forecast: Forecast, folder: Path = FOLDER) -> None:
    """`YEAR.bin` holds each of the `columns`' errors in turn, a signed byte of `step`s for each."""
    cycle, rng = load_cycle(View(forecast.as_of)), np.random.default_rng(SEED)
    draw_turnout = turnout_simulator(cycle.year)
    assert draw_turnout
    turnout = draw_turnout(first_pass(cycle), TURNOUT_DRAWS, rng)
    errors = scenario.exact_normals(cycle.belief.covariance, HELD_ERRORS, rng)
    offered, means, rates = choices(forecast), {}, {}
    for key, bounds in offered["turnout"].items():
        kept = (bounds["low"] <= turnout.national) & (turnout.national < bounds["high"])
        up, down = (scenario.logits(cycle, sign * errors, turnout, kept) for sign in (1, -1))
        means[key], rates[key] = (up + down).mean() / 2, turnout.national[kept].mean()
    # The empty key leaves turnout free.
    every = np.full(TURNOUT_DRAWS, True)
    up, down = (scenario.logits(cycle, sign * errors, turnout, every) for sign in (1, -1))
    means[""], held = (up + down).mean() / 2, (up - down) / 2
    rates[""] = forecast.states.set_index("state").at["US", "turnout"]
    step = held.abs().max() / 127
    chambers = forecast.chambers.set_index("office")
    votes = forecast.national.filter(list(VOTES)).mean().astype(float)
    index = {
        "tails": DRAWN_TAILS,
        "columns": held.columns.tolist(),
        "steps": step.tolist(),
        "means": {key: mean.round(5).tolist() for key, mean in means.items()},
        "turnout": rates,
        "votes": votes.to_dict(),
        "swings": _swings(forecast, cycle, votes, held.columns),
        "choices": {
            name: {"title": VOTES.get(name, "Turnout"), "options": list(options.items())}
            for name, options in offered.items()
        },
        "offices": {
            office: {
                "title": title,
                "seats": seats.SEAT_NAMES[office],
                **_wording(office, forecast.chamber_rules.loc[office]),
                "rules": forecast.chamber_rules.loc[office].to_dict(),
                "published": chambers.loc[office].dropna().to_dict(),
            }
            for office, title in words.TITLES.items()
            if office in chambers.index
        },
        "races": [_race(race, cycle) for race in forecast.races.query("contested").itertuples()],
        "chart": explorer.live(seats_chart()),
    }
    explorer.write_json(folder / f"{cycle.year}.json", index)
    (folder / f"{cycle.year}.bin").write_bytes((held / step).round().T.to_numpy("int8").tobytes())


def _swings(
    forecast: Forecast, cycle: Cycle, votes: pd.Series, columns: pd.Index
) -> dict[str, object]:
    """By column: the forecast's share, and each group's part of the residents. A national vote
    has the parts of its races, weighted by their votes."""
    races = forecast.races.set_index("race_id")
    parts = cycle.races[[f"{group}_share" for group in GROUPS]].set_axis(list(GROUPS), axis=1)
    made_of = {
        "house_vote": races.query("office == 'house'"),
        "popular_vote": races.query("office == 'president' and district == 0"),
    }
    for name in votes.index:
        weights = made_of[name]["votes"].dropna().astype(float)
        parts.loc[name] = np.average(parts.loc[weights.index], axis=0, weights=weights)
    return {
        "widest": WIDEST_SWING,
        "lopsided": MOST_LOPSIDED,
        "shares": pd.concat([races["dem_share"], votes])[columns].round(5).tolist(),
        "groups": parts.loc[columns].round(4).to_dict("list"),
    }


def _wording(office: str, rules: pd.Series) -> dict[str, str]:
    """The `unit` of an office's totals, its word for `neither` party winning, and its `needs`."""
    if office == "president":
        needs = f"It takes {rules['dem_needs']} of the {rules['size']} electors to win."
        return {"unit": words.UNITS[office], "neither": "Tie", "needs": needs}
    return {"unit": words.UNITS[office], "neither": "Neither"}


def _race(race: Any, cycle: Cycle) -> dict[str, object]:
    chances = {"D": 1 - race.dem_win_prob - race.rep_win_prob}
    chances |= {race.dem_side: race.dem_win_prob, race.rep_side: race.rep_win_prob}
    return {
        "id": race.race_id,
        "office": race.office,
        "title": race_names.title(race),
        "stake": words.counted(race.electors, "elector") if race.office == "president" else "",
        "lead": "First round" if odds.is_first_round(race) else "Expected",
        "sides": [race.dem_side, race.rep_side],
        "candidates": {party: odds.named(names, party) for names, party in odds.ballot(race)},
        "caucus": cycle.races.at[race.race_id, "independent_caucus"],
        "worth": int(cycle.races.at[race.race_id, "seats"]),
        "published": {"chances": chances, "share": race.dem_share},
        **scenario.rule(cycle, race.race_id),
    }


def choices(forecast: Forecast) -> dict[str, Choices]:
    """By column of `national` and key in an address: a `label`, `low` and `high` bounds, and
    whether it is `listed` on the page."""
    national = forecast.national.astype(float)
    low, high = national["turnout"].quantile([0.25, 0.75]).round(3)
    turnout = {
        "low": _choice(f"Low: under {words.percent(low, 1)}", 0.0, low),
        "high": _choice(f"High: {words.percent(high, 1)} or more", high, 1.0),
    }
    votes = {name: _vote_choices(national[name]) for name in VOTES if name in national}
    return votes | {"turnout": turnout}


def _choice(label: str, low: float, high: float, listed: bool = True) -> dict[str, Any]:
    return {"label": label, "low": low, "high": high, "listed": listed}


def _vote_choices(vote: pd.Series) -> Choices:
    """Bands of two points of the Democrats' lead, keyed by their lower end, and two open ends."""
    least, most = (2 * round(100 * share - 50) for share in vote.quantile([0.04, 0.96]))
    found: Choices = {}
    for lead in range(-WIDEST_LEAD, WIDEST_LEAD + 1, 2):
        low, high = 0.5 + lead / 200, 0.51 + lead / 200
        band = words.interval(low, high, words.margin)
        found |= {
            f"below{lead}": _choice(f"{words.margin(low)} or redder", 0.0, low, lead == least),
            str(lead): _choice(band, low, high, least <= lead < most),
            f"above{lead}": _choice(f"{words.margin(low)} or bluer", low, 1.0, lead == most),
        }
    return found


def answers(
    forecast: Forecast, queries: Sequence[str], folder: Path = FOLDER, races: Sequence[str] = ()
) -> pd.DataFrame:
    """The page's own answer to each address's query: the scenario's `chance`, and the Democrats'
    odds in each office and in any `races`, which are missing if it declines. After `write`."""
    files = folder / str(cycle_of(forecast.as_of))
    command = ["deno", "run", "--quiet", f"--allow-read={folder}", "site/js/answer.js", str(files)]
    done = subprocess.run([*command, ",".join(races), *queries], stdout=subprocess.PIPE, check=True)
    return pd.DataFrame(json.loads(done.stdout), index=queries)


def seats_chart() -> alt.Chart:
    """Takes `seats`: a bar's `left`, `right`, `bottom` and `top`, and who has `control`."""
    return (
        alt.Chart(alt.NamedData("seats"))
        .mark_rect()
        .encode(
            alt.X("left:Q", title=None)
            .scale(domain=alt.ExprRef("span"), nice=False, zero=False)
            .axis(format="d", tickMinStep=1, tickCount=3, grid=False),
            alt.Y("top:Q", axis=None),
            alt.Color("control:N", legend=None).scale(
                domain=list(seats.CONTROL), range=list(seats.CONTROL.values())
            ),
            x2="right:Q",
            y2="bottom:Q",
        )
        .add_params(alt.param("span", [0, 1]))
        .properties(height=64)
    )
