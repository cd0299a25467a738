"""How much of what the fundamentals miss is shared between races."""

import numpy as np
import pandas as pd
import pymc as pm

from ballotbook.models.evidence import Evidence
from ballotbook.models.race_terms import LIKENESS

KEEP = ("region_size", "state_size", "likeness_size", "own_part")


def shared_errors_model(misses: pd.DataFrame) -> pm.Model:
    """A race's miss is its region's, its state's, that of places like it, and its own.

    `miss` and `variance` are in units of a typical House race's error in that cycle, so the
    shared errors shrink as voting grows more predictable.
    """
    cycle, cycles = pd.factorize(misses["cycle"], sort=True)
    region, regions = pd.factorize(misses["region"] + misses["cycle"].astype(str), sort=True)
    office, offices = pd.factorize(misses["office"], sort=True)
    state, states = pd.factorize(misses["state"] + misses["cycle"].astype(str))
    coords = {"cycle": cycles, "region": regions, "trait": LIKENESS, "office": offices}
    with pm.Model(coords=coords) as model:
        # Each is about a quarter of a typical error, within a factor of two or three.
        region_size = pm.LogNormal("region_size", np.log(0.25), 0.7)
        state_size = pm.LogNormal("state_size", np.log(0.25), 0.7)
        likeness_size = pm.LogNormal("likeness_size", np.log(0.15), 0.7, dims="trait")
        own_part = pm.LogNormal("own_part", np.log(0.8), 0.3, dims="office")

        by_region = region_size * pm.Normal("by_region", dims="region")
        slope = likeness_size * pm.Normal("slope", dims=("cycle", "trait"))
        traits = pm.Data("traits", misses[list(LIKENESS)].to_numpy())
        expected = by_region[pm.Data("race_region", region)]
        expected += (traits * slope[pm.Data("race_cycle", cycle)]).sum(axis=1)
        own = own_part[pm.Data("race_office", office)] * pm.Data("variance", misses["variance"])
        evidence = (
            Evidence.of(pm.Data("miss", misses["miss"]) - expected, own)
            .pooled(pm.Data("race_state", state), pm.Data("states", np.array(len(states))))
            .blurred(state_size**2)
        )
        pm.Potential("misses", evidence.log_density)
    return model
