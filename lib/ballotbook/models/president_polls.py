"""The poll model of the other offices, given the polls of one office alone."""

import numpy as np
import pandas as pd
import pymc as pm

from ballotbook.models.polls import KEEP, poll_model


def president_poll_model(cells: pd.DataFrame) -> pm.Model:
    """With one office, an office's miss cannot be told from the cycle's, which takes it all.

    Averages name no firm, so a fit to averages alone has no firm's habit to learn.
    """
    model = poll_model(cells)
    absent = {"office_miss": 0.0, "office_error": np.zeros((cells["cycle"].nunique(), 1))}
    if not model.coords["pollster"]:
        absent |= {"house_effect": np.zeros(0), "this_season": np.zeros(0)}
    return pm.do(model, absent)


def kept(model: pm.Model) -> list[str]:
    return [variable.name for variable in model.free_RVs if variable.name in KEEP]
