"""Draw turnout from the top down: the nation, then its states, then their counties."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import expit, logit, stdtrit

from ballotbook.calendar import is_midterm
from ballotbook.turnout.design import BALLOT, DRIFTS, SLOPES, TAILS, UNIT_SCALE
from ballotbook.turnout.terms import (
    carried_ballot,
    closeness,
    county_variance,
    national_mean,
    slope_means,
)

# The most draws of turnout that are made. More simulations than this use each in turn again.
MOST_DRAWS = 4000
# Each county reads its noise from a random place in one long run, which saves drawing millions.
NOISE_RUN = 2**19
QUANTILES = (0.1, 0.9, 0.95)
NEWTON_STEPS = 3
PAST = ["last_midterm_turnout", "last_turnout"]


@dataclass(frozen=True)
class TurnoutPrior:
    """One election's places, and posterior `draws` with a column named for each prior."""

    counties: pd.DataFrame
    states: pd.DataFrame  # in order of state
    nation: pd.DataFrame  # one row
    draws: pd.DataFrame


@dataclass(frozen=True)
class Turnout:
    national: np.ndarray
    # A row for each simulation, and a column for each state.
    state_ballots: pd.DataFrame
    lean_shift: pd.DataFrame  # logit change in the last presidential share, from reweighting
    county_draws: pd.DataFrame  # turnout by FIPS code, in the first MOST_DRAWS simulations
    # The output tables. Their central figures are means, so they add up.
    counties: pd.DataFrame
    states: pd.DataFrame


def simulate_turnout(
    prior: TurnoutPrior,
    first_pass: pd.DataFrame,
    sims: int,
    rng: np.random.Generator,
    national_ballots: float | None = None,
) -> Turnout:
    """`first_pass` has the `state`, `office`, logit `mean` and `sd` of each statewide race.

    A backtest gives `national_ballots` to judge the states and counties on their own.
    """
    national_rng, slope_rng, state_rng, county_rng = rng.spawn(4)
    nation, citizens = prior.nation.iloc[0], prior.states["cvap"].to_numpy()
    draws = prior.draws.iloc[np.arange(min(sims, MOST_DRAWS)) % len(prior.draws)]

    usual = nation["usual"] + nation["offset"]
    if national_ballots is None:
        surprise = national_logits(nation, draws, national_rng) - nation["usual"]
    else:
        surprise = np.full(len(draws), logit(national_ballots / citizens.sum()) - usual)

    effects, mobilisation = draws[SLOPES].to_numpy(), draws["mobilisation"].to_numpy()
    slopes = slope_means(effects, mobilisation, surprise / nation["gap"], nation["party_change"])
    drifts = draws[[DRIFTS[slope] for slope in SLOPES]].to_numpy()
    slopes += drifts * slope_rng.standard_normal(slopes.shape)

    logits = _state_logits(prior, first_pass, slopes, draws, state_rng)
    states = apportion(logits, citizens, citizens.sum() * expit(usual + surprise))
    counties = _county_turnout(prior, slopes, citizens[:, None] * states, county_rng)
    return _tabulate(prior, counties, sims)


def national_logits(nation: pd.Series, draws: pd.DataFrame, rng: np.random.Generator) -> np.ndarray:
    """The errors are evenly spaced quantiles, shuffled, which steadies every place's interval."""
    errors = rng.permutation(stdtrit(TAILS, (np.arange(len(draws)) + 0.5) / len(draws)))
    expected = national_mean(nation["recent"], nation["drops"], draws["midterm_drop"])
    return (expected + draws["national_error"] * UNIT_SCALE * errors).to_numpy(float)


def _state_logits(
    prior: TurnoutPrior,
    first_pass: pd.DataFrame,
    slopes: np.ndarray,
    draws: pd.DataFrame,
    rng: np.random.Generator,
) -> np.ndarray:
    """Closeness is drawn from the first pass, so that doubt about a race is doubt about turnout."""
    states = prior.states
    scale = draws["state_error"].to_numpy() * UNIT_SCALE
    errors = scale * rng.standard_t(TAILS, (len(states), len(draws)))
    contest, closest = ballot = np.zeros((len(BALLOT), *errors.shape))
    if is_midterm(prior.nation["cycle"].item()):
        rows = pd.Index(states["state"]).get_indexer(first_pass["state"])
        for row, mean, sd in zip(rows, first_pass["mean"], first_pass["sd"], strict=True):
            contest[row] = 1
            closest[row] = np.maximum(closest[row], closeness(rng.normal(mean, sd, len(draws))))
    races = np.einsum("bsd,db->sd", ballot - carried_ballot(states, slopes), draws[BALLOT])
    return states[["usual"]].to_numpy() + states[SLOPES].to_numpy() @ slopes.T + races + errors


def _county_turnout(
    prior: TurnoutPrior, slopes: np.ndarray, state_ballots: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    counties, citizens = prior.counties, prior.counties["cvap"].to_numpy()
    # Thousands of counties leave next to no doubt about the size of the noise.
    error, small = prior.draws[["county_error", "small_county_error"]].mean()
    spread = np.sqrt(county_variance(error, small, citizens)).astype("f4")[:, None]
    noise = rng.standard_t(TAILS, NOISE_RUN)
    runs = sliding_window_view((noise / noise.std()).astype("f4"), len(slopes))
    usual, terms = counties[["usual"]].to_numpy("f4"), counties[SLOPES].to_numpy("f4")
    by_term = slopes.T.astype("f4")
    turnout = np.empty((len(counties), len(slopes)), "f4")
    for ballots, rows in zip(
        state_ballots, counties.groupby("state").indices.values(), strict=True
    ):
        errors = spread[rows] * runs[rng.integers(len(runs), size=len(rows))]
        logits = usual[rows] + terms[rows] @ by_term + errors
        turnout[rows] = apportion(logits, citizens[rows], ballots)
    return turnout


def apportion(logits: np.ndarray, people: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Turnout, by place and draw, once each draw's logits are shifted alike to meet its total."""
    people = people.astype(logits.dtype)
    everyone = people.sum()
    wanted = np.log(totals / (everyone - totals))
    odds = np.exp(logits)
    factor = np.exp(wanted - people @ logits / everyone)
    for step in range(NEWTON_STEPS + 1):
        turnout = odds * factor.astype(logits.dtype)
        turnout /= turnout + 1
        ballots = people @ turnout
        if step < NEWTON_STEPS:
            spare = everyone - ballots
            slope = (ballots - people @ np.square(turnout)) * everyone / (ballots * spare)
            factor *= np.exp((wanted - np.log(ballots / spare)) / slope)
    # What Newton's method leaves is a few ballots in a million.
    turnout *= (totals / ballots).astype(logits.dtype)
    return turnout


def _tabulate(prior: TurnoutPrior, turnout: np.ndarray, sims: int) -> Turnout:
    """States and the nation are added up from their counties, so that all three agree."""
    counties, citizens = prior.counties, prior.states["cvap"].to_numpy()
    cvap, share, voted = counties[["cvap", "dem_share", "presidential_ballots"]].to_numpy().T
    rates, shifts = [], []
    for rows in counties.groupby("state").indices.values():
        weights, its = cvap[rows] / cvap[rows].sum(), turnout[rows].astype(float)
        rates.append(weights @ its)
        before = np.average(share[rows], weights=voted[rows])
        shifts.append(logit((weights * share[rows]) @ its / rates[-1]) - logit(before))
    national = citizens @ rates / citizens.sum()
    nation = prior.nation.assign(state="US", cvap=citizens.sum())
    states = pd.concat([prior.states, nation], ignore_index=True)
    again, names = np.arange(sims) % len(national), prior.states["state"].to_numpy()
    return Turnout(
        national=national[again],
        state_ballots=pd.DataFrame((np.transpose(rates) * citizens)[again], columns=names),
        lean_shift=pd.DataFrame(np.transpose(shifts).astype("f4")[again], columns=names),
        county_draws=pd.DataFrame(turnout.T, columns=counties["fips"], copy=False),
        counties=_summarise(counties, ["fips", "state", "name"], turnout),
        states=_summarise(states, ["state"], np.vstack([*rates, national])),
    )


def _summarise(places: pd.DataFrame, labels: list[str], turnout: np.ndarray) -> pd.DataFrame:
    cvap, mean = places["cvap"].to_numpy(), turnout.mean(axis=1, dtype=float)
    ranks = (np.array(QUANTILES) * turnout.shape[1]).astype(int)
    low, high, highest = np.sort(turnout, axis=1)[:, ranks].T.astype(float)
    table = places[labels].assign(
        cvap=cvap.round().astype(int),
        ballots=(mean * cvap).round().astype(int),
        turnout=mean,
        turnout_lo80=low,
        turnout_hi80=high,
        ballots_p95=np.ceil(highest * cvap).astype(int),
    )
    return table.join(places[PAST])
