"""The presidential model, walked forward over every election from 2000."""

from dataclasses import replace
from datetime import date, timedelta

import pandas as pd

from ballotbook.calendar import backtest_dates, election_eve
from ballotbook.evaluate.president import baselines, judge_college, judged, labels
from ballotbook.evaluate.scores import score_by
from ballotbook.forecast.president import PresidentForecast, simulate_president
from ballotbook.forecast.president_prior import national_id
from ballotbook.models.poll_cells import NATION
from ballotbook.pipeline.president_fits import CYCLES, FITS, PUBLISHED, load_fits, load_poll_sizes
from ballotbook.pipeline.president_run import (
    FORECAST_CODE,
    SEED,
    SIMS,
    campaign,
    view_of,
    whole_history,
)
from ballotbook.store import Artifact, Tables

REPLAYED = CYCLES[-2:]
PLACE_FIGURES = [
    "race_id", "place", "state", "district", "electors", "dem_win_prob", "dem_share", "share_lo80",
    "share_hi80", "poll_weight", "polls", "tipping_prob", "dem_candidate", "rep_candidate",
]  # fmt: skip


def score_forecast(forecast: PresidentForecast, history: Tables, model: str, as_of: date) -> Tables:
    actual, facts = actual_shares(history), labels(model, as_of)
    return {
        "races": judged(forecast.races.assign(**facts), actual, forecast.shares),
        "colleges": judge_college(forecast, actual, as_of.year).assign(**facts),
    }


def actual_shares(history: Tables) -> pd.Series:
    return history["results"].set_index("race_id")["dem_share"]


def stacked(parts: list[Tables]) -> Tables:
    names = dict.fromkeys(name for part in parts for name in part)
    return {
        name: pd.concat([part[name] for part in parts if name in part], ignore_index=True)
        for name in names
    }


def _inputs() -> Tables:
    from ballotbook.history.president_results import peer_forecasts

    return whole_history() | {"peers": peer_forecasts()}


def _walk_forward(history: Tables) -> Tables:
    parts = [part for cycle in CYCLES for part in _one_election(history, cycle)]
    tables = stacked(parts)
    return tables | {"peers": _peer_scores(history["peers"], tables["races"])}


def _one_election(history: Tables, cycle: int) -> list[Tables]:
    fits, sizes, actual = load_fits(cycle), load_poll_sizes(cycle), actual_shares(history)
    parts = []
    for as_of in backtest_dates(cycle):
        known = campaign(view_of(history, as_of))
        unpolled = replace(known, polls=known.polls.iloc[:0])
        forecast = simulate_president(known, fits, sizes, PUBLISHED, SIMS, SEED)
        fundamentals = simulate_president(unpolled, fits, sizes, PUBLISHED, SIMS, SEED)
        parts += [
            score_forecast(forecast, history, "final", as_of),
            score_forecast(fundamentals, history, "fundamentals", as_of),
        ]
        for model, table in baselines(known, actual[national_id(cycle - 4)]).items():
            parts.append({"races": judged(table.assign(**labels(model, as_of)), actual)})
    return [*parts, _eve_details(forecast, history, cycle)]


def _eve_details(forecast: PresidentForecast, history: Tables, cycle: int) -> Tables:
    votes = history["electorates"].query(f"cycle == {cycle}").set_index("state")["votes"]
    votes[NATION] = votes.sum()
    states = forecast.states
    turnout = states.assign(actual=states["state"].map(votes) / states["cvap"])
    electors = forecast.national["dem_electors"].value_counts().sort_index().reset_index()
    tables = {
        "places": forecast.races[PLACE_FIGURES],
        "turnout": turnout.drop(columns=["cvap", "ballots"]),
        "electors": electors,
    }
    return {name: table.assign(cycle=cycle) for name, table in tables.items()}


def _peer_scores(peers: pd.DataFrame, races: pd.DataFrame) -> pd.DataFrame:
    """Each peer's Brier score beside ours, on the days and places that both forecast."""
    ours = races[races["model"] == "final"]
    theirs = peers.assign(as_of=peers["known_on"].dt.strftime("%Y-%m-%d"))
    both = ours.merge(theirs, on=["race_id", "as_of"], suffixes=("", "_peer"), validate="1:1")
    states = both[both["race_id"].str[-2:] == both["state"]]
    both = pd.concat([both.assign(places="all"), states.assign(places="states and DC")])
    both = both.reset_index(drop=True)
    by = ["peer", "cycle", "horizon", "places"]
    peer = score_by(both.assign(dem_win_prob=both["dem_win_prob_peer"]), by)
    return score_by(both, by)[[*by, "races", "brier"]].assign(peer_brier=peer["brier"])


def _replay(history: Tables) -> Tables:
    """The odds week by week, counted back from election eve."""
    from ballotbook.history.president_results import nominees_settled

    rows = []
    for cycle in REPLAYED:
        fits, sizes, eve = load_fits(cycle), load_poll_sizes(cycle), election_eve(cycle)
        for days in range(0, (eve - nominees_settled(cycle)).days + 1, 7):
            as_of = eve - timedelta(days)
            known = campaign(view_of(history, as_of))
            forecast = simulate_president(known, fits, sizes, PUBLISHED, SIMS, SEED)
            rows.append(forecast.chambers.assign(cycle=cycle, days_left=days + 1))
    return {"weeks": pd.concat(rows, ignore_index=True)}


BACKTEST_CODE = (
    *FORECAST_CODE,
    "ballotbook.evaluate.president",
    "ballotbook.evaluate.scores",
    "ballotbook.pipeline.president_backtest",
)
BACKTEST = Artifact("president/backtest", _inputs, _walk_forward, BACKTEST_CODE, PUBLISHED, FITS)
REPLAY = Artifact("president/replay", whole_history, _replay, BACKTEST_CODE, PUBLISHED, FITS)
