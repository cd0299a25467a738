"""Kayla Manning's presidential model of November 2020: six binomial regressions."""

import numpy as np
import pandas as pd
import statsmodels.api as sm

SIDES = ("dem", "rep")
SHARED_TERMS = ["growth", "last_margin", "black", "young", "old"]
DC_ELECTORS = 3


def vote_chances(history: pd.DataFrame, ahead: pd.DataFrame) -> pd.DataFrame:
    """The chance that an eligible person votes for each side, in each state of `ahead`.

    Each side has its own regression in blue, red and battleground states.
    """
    chances = pd.DataFrame(index=ahead.index, columns=SIDES, dtype=float)
    for group, states in ahead.groupby("group"):
        past = history[history["group"] == group]
        for side in SIDES:
            terms = _identified(_terms(past, side))
            votes = past[f"{side}_votes"]
            outcome = np.column_stack([votes, past["eligible"] - votes])
            fit = sm.GLM(outcome, terms, family=sm.families.Binomial()).fit()
            chances.loc[states.index, side] = fit.predict(_terms(states, side)[terms.columns])
    return chances


def leave_one_out(history: pd.DataFrame) -> pd.DataFrame:
    """Her validation: each state in each year, from a fit to all the others."""
    return pd.concat(
        vote_chances(history.drop(index=race), history.loc[[race]]) for race in history.index
    )


def _terms(states: pd.DataFrame, side: str) -> pd.DataFrame:
    terms = states[[f"{side}_pct", f"{side}_incumbent", *SHARED_TERMS]]
    return sm.add_constant(terms, has_constant="add")


def _identified(terms: pd.DataFrame) -> pd.DataFrame:
    """Drop a term that earlier ones determine, as R does: two years cannot show three effects."""
    kept: list[str] = []
    for term in terms:
        if np.linalg.matrix_rank(terms[[*kept, term]].to_numpy()) > len(kept):
            kept.append(str(term))
    return terms[kept]


def simulate_binomial(
    states: pd.DataFrame, chances: pd.DataFrame, sims: int, rng: np.random.Generator
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each state's two-party share in each simulation, and the nation's electors and vote."""
    size = (sims, len(states))
    eligible = rng.normal(states["last_eligible"], states["eligible_sd"], size).clip(min=1)
    dem, rep = (
        rng.binomial(
            eligible.astype(int), rng.normal(chances[side], states[f"{side}_sd"], size).clip(0, 1)
        )
        for side in ("dem", "rep")
    )
    # Her normals can fall below zero, which leaves a rare simulated state with no votes at all.
    shares = pd.DataFrame((dem + 0.5) / (dem + rep + 1), columns=states.index)
    national = pd.DataFrame(
        {
            "dem_electors": (shares > 0.5) @ states["electors"] + DC_ELECTORS,
            "popular_vote": dem.sum(axis=1) / (dem + rep).sum(axis=1),
        }
    )
    return shares, national
