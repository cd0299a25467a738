"""The simulation of Kayla Manning's binomial model, in which states err independently."""

import numpy as np
import pandas as pd

from ballotbook.forecast.president import electors_won

DC_ELECTORS = 3


def simulate_binomial(
    states: pd.DataFrame, chances: pd.DataFrame, sims: int, rng: np.random.Generator
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each state's two-party share in each simulation, and the nation's electors and vote."""
    size = (sims, len(states))
    eligible = rng.normal(states["last_eligible"], states["eligible_sd"], size).clip(min=1)
    dem, rep = (
        rng.binomial(
            eligible.astype(int), rng.normal(chances[side], states[f"{side}_sd"], size).clip(0, 1)
        )
        for side in ("dem", "rep")
    )
    # Her normals can fall below zero, which leaves a rare simulated state with no votes at all.
    shares = pd.DataFrame((dem + 0.5) / (dem + rep + 1), columns=states.index)
    national = pd.DataFrame(
        {
            "dem_electors": electors_won(shares, states["electors"]) + DC_ELECTORS,
            "popular_vote": dem.sum(axis=1) / (dem + rep).sum(axis=1),
        }
    )
    return shares, national
