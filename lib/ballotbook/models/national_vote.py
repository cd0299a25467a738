"""The national House vote, before any poll is read."""

import pandas as pd
import pymc as pm

from ballotbook.models.design import Design
from ballotbook.models.race_terms import NATIONAL_TAILS, NATIONAL_TERMS, national_terms

KEEP = ("effect", "spread")


def national_vote_model(history: pd.DataFrame, design: Design) -> pm.Model:
    """The vote swings to the party out of the White House, and partly stays where it was."""
    with pm.Model(coords={"term": list(NATIONAL_TERMS)}) as model:
        terms = pm.Data("terms", national_terms(history, design).to_numpy())
        effect = pm.Normal("effect", 0, list(NATIONAL_TERMS.values()), dims="term")
        spread = pm.HalfNormal("spread", 0.15)  # up to about 4 points
        vote = pm.Data("actual", history["actual"].to_numpy())
        pm.StudentT("vote", nu=NATIONAL_TAILS, mu=terms @ effect, sigma=spread, observed=vote)
    return model
