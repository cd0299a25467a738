"""National turnout at a midterm."""

import numpy as np
import pandas as pd
import pymc as pm

from ballotbook.models.turnout_design import TurnoutDesign
from ballotbook.models.turnout_terms import NATIONAL, NATIONAL_TAILS, ROUND_DROP, national_terms

KEEP = ("drop", "slope", "spread")


def national_turnout_model(midterms: pd.DataFrame, design: TurnoutDesign) -> pm.Model:
    """Logit turnout falls from the last presidential election by a drop that varies."""
    with pm.Model(coords={"term": NATIONAL}) as model:
        drop = pm.Normal("drop", ROUND_DROP, 0.3)
        used = pm.Data("used", np.array(design.switches(*NATIONAL)))
        slope = pm.Deterministic("slope", used * pm.Normal("raw", 0, 0.4, dims="term"), dims="term")
        spread = pm.LogNormal("spread", np.log(0.12), 0.5)  # about 3 points
        expected = drop + pm.Data("terms", national_terms(midterms)) @ slope
        change = pm.Data("actual", midterms["change"].to_numpy())
        pm.StudentT("change", nu=NATIONAL_TAILS, mu=expected, sigma=spread, observed=change)
    return model
