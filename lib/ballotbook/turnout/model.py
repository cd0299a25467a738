"""Two models: the nation's turnout, and how states and counties differ from it."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import pymc as pm

from ballotbook.stats.design import Prior
from ballotbook.stats.sampling import variable
from ballotbook.turnout.design import (
    BALLOT,
    DRIFTS,
    NATIONAL_PRIORS,
    PLACE_PRIORS,
    SLOPES,
    TAILS,
    UNIT_SCALE,
)
from ballotbook.turnout.evidence import summarise
from ballotbook.turnout.terms import county_variance, national_mean, slope_means

KEEP = ("effect", "size")


def national_model(past: Mapping[str, pd.DataFrame]) -> pm.Model:
    """One level drifts under both kinds of election, and a midterm lies a fixed drop below it."""
    nation = past["nation"]
    with pm.Model() as model:
        effect, size = _unknowns(NATIONAL_PRIORS)
        recent, drops = _data("recent", nation["recent"]), _data("drops", nation["drops"])
        expected = national_mean(recent, drops, effect("midterm_drop"))
        scale = size("national_error") * UNIT_SCALE
        turnout = _data("logits", nation["logit"])
        pm.StudentT("nation", TAILS, mu=expected, sigma=scale, observed=turnout)
    return model


def places_model(past: Mapping[str, pd.DataFrame]) -> pm.Model:
    """Every cycle has its own slopes, which drift about lasting ones. States add their races."""
    seen = summarise(past["counties"], past["states"])
    cycles = past["nation"].set_index("cycle").loc[seen["slopes"].index]
    states, counties = seen["states"], seen["counties"]
    with pm.Model() as model:
        effect, size = _unknowns(PLACE_PRIORS)

        closed = _data("closed", cycles["surprise"] / cycles["gap"])
        party_change = _data("party_change", cycles["party_change"])
        expected = slope_means(effect(SLOPES), effect("mobilisation"), closed, party_change)
        drifts = size([DRIFTS[slope] for slope in SLOPES])
        spread = (drifts**2 + _data("standard_errors", seen["errors"]) ** 2) ** 0.5
        pm.Normal("slopes", expected, spread, observed=_data("cycle_slopes", seen["slopes"]))

        expected = _data("ballot", states[BALLOT]) @ effect(BALLOT)
        residuals = _data("residuals", states["residual"])
        scale = size("state_error") * UNIT_SCALE
        pm.StudentT("states", TAILS, mu=expected, sigma=scale, observed=residuals)

        citizens = _data("citizens", 1 / counties["inverse_size"])
        variance = county_variance(size("county_error"), size("small_county_error"), citizens)
        half = _data("half_count", counties["count"] / 2)
        squares = _data("mean_squares", counties["mean_square"])
        pm.Gamma("counties", half, half / variance, observed=squares)
    return model


def _unknowns(priors: Mapping[str, Prior]) -> tuple[Callable, Callable]:
    """Two vectors, `effect` and `size`, and for each a way to pick from it by name."""

    def vector(name: str, its_priors: Mapping[str, Prior]) -> Callable:
        values, names = variable(name, its_priors), pd.Index(list(its_priors))
        return lambda of: values[
            names.get_loc(of) if isinstance(of, str) else names.get_indexer(of)
        ]

    effects = {name: prior for name, prior in priors.items() if not prior.size}
    sizes = {name: prior for name, prior in priors.items() if prior.size}
    return vector("effect", effects), vector("size", sizes)


def _data(name: str, values: Any) -> Any:
    """As data, and not as a constant, so that one compiled model serves every cycle."""
    return pm.Data(name, np.ascontiguousarray(values, dtype=float))


MODELS = {"national": national_model, "places": places_model}
