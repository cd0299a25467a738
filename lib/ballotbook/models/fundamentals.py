"""The vote in a race, given its place, its candidates and the national vote. One fit an office."""

import numpy as np
import pandas as pd
import pymc as pm
import pytensor.tensor as pt
from pytensor.tensor import TensorVariable

from ballotbook.models.design import Design
from ballotbook.models.race_terms import DRIFTING, STEADY, WIDENING, mean_terms, widening_terms

SERIES = (*DRIFTING, "log_spread")
KEEP = ("current", "next_sd", "steady", "widening", "tails", "step", "wobble", "by_cycle")
RACES_TO_PIN_A_CYCLE = 150


def fundamentals_model(races: pd.DataFrame, design: Design, cycle: int) -> pm.Model:
    """A regression on one office's finished races, whose main effects drift between cycles."""
    cycles = np.unique(races["cycle"])
    terms = mean_terms(races, design)
    coords = {
        "cycle": cycles, "series": SERIES, "steady_term": list(STEADY), "widened_by": WIDENING,
    }  # fmt: skip
    with pm.Model(coords=coords) as model:
        when = pm.Data("when", np.searchsorted(cycles, races["cycle"]))
        # A race's own error starts from about 5 points, within a factor of two.
        current = pm.Normal(
            "current", *np.transpose([*DRIFTING.values(), (-1.6, 0.7)]), dims="series"
        )
        by_cycle = drifting(current, cycles, design, len(races) / len(cycles))
        steady = pm.Normal("steady", *np.transpose(list(STEADY.values())), dims="steady_term")
        widening = pm.Normal("widening", [0, 0.3, 0], 0.3, dims="widened_by")
        tails = pm.Deterministic("tails", 3 + pm.Gamma("extra_degrees", 2, 0.2))

        drifting_terms = pm.Data("drifting_terms", terms[list(DRIFTING)].to_numpy())
        expected = (drifting_terms * by_cycle[:-1].T[when]).sum(axis=1)
        expected += pm.Data("steady_terms", terms[list(STEADY)].to_numpy()) @ steady
        widened = pm.Data("widened", widening_terms(races, design, cycle).to_numpy()) @ widening
        spread = pt.exp(by_cycle[-1][when] + widened)
        actual = pm.Data("actual", races["actual"].to_numpy())
        pm.StudentT("share", nu=tails, mu=expected, sigma=spread, observed=actual)
    return model


def drifting(
    current: TensorVariable, cycles: np.ndarray, design: Design, races_a_cycle: float
) -> TensorVariable:
    """Each series takes a lasting step every cycle, and a wobble that is gone by the next.

    The walk runs back from its `current` level, so the next cycle is `current` give or take
    `next_sd`.
    """
    # A series that may not move keeps a trace of movement, which the algebra needs.
    drifts, changes = (max(design.uses(name), 0.02) for name in ("drift", "changing_errors"))
    may_step = pm.Data("may_step", np.array([drifts] * len(DRIFTING) + [changes], dtype=float))
    may_wobble = pm.Data("may_wobble", np.array([1] * len(DRIFTING) + [changes], dtype=float))
    step = pm.LogNormal("step", np.log([0.015, 0.04, 0.02, 0.04, 0.07]), 0.5, dims="series")
    wobble = pm.LogNormal("wobble", np.log([0.04, 0.04, 0.02, 0.04, 0.07]), 0.5, dims="series")
    step, wobble = step * may_step, wobble * may_wobble
    pm.Deterministic("next_sd", pt.sqrt(step**2 + wobble**2), dims="series")

    ages = (cycles.max() - cycles) / 2
    steps_shared = pm.Data("steps_shared", np.minimum.outer(ages, ages))
    same_cycle = pm.Data("same_cycle", np.eye(len(cycles)))
    root = pt.linalg.cholesky(
        step[:, None, None] ** 2 * steps_shared + wobble[:, None, None] ** 2 * same_cycle
    )
    dims = ("series", "cycle")
    if races_a_cycle > RACES_TO_PIN_A_CYCLE:  # the same model, in the form that samples faster
        return pm.MvNormal("by_cycle", current[:, None], chol=root, dims=dims)
    moves = (root * pm.Normal("moves", dims=dims)[:, None, :]).sum(axis=-1)
    return pm.Deterministic("by_cycle", current[:, None] + moves, dims=dims)
