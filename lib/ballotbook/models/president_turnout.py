"""Turnout in presidential elections."""

import numpy as np
import pandas as pd
import pymc as pm

KEEP = ("swing_size", "state_size")


def president_turnout_model(history: pd.DataFrame) -> pm.Model:
    """A state votes at its last rate, moved by a swing that all states share and by its own."""
    change = history["actual"] - history["last"]
    swing = change.groupby(history["cycle"]).mean()
    apart = change - history["cycle"].map(swing)
    with pm.Model() as model:
        swing_size = pm.LogNormal("swing_size", np.log(0.15), 0.5)  # about 4 points
        state_size = pm.LogNormal("state_size", np.log(0.08), 0.5)  # about 2
        pm.Normal("swing", 0, swing_size, observed=pm.Data("swings", swing.to_numpy()))
        pm.Normal("state", 0, state_size, observed=pm.Data("apart", apart.to_numpy()))
    return model
