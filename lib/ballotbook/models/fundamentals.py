"""The vote in a race, given its place, its candidates and the national vote. One fit an office."""

import numpy as np
import pandas as pd
import pymc as pm
import pytensor.tensor as pt
from pytensor.tensor import TensorVariable

from ballotbook.models.design import Design
from ballotbook.models.race_terms import DRIFTING, STEADY, WIDENING, mean_terms, widening_terms

# A race's own error starts from about 5 points, within a factor of two.
SERIES = DRIFTING | {"log_spread": (-1.6, 0.7)}
KEEP = ("current", "next_sd", "steady", "widening", "tails", "step", "wobble", "by_cycle")
RACES_TO_PIN_A_CYCLE = 150


def fundamentals_model(races: pd.DataFrame, design: Design, cycle: int) -> pm.Model:
    """A regression on one office's finished races, whose main effects drift between cycles."""
    cycles = np.unique(races["cycle"])
    terms, widened_by = mean_terms(races, design), widening_terms(races, design, cycle)
    coords = {"cycle": cycles, "series": list(SERIES), "term": list(STEADY), "cause": WIDENING}
    with pm.Model(coords=coords) as model:
        steady = pm.Normal("steady", *np.transpose(list(STEADY.values())), dims="term")
        widening = pm.Normal("widening", [0, 0.3, 0], 0.3, dims="cause")
        tails = pm.Deterministic("tails", 3 + pm.Gamma("extra_degrees", 2, 0.2))
        steady_part = pm.Data("steady_terms", terms[list(STEADY)].to_numpy()) @ steady
        widened = pm.Data("widened_by", widened_by.to_numpy()) @ widening

        # What the steady terms give a whole cycle, for the sampler's sake; see `drifting`.
        means = pd.concat([terms[list(STEADY)], widened_by], axis=1).groupby(races["cycle"]).mean()
        means = pm.Data("cycle_means", means.to_numpy())
        given = pt.zeros((len(SERIES), means.shape[0]))
        given = given[0].set(means[:, : len(STEADY)] @ steady)
        given = given[-1].set(means[:, len(STEADY) :] @ widening)
        by_cycle = drifting(cycles, design, given, len(races) / len(cycles))

        when = pm.Data("when", np.searchsorted(cycles, races["cycle"]))
        expected = steady_part
        for row, term in enumerate(DRIFTING):
            expected += by_cycle[row][when] * pm.Data(f"{term}_term", terms[term].to_numpy())
        spread = pt.exp(by_cycle[-1][when] + widened)
        actual = pm.Data("actual", races["actual"].to_numpy())
        pm.StudentT("share", nu=tails, mu=expected, sigma=spread, observed=actual)
    return model


def drifting(
    cycles: np.ndarray, design: Design, given: TensorVariable, races_a_cycle: float
) -> TensorVariable:
    """Each series takes a lasting step every cycle, and a wobble that is gone by the next.

    The walk runs back from its `current` level, so the next cycle is `current` give or take
    `next_sd`. It is sampled as independent waves, the eigenvectors of the walk's covariance.
    Where many races pin each cycle down, the waves include what is `given` by other terms: the
    model is the same, but the sampler no longer has to trade one against the other.
    """
    current = pm.Normal("current", *np.transpose(list(SERIES.values())), dims="series")
    may_step = [design.uses("drift")] * len(DRIFTING) + [design.uses("changing_errors")]
    step = pm.LogNormal("step", np.log([0.015, 0.04, 0.02, 0.04, 0.07]), 0.5, dims="series")
    step *= pm.Data("may_step", np.array(may_step, dtype=float))
    wobble = pm.LogNormal("wobble", np.log([0.04, 0.04, 0.02, 0.04, 0.07]), 0.5, dims="series")
    pm.Deterministic("next_sd", pt.sqrt(step**2 + wobble**2), dims="series")

    ages = (cycles.max() - cycles) / 2
    strengths, waves = np.linalg.eigh(np.minimum.outer(ages, ages))
    waves = pm.Data("waves", waves)
    sizes = pt.sqrt(step[:, None] ** 2 * pm.Data("strengths", strengths) + wobble[:, None] ** 2)
    dims = ("series", "cycle")
    if races_a_cycle > RACES_TO_PIN_A_CYCLE:
        heights = pm.Normal("heights", (current[:, None] + given) @ waves, sizes, dims=dims)
        return pm.Deterministic("by_cycle", heights @ waves.T - given, dims=dims)
    heights = sizes * pm.Normal("heights", dims=dims)
    return pm.Deterministic("by_cycle", current[:, None] + heights @ waves.T, dims=dims)
