"""How two polls of one race differ."""

import pandas as pd
import pymc as pm
import pytensor.tensor as pt

from ballotbook.polls.design import NOISE, SHIFTS
from ballotbook.stats.design import Design
from ballotbook.stats.regression import TAILS
from ballotbook.stats.sampling import variable


def noise_model(pairs: pd.DataFrame, design: Design) -> pm.Model:
    """The gap in a pair is its shifts, give or take both polls' noise, their firms and drift."""
    shifts, sizes = design.priors(SHIFTS), design.priors(NOISE)
    with pm.Model() as model:
        expected = pm.Data("shifted", pairs[list(shifts)].to_numpy()) @ variable("shift", shifts)
        variance = pm.Data("parts", pairs[list(sizes)].to_numpy()) @ variable("size", sizes) ** 2
        gap = pm.Data("actual", pairs["gap"].to_numpy())
        scale = pt.sqrt(variance * (TAILS - 2) / TAILS)  # so that each size is an SD
        pm.StudentT("gap", nu=TAILS, mu=expected, sigma=scale, observed=gap)
    return model
