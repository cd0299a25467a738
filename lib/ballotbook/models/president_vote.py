"""The national vote for president, before any poll is read."""

import pandas as pd
import pymc as pm

from ballotbook.models.president_terms import (
    NATIONAL_TAILS,
    VOTE_TERMS,
    PresidentDesign,
    vote_terms,
)

KEEP = ("effect", "spread")


def president_vote_model(history: pd.DataFrame, design: PresidentDesign) -> pm.Model:
    """Voters judge the party in the White House on the economy and on its president."""
    with pm.Model(coords={"term": list(VOTE_TERMS)}) as model:
        terms = pm.Data("terms", vote_terms(history, design).to_numpy())
        effect = pm.Normal("effect", 0, list(VOTE_TERMS.values()), dims="term")
        spread = pm.HalfNormal("spread", 0.15)  # up to about 4 points
        vote = pm.Data("actual", history["actual"].to_numpy())
        pm.StudentT("vote", nu=NATIONAL_TAILS, mu=terms @ effect, sigma=spread, observed=vote)
    return model
