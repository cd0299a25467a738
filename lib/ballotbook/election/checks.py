"""Posterior predictive checks of the published race fits, stored since they need the sources."""

from functools import partial

import numpy as np
import pandas as pd

from ballotbook import SEED
from ballotbook.calendar import live_cycle
from ballotbook.polls.design import NOISE, POLL_DRIFT, POLL_ERRORS, SHIFTS
from ballotbook.races.design import PUBLISHED, RACE_ERRORS
from ballotbook.races.fits import known, learned, sampled_fits
from ballotbook.races.training import Training
from ballotbook.stats.errors import ErrorPriors, errors_of, in_use
from ballotbook.stats.posterior import Posterior
from ballotbook.stats.regression import TAILS
from ballotbook.store import Artifact, Tables

EVERY = 4  # of the stored draws
BINS = 19


def made_up_misses(
    races: pd.DataFrame, priors: ErrorPriors, values: pd.Series, rng: np.random.Generator
) -> np.ndarray:
    """One draw from `races.model.errors_model`, with fresh factors for each cycle."""
    errors, (cycle, cycles) = errors_of(races, priors, values), pd.factorize(races["case"])
    factors = rng.standard_normal((len(cycles), errors.shared.shape[1]))[cycle]
    shared = (errors.shared.to_numpy() * factors).sum(axis=1)
    return rng.normal(errors.bias + shared, np.sqrt(errors.own_variance + races["known"]))


def made_up_gaps(pairs: pd.DataFrame, values: pd.Series, rng: np.random.Generator) -> np.ndarray:
    """One draw from `polls.model.noise_model`."""
    shifts, sizes = list(SHIFTS), list(NOISE)
    scale = np.sqrt(pairs[sizes] @ values[sizes] ** 2 * (TAILS - 2) / TAILS)
    return (pairs[shifts] @ values[shifts] + scale * rng.standard_t(TAILS, len(pairs))).to_numpy()


def histograms(real: pd.Series, made_up: np.ndarray, weight: pd.Series) -> pd.DataFrame:
    """The `real` part in each bin, and the 80% interval of `made_up`, which has a row for each
    draw. The end bins take in all that lies beyond them."""
    edges = np.linspace(-3.5, 3.5, BINS + 1) * np.sqrt(np.average(real**2, weights=weight))

    def parts(values: np.ndarray) -> np.ndarray:
        return np.bincount(np.digitize(values, edges[1:-1]), weight, BINS) / weight.sum()

    low, high = np.quantile([parts(values) for values in made_up], [0.1, 0.9], axis=0)
    middles = (edges[1:] + edges[:-1]) / 2
    return pd.DataFrame({"miss": middles, "real": parts(real), "lo80": low, "hi80": high})


def _check(cycle: int, tables: Tables) -> Tables:
    past, rng = Training(cycle, PUBLISHED, **tables), np.random.default_rng(SEED)
    races, pairs = past.race_misses(), past.poll_pairs()
    values = learned(cycle).load()["values"]["mean"]
    polls, drifts = past.poll_misses(values), past.poll_drifts(values)
    models = {
        "race-errors": (races, partial(made_up_misses, races, in_use(RACE_ERRORS, PUBLISHED))),
        "poll-errors": (
            polls.assign(office="averages"),
            partial(made_up_misses, polls, in_use(POLL_ERRORS, PUBLISHED)),
        ),
        "poll-drift": (
            drifts.assign(office="drifts"),
            partial(made_up_misses, drifts, in_use(POLL_DRIFT, PUBLISHED)),
        ),
        "poll-noise": (
            pairs.assign(office="pairs", miss=pairs["gap"], weight=1.0),
            partial(made_up_gaps, pairs),
        ),
    }
    checks = []
    for name, (rows, make_up) in models.items():
        draws = sampled_fits(cycle)[name].load()["draws"][::EVERY]
        draws = draws.astype(float).set_axis(Posterior(draws).means().index, axis="columns")
        made_up = np.array([make_up(draw, rng) for _, draw in draws.iterrows()])
        for of, its in rows.groupby("office").indices.items():
            table = histograms(rows["miss"].iloc[its], made_up[:, its], rows["weight"].iloc[its])
            checks.append(table.assign(of=of, cases=len(its)))
    nation = past.nation.dropna(subset="actual").reset_index()
    fitted = pd.concat([past.races[~past.races["odd_year"]], nation.assign(office="generic")])
    return {
        "histograms": pd.concat(checks, ignore_index=True),
        "fitted_on": fitted.groupby("office")["cycle"].agg(first="min", races="size"),
    }


CHECKS = Artifact(
    "checks",
    partial(known, live_cycle()),
    partial(_check, live_cycle()),
    (learned(live_cycle()),),
)
ARTIFACTS = (CHECKS,)
