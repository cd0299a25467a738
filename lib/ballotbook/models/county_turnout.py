"""How a county's turnout changes from one midterm to the next, compared with its state's."""

import numpy as np
import pandas as pd
import pymc as pm

from ballotbook.models.sampling import Sampling
from ballotbook.models.turnout_design import TurnoutDesign
from ballotbook.models.turnout_terms import HISTORY, TRAITS, county_spread, thinning, trait_signs

KEEP = ("slope", "usual", "wobble", "by_cycle", "noise", "small_county_noise", "tails")
SAMPLING = Sampling(draws=500, tune=200, target_accept=0.85)


def within_states(counties: pd.DataFrame) -> pd.DataFrame:
    """The rows that may train the model, each measured from its state's mean in its cycle."""
    columns = ["change", *HISTORY, *TRAITS]
    rows = counties[~counties["estimated"]].dropna(subset=columns)
    rows = rows[rows.duplicated(["cycle", "state"], keep=False)]
    apart = rows[columns] - rows.groupby(["cycle", "state"])[columns].transform("mean")
    return apart.join(rows[["cycle", "party_change", "people"]])


def county_turnout_model(rows: pd.DataFrame, design: TurnoutDesign) -> pm.Model:
    """A county's own history has lasting slopes. Its traits have new slopes every cycle."""
    party_change = rows.groupby("cycle")["party_change"].first()
    coords = {"term": list(HISTORY), "trait": list(TRAITS), "cycle": party_change.index}
    with pm.Model(coords=coords) as model:
        used = pm.Data("terms_used", np.array(design.switches(*HISTORY.values())))
        slope = pm.Normal("raw_slope", 0, 0.5, dims="term")
        slope = pm.Deterministic("slope", used * slope, dims="term")

        used = pm.Data("traits_used", np.array(design.switches(*TRAITS.values())))
        usual = pm.Normal("raw_usual", 0, 0.03, dims="trait")
        usual = pm.Deterministic("usual", used * usual, dims="trait")
        wobble = pm.LogNormal("wobble", np.log(0.02), 0.5, dims="trait")
        signs = pm.Data("signs", trait_signs(party_change))
        by_cycle = pm.Normal("by_cycle", usual * signs, wobble, dims=("cycle", "trait"))

        noise = pm.LogNormal("noise", np.log(0.08), 0.5)  # about 2 points
        small = pm.LogNormal("raw_small", np.log(0.1), 0.7)
        small *= pm.Data("small_used", float(design.uses("small_counties")))
        small = pm.Deterministic("small_county_noise", small)
        tails = 2 + pm.Gamma("extra_degrees", 2, 0.2) + pm.Data("thinning", thinning(design))
        tails = pm.Deterministic("tails", tails)

        when = pm.Data("when", np.searchsorted(party_change.index, rows["cycle"]))
        expected = pm.Data("history", rows[list(HISTORY)].to_numpy()) @ slope
        expected += (pm.Data("traits", rows[list(TRAITS)].to_numpy()) * by_cycle[when]).sum(axis=1)
        spread = county_spread(noise, small, pm.Data("people", rows["people"].to_numpy()))
        change = pm.Data("actual", rows["change"].to_numpy())
        pm.StudentT("change", nu=tails, mu=expected, sigma=spread, observed=change)
    return model
