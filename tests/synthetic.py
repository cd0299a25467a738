"""Made-up races and polls of known truth, for tests only. They run under the published design."""

from datetime import date

import numpy as np
import pandas as pd
from scipy.special import expit

from ballotbook.calendar import election_day
from ballotbook.polls.design import NOISE, POLL_DRIFT, POLL_ERRORS, SHIFTS
from ballotbook.races.cycle import Cycle
from ballotbook.races.design import FUNDAMENTALS, NATIONAL, PUBLISHED, RACE_ERRORS, RATINGS
from ballotbook.races.features import TERMS
from ballotbook.races.national import GENERIC, ODD, POPULAR_VOTE
from ballotbook.stats.regression import FORECAST_SD

OFFICES = ["senate", "governor", "house", "president"]
PRIORS = SHIFTS | NOISE | RATINGS
for roles in (RACE_ERRORS, POLL_ERRORS, POLL_DRIFT):
    for priors in roles.values():
        PRIORS |= priors
VALUES = pd.Series({name: float(prior.centre) for name, prior in PRIORS.items()})
VALUES[["generic_bias", "lean_bias", "polled_pull", "independent_runs"]] = 0.03, -0.05, -0.1, 0.5


def make_races(rng, cycle, office, count, states=20):
    state = np.arange(count) % states
    races = pd.DataFrame(
        {
            "race_id": [f"{cycle}-{office}-S{s}-{n}" for n, s in enumerate(state)],
            **dict.fromkeys([*TERMS, "independent", "first_round", "out_party", "midterm"], 0.0),
            "year": cycle, "odd_year": False, "east": 40.0 * state, "south": 0.0,
            "status": "forecast", "election_date": pd.Timestamp(election_day(cycle)),
            "cycle": cycle, "office": office, "state": [f"S{s}" for s in state],
            "region": [f"R{s % 5}" for s in state], "district": 0, "special": False,
            "contested": True, "certain_party": "", "dem_side": "D", "rep_side": "R",
            "dem_candidate": "Dem", "rep_candidate": "Rep", "third_candidate": "", "incumbent": "",
            "rule": "plurality", "lean": rng.normal(0, 0.4, count), "independent_caucus": "O",
            "older_lean": rng.normal(0, 0.1, count), "holder_runs": 1.0, "seats": 1,
            "incumbency": rng.choice([-1.0, 0, 1], count), "record": rng.normal(0, 0.2, count),
            "last_votes": 1.0 if office == "president" else np.nan,
        }
    )  # fmt: skip
    races[["college", "black", "hispanic"]] = rng.normal(size=(count, 3)).clip(-2.5, 2.5)
    races = races.assign(
        open=1 - races["incumbency"].abs(), presidential_share=expit(races["lean"])
    )
    return races.set_index("race_id")


def make_polls(race_ids, shares, pollster="Firm", days_left=10, **columns):
    """Polls of the given two-party shares. Race ids spell out their cycle, office and state."""
    polls = pd.DataFrame({"race_id": race_ids, "dem_pct": np.asarray(shares) * 90})
    parts = polls["race_id"].str.split("-")
    cycle = parts.str[0].astype(int)
    election = pd.to_datetime(cycle.map(election_day))
    day = election - pd.to_timedelta(days_left, unit="D")
    return polls.assign(
        cycle=cycle, office=parts.str[1], state=parts.str[2], pollster=pollster, field_date=day,
        end_date=day, known_on=day, sample_size=800.0, population="lv", partisan=0,
        rep_pct=90 - polls["dem_pct"], third_pct=np.nan, source="synthetic",
        election_date=election, trial_heat=False,
    ).assign(**columns)  # fmt: skip


def make_cycle(polls=None, places=0, **changes):
    """A small 2026: 20 of 40 Senate seats, 10 of 20 governors, 61 House seats, and any `places`
    that choose electors."""
    rng = np.random.default_rng(0)
    counts = dict(zip(OFFICES, [20, 10, 61, places], strict=True))
    not_up = {
        "office": ["senate", "governor"], "dem": [10, 5], "rep": [10, 5], "other": 0,
        "tie_break": ["R", ""],
    }  # fmt: skip
    usual = pd.DataFrame({"mean": {name: p.centre for name, p in FUNDAMENTALS.items()}, "sd": 0.01})
    national = {
        GENERIC: dict.fromkeys(NATIONAL, 0.0) | {FORECAST_SD: 0.08},
        POPULAR_VOTE: {"usual_popular_vote": 0.0, "president_follows": 1.0, FORECAST_SD: 0.05},
        ODD: {"odd_out_party": 0.0, "odd_follows": 0.4},
    }
    national = {name: pd.DataFrame({"mean": means, "sd": 0.01}) for name, means in national.items()}
    runoffs = {"other_share": 0.03, "house_other_share": 0.0, "runoff_swing": 0.08}
    fields = {
        "as_of": date(2026, 11, 2),
        "design": PUBLISHED,
        "races": pd.concat(make_races(rng, 2026, office, n) for office, n in counts.items() if n),
        "nation": pd.DataFrame({"out_party": 1.0, "white_house": -1, "last_vote": 0.0}, [2026]),
        "seats_not_up": pd.DataFrame(not_up),
        "runoffs": pd.DataFrame([runoffs | {"first_round_swing": 0.2}]),
        "polls": make_polls(["2026-generic-US"], [0.5]) if polls is None else polls,
        "ratings": make_ratings([], []),
        "effects": pd.concat(national | dict.fromkeys(OFFICES, usual), names=["office", "term"]),
        "values": VALUES,
    }
    return Cycle(**fields | changes)


def make_ratings(race_ids, steps):
    table = pd.DataFrame({"race_id": race_ids, "step": np.asarray(steps, float)})
    return table.assign(rater="Rater", known_on=pd.Timestamp("2026-10-01"))
