"""Prior and posterior predictive checks of a model with one observed variable."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pymc as pm
from pytensor.graph import graph_replace

from ballotbook.models.posterior import Posterior

REPLICATES = 200
RANKS = (0.02, 0.1, 0.25, 0.5, 0.75, 0.9, 0.98)


def predictive_checks(model: pm.Model, keep: Sequence[str], fit: Posterior) -> pd.DataFrame:
    """Quantiles of the data, beside the 80% range of the same quantiles in invented data."""
    (observed,) = model.observed_RVs
    options = {"mode": "FAST_COMPILE", "random_seed": 2026, "on_unused_input": "ignore"}
    from_prior = pm.compile([], observed, **options)
    blanks = {model[name]: model[name].type() for name in keep}
    given = graph_replace(observed, blanks, strict=False)
    from_fit = pm.compile(list(blanks.values()), given, **options)
    values = [fit.vector(n) if model[n].ndim else fit.scalar(n) for n in keep]
    shapes = [[len(model.coords[d]) for d in model.named_vars_to_dims.get(n, ())] for n in keep]
    replicates = {
        "prior": [from_prior() for _ in range(REPLICATES)],
        "posterior": [
            from_fit(
                *(np.reshape(v.to_numpy()[row], s) for v, s in zip(values, shapes, strict=True))
            )
            for row in range(REPLICATES)
        ],
    }
    actual = np.quantile(model["actual"].get_value(), RANKS)
    tables = []
    for check, invented in replicates.items():
        low, high = np.quantile(np.quantile(invented, RANKS, axis=1), [0.1, 0.9], axis=1)
        columns = {"check": check, "rank": RANKS, "actual": actual, "lo80": low, "hi80": high}
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)
