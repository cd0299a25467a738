"""Walk-forward backtests of the votes in counties and races, and the rule's verdict on inputs.

None of them rests on the race model: a county is judged with its state's result known.
"""

import numpy as np
import pandas as pd
from scipy.special import expit, logit, stdtrit

from ballotbook import SEED
from ballotbook.calendar import cycle_start, forecast_cycles
from ballotbook.history.view import View
from ballotbook.stats.design import Design
from ballotbook.stats.ledger import input_gap, is_taken
from ballotbook.stats.regression import TAILS
from ballotbook.store import Artifact, Tables
from ballotbook.turnout.fits import prior_artifact, turnout_prior
from ballotbook.turnout.simulate import MOST_DRAWS, simulate_turnout
from ballotbook.votes.design import ALIKE, INPUTS, PUBLISHED_VOTES
from ballotbook.votes.fits import FITS, votes_artifact
from ballotbook.votes.inputs import past_races, training_tables
from ballotbook.votes.model import fit_counties, levelled, predict_counties
from ballotbook.votes.simulate import race_totals

CYCLES = tuple(forecast_cycles()[:-1])
SCORED_OFFICES = ["president", "senate"]
# The CRPS is twice the mean pinball loss over all chances, of which these are an even sample.
CHANCES = (np.arange(40) + 0.5) / 40
# The SD of a statewide race's logit about its state's lean.
ROUGH_DOUBT = 0.3


def county_scores(past: pd.DataFrame, design: Design) -> pd.DataFrame:
    """Sums by cycle and office: of `counties` and those `inside` their 80% interval, and weighted
    by `votes`, of `error`, `crps` and `votes_inside`. A state kept whole cannot miss, so is left
    out."""
    cycles = []
    for cycle, rows in past[past["cycle"].isin(CYCLES) & (past["part"] < 1)].groupby("cycle"):
        fit = fit_counties(past[past["cycle"] < cycle], cycle, design)
        cycles.append(predict_counties(rows, fit, design))
    rows = pd.concat(cycles)
    actual, votes = rows["actual"], rows["votes"]
    sums = (
        pd.DataFrame({"dem": actual * votes, "all": votes})
        .groupby(rows["race_id"])
        .transform("sum")
    )
    middle = levelled(rows, sums["dem"] / sums["all"])
    quantiles = expit(middle.to_numpy()[:, None] + np.outer(rows["scale"], stdtrit(TAILS, CHANCES)))
    misses = actual.to_numpy()[:, None] - quantiles
    reach = stdtrit(TAILS, 0.9) * rows["scale"]
    inside = actual.between(expit(middle - reach), expit(middle + reach))
    scores = rows[["cycle", "office", "votes"]].assign(
        counties=1,
        inside=inside,
        votes_inside=votes * inside,
        error=votes * (actual - expit(middle)).abs(),
        crps=votes * 2 * (misses * (CHANCES - (misses < 0))).mean(axis=1),
    )
    return scores.groupby(["cycle", "office"]).sum()


def select(past: pd.DataFrame) -> pd.DataFrame:
    """The rule: each input is changed in turn, against the model as it then stands."""

    def losses(design: Design) -> pd.DataFrame:
        scores = county_scores(past, design).query("office in @SCORED_OFFICES")
        return scores.groupby("cycle")[["crps"]].sum()

    design, rows = Design.start(INPUTS), []
    standing = losses(design)
    for name, source in INPUTS.items():
        tried = losses(design.flipped(name))
        gap = input_gap(tried, standing)
        if is_taken(gap, adds=not source.starts_in):
            design, standing = design.flipped(name), tried
        rows.append({"input": name, **gap, "kept": design.uses(name)})
    return pd.DataFrame(rows)


def _past_counties() -> Tables:
    return {"counties": training_tables(View(cycle_start(CYCLES[-1] + 2)))["counties"]}


def _counties(inputs: Tables) -> Tables:
    designs = {"final": PUBLISHED_VOTES, "alike": ALIKE}
    scores = {name: county_scores(inputs["counties"], design) for name, design in designs.items()}
    return {"scores": pd.concat(scores, names=["model"]).reset_index()}


def _ledger(inputs: Tables) -> Tables:
    return {"ledger": select(inputs["counties"])}


def _past_races() -> Tables:
    return {str(cycle): past_races(View(cycle_start(cycle + 2)), cycle) for cycle in CYCLES}


def _races(inputs: Tables) -> Tables:
    """Sums by cycle, kind of race and whether its districts were given `equal` parts."""
    tables = []
    for cycle in CYCLES:
        races, stored = inputs[str(cycle)], votes_artifact(cycle).load()
        states = _state_turnout(cycle, races)
        undrawn = stored | {"districts": stored["districts"] * np.nan}
        for equal, places in ((False, stored), (True, undrawn)):
            judged = _judge(races, race_totals(races, places, states))
            tables.append(judged.assign(cycle=cycle, equal=equal))
    return {"scores": pd.concat(tables).groupby(["cycle", "kind", "equal"]).sum().reset_index()}


def _state_turnout(cycle: int, races: pd.DataFrame) -> pd.DataFrame:
    """The turnout model's forecast, with each race's closeness guessed from its state's lean."""
    prior = turnout_prior(cycle)
    lean = logit(prior.counties.groupby("state").apply(_presidential_share))
    statewide = races.query("office != 'house' and district == 0 and contested and year == @cycle")
    first_pass = statewide[["state", "office"]].assign(
        mean=statewide["state"].map(lean), sd=ROUGH_DOUBT
    )
    return simulate_turnout(prior, first_pass, MOST_DRAWS, np.random.default_rng(SEED)).states


def _presidential_share(counties: pd.DataFrame) -> float:
    return np.average(counties["dem_share"], weights=counties["presidential_ballots"])


def _judge(races: pd.DataFrame, forecast: pd.DataFrame) -> pd.DataFrame:
    """`misplaced` votes are a district's miss once its state's contested districts are scaled to
    their true total. `divided_votes` are those of such districts, where a state has several."""
    races = races.dropna(subset="votes")
    forecast, actual = forecast.loc[races.index], races["votes"]
    kinds = {"one party": ~races["contested"], "odd year": races["year"] % 2 == 1}
    kind = races["office"].case_when([(is_kind, name) for name, is_kind in kinds.items()])
    by_state = pd.DataFrame({"ours": forecast["votes"], "actual": actual}).groupby(
        [kind, races["state"]]
    )
    totals = by_state.transform("sum")
    divided = (kind == "house") & (by_state["actual"].transform("size") > 1)
    rescaled = forecast["votes"] * totals["actual"] / totals["ours"]
    columns = {
        "kind": kind,
        "races": 1,
        "error": (forecast["votes"] / actual - 1).abs(),
        "inside": actual.between(forecast["votes_lo80"], forecast["votes_hi80"]),
        "enough": forecast["win_number"] > races["to_beat"],
        "excess": forecast["win_number"] / races["to_beat"] - 1,
        "divided_votes": actual * divided,
        "misplaced": (rescaled - actual).abs() * divided,
    }
    return pd.DataFrame(columns)


COUNTIES = Artifact("votes/county-backtest", _past_counties, _counties)
LEDGER = Artifact("votes/ledger", _past_counties, _ledger)
_NEEDS = tuple(make(cycle) for cycle in CYCLES for make in (votes_artifact, prior_artifact))
RACES = Artifact("votes/race-backtest", _past_races, _races, _NEEDS)
ARTIFACTS = (*FITS, COUNTIES, RACES)
STUDIES = (LEDGER,)
