"""How states move against the nation, and districts against their states."""

import numpy as np
import pandas as pd
import pymc as pm

from ballotbook.models.president_terms import LEAN_TERMS, LIKENESS, PresidentDesign, lean_terms

KEEP = ("effect", "region_size", "likeness_size", "own_size", "tails", "district_size")


def president_leans_model(places: pd.DataFrame, design: PresidentDesign) -> pm.Model:
    """A state keeps its last lean, but moves with its region and with states like it.

    Sizes are logits: 0.04 is a point of vote share.
    """
    states = places[places["district"] == 0]
    districts = places[places["district"] > 0].dropna(subset="last_lean")
    cycle, cycles = pd.factorize(states["cycle"], sort=True)
    region, regions = pd.factorize(states["region"], sort=True)
    coords = {
        "term": list(LEAN_TERMS), "trait": LIKENESS, "region": regions, "cycle": range(len(cycles))
    }  # fmt: skip
    with pm.Model(coords=coords) as model:
        terms = pm.Data("terms", lean_terms(states, design).to_numpy())
        traits = pm.Data("traits", states[list(LIKENESS)].to_numpy())  # in standard deviations
        cycle, region = pm.Data("state_cycle", cycle), pm.Data("state_region", region)
        change = pm.Data("change", (states["lean"] - states["last_lean"]).to_numpy())
        gaps = pm.Data("district_change", (districts["lean"] - districts["last_lean"]).to_numpy())

        effect = pm.Normal("effect", 0, list(LEAN_TERMS.values()), dims="term")
        region_size = pm.LogNormal("region_size", np.log(0.05), 0.6)
        likeness_size = pm.LogNormal("likeness_size", np.log(0.025), 0.6, dims="trait")
        own_size = pm.LogNormal("own_size", np.log(0.07), 0.6)
        district_size = pm.LogNormal("district_size", np.log(0.05), 0.6)
        tails = pm.Deterministic("tails", 3 + pm.Gamma("extra_tails", 2, 0.2))

        # Small states can all move one way, while a few large ones hold the nation still.
        level = pm.Normal("level", 0, 0.05, dims="cycle")
        by_region = region_size * pm.Normal("by_region", dims=("cycle", "region"))
        slope = likeness_size * pm.Normal("slope", dims=("cycle", "trait"))
        shared = level[cycle] + by_region[cycle, region] + (traits * slope[cycle]).sum(axis=1)
        pm.StudentT("state", nu=tails, mu=terms @ effect + shared, sigma=own_size, observed=change)
        pm.Normal("district", 0, district_size, observed=gaps)
    return model
