"""How a state's turnout changes from one midterm to the next, compared with the other states'."""

import numpy as np
import pandas as pd
import pymc as pm

from ballotbook.models import turnout_terms as terms
from ballotbook.models.posterior import Posterior
from ballotbook.models.turnout_design import TurnoutDesign
from ballotbook.models.turnout_terms import BALLOT, HISTORY, STATE_TAILS, TRAITS

KEEP = ("slope", "trait_departure", "ballot", "spread")


def state_turnout_model(
    states: pd.DataFrame, races: pd.DataFrame, county_fit: Posterior, design: TurnoutDesign
) -> pm.Model:
    """A state starts from the counties' slopes, may depart from them, and has its own ballot."""

    def centred(name: str, values: np.ndarray) -> pm.Data:
        """The nation has its own model, so each cycle's mean is taken out."""
        table = pd.DataFrame(values)
        apart = table - table.groupby(states["cycle"].to_numpy()).transform("mean")
        return pm.Data(name, apart.to_numpy().reshape(np.shape(values)))

    traits = states[list(TRAITS)].to_numpy()
    by_cycle = np.array([county_fit.vector("by_cycle", str(c)).mean() for c in states["cycle"]])
    may_depart = design.uses("state_slopes")
    with pm.Model(coords={"term": list(HISTORY), "trait": list(TRAITS), "race": list(BALLOT)}) as m:
        used = pm.Data("terms_used", may_depart * np.array(design.switches(*HISTORY.values())))
        slope = pm.Data("county_slope", county_fit.vector("slope").mean().to_numpy())
        slope += used * pm.Normal("raw_slope", 0, 0.15, dims="term")
        slope = pm.Deterministic("slope", slope, dims="term")

        used = pm.Data("traits_used", may_depart * np.array(design.switches(*TRAITS.values())))
        departure = used * pm.Normal("raw_departure", 0, 0.02, dims="trait")
        departure = pm.Deterministic("trait_departure", departure, dims="trait")

        used = pm.Data("ballot_used", np.array(design.switches(*BALLOT.values())))
        ballot = used * pm.Normal("raw_ballot", 0, 0.15, dims="race")
        ballot = pm.Deterministic("ballot", ballot, dims="race")
        now, last, older = (
            centred(f"ballot_{back}", terms.past_ballots(races, states, back)) @ ballot
            for back in (0, 4, 8)
        )

        expected = (
            centred("history", states[list(HISTORY)].to_numpy()) @ slope
            + centred("as_counties", (traits * by_cycle).sum(axis=1))
            + centred("traits", traits * terms.trait_signs(states["party_change"])) @ departure
            + terms.net_ballot_effect(now, last, older, slope)
        )
        spread = pm.LogNormal("spread", np.log(0.1), 0.5)  # about 2.5 points
        tails = pm.Data("tails", float(STATE_TAILS + terms.thinning(design)))
        change = centred("actual", states["change"].to_numpy())
        pm.StudentT("change", nu=tails, mu=expected, sigma=spread, observed=change)
    return m
