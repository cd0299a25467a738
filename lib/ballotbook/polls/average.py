"""From one cycle's polls to an average for each race, by generalised least squares."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import splu

from ballotbook.polls.design import DRIFT_DAYS, SHIFT_WOBBLE, SHIFTS
from ballotbook.stats.design import columns
from ballotbook.stats.errors import Errors
from ballotbook.stats.regression import TAILS

NATION = "US"
USUAL_SAMPLE, LARGEST_SAMPLE = 500, 5000
# Days before the election. Opinion takes one step of its random walk between each two.
STEPS = np.array([0, 4, 8, 14, 21, 30, 42, 56, 75, 100, 140, 190, 240, 320, 420, 550, 700, 940])
VAGUE_SD = 10.0
REWEIGHTINGS = 2
# The busiest firms' house effects are followed from race to race. The work grows as the cube of
# their number, and no cycle has had this many that polled two races.
MOST_FIRMS = 600


@dataclass(frozen=True)
class Averages:
    """What the polls say that each polled race will be on election day, if they do not miss."""

    races: pd.DataFrame  # by race id: `logit`, `undecided`, `firms`, `office` and `state`
    covariance: np.ndarray
    polls: pd.DataFrame  # each one's `adjusted` logit, and its `part` in its race's average


def read_polls(polls: pd.DataFrame) -> pd.DataFrame:
    """Add each poll's two-party logit, its age, and what may shift or blur it."""
    dem, rep = polls["dem_pct"] + polls["third_pct"].fillna(0), polls["rep_pct"]
    sample = polls["sample_size"].fillna(USUAL_SAMPLE).clip(upper=LARGEST_SAMPLE)
    table = polls.assign(
        year=polls["election_date"].dt.year,
        days_left=(polls["election_date"] - polls["field_date"]).dt.days.clip(lower=0),
        logit=np.log(dem / rep),
        sampling_variance=400 / (sample * (dem + rep)),
        undecided=(100 - dem - rep).clip(0, 40) / 10,
        registered=polls["population"].isin(["rv", "a"]),
    ).reset_index(drop=True)
    # A poll with no name on it counts as the only one by its firm.
    firm = table["pollster"].where(table["pollster"] != "", "#" + table.index.astype(str))
    return table.assign(firm=firm)


def own_noise(polls: pd.DataFrame) -> pd.DataFrame:
    """What the square of each size multiplies, in the variance of one poll."""
    parts = {"sampling": polls["sampling_variance"], "undecided_noise": polls["undecided"] ** 2}
    return pd.DataFrame(parts).assign(noise=1.0)


def noise_variance(polls: pd.DataFrame, values: pd.Series) -> pd.Series:
    parts = own_noise(polls)
    return parts @ values[list(parts)] ** 2


def unshifted(polls: pd.DataFrame, values: pd.Series) -> pd.Series:
    """Each logit, less the usual effects of its sponsor and its population."""
    return polls["logit"] - columns(polls, SHIFTS) @ values[list(SHIFTS)]


def average(polls: pd.DataFrame, values: pd.Series, drift: Errors) -> Averages:
    """A linear mixed model of `read_polls`: a level for each race, and random effects for firms,
    firms in races, shifts, and random walks back from election day. `drift` has, for each poll,
    the walks' biases and sizes over `DRIFT_DAYS`. Outliers are discounted in rounds."""
    race, races = pd.factorize(polls["race_id"], sort=True)
    effects = _effects(polls, race, values["firm"], drift)
    design = sparse.hstack(list(effects.values()), format="csr")
    name = np.repeat(list(effects), [block.shape[1] for block in effects.values()])
    is_level, taken_off = name == "level", np.isin(name, ["firm", "shift"])
    early_bias = drift.bias * np.sqrt(polls["days_left"] / DRIFT_DAYS)
    reading = (unshifted(polls, values) - early_bias).to_numpy()
    usual = variance = noise_variance(polls, values).to_numpy()
    for _ in range(REWEIGHTINGS + 1):
        weighted = design * (1 / variance[:, None])
        precision = (design.T @ weighted + sparse.eye_array(design.shape[1])).tocsc()
        solver = splu(precision, "NATURAL", 0, options={"SymmetricMode": True})
        fitted = solver.solve(weighted.T @ reading)
        # A Student-t error is a normal one whose variance grows with its own square.
        variance = ((TAILS - 2) * usual + (reading - design @ fitted) ** 2) / (TAILS - 1)

    picks = np.zeros((len(name), len(races)))
    picks[is_level] = VAGUE_SD * np.eye(len(races))
    levels, entries = solver.solve(picks), weighted.tocoo()
    part = np.bincount(
        entries.row, entries.data * levels[entries.col, race[entries.row]], len(race)
    )
    groups = polls.groupby("race_id")
    table = groups[["office", "state", "year"]].first()
    weight = part.clip(min=1e-9)
    undecided = np.bincount(race, weight * polls["undecided"]) / np.bincount(race, weight)
    return Averages(
        races=table.assign(
            logit=VAGUE_SD * fitted[is_level], undecided=undecided, firms=groups["firm"].nunique()
        ),
        covariance=VAGUE_SD * levels[is_level],
        polls=polls.assign(adjusted=reading - design[:, taken_off] @ fitted[taken_off], part=part),
    )


def _effects(
    polls: pd.DataFrame, race: np.ndarray, firm_size: float, drift: Errors
) -> dict[str, sparse.csr_array]:
    """Each poll's loadings on independent standard normals. Those that belong to one race come
    first, which keeps the factorisation sparse."""
    races_polled = polls.groupby("firm")["race_id"].nunique()
    is_followed = polls["firm"].isin(races_polled.nlargest(MOST_FIRMS).index).to_numpy()
    firm, year = pd.factorize(polls["firm"])[0], pd.factorize(polls["year"])[0]
    steps = np.clip(polls[["days_left"]].to_numpy() - STEPS[:-1], 0, np.diff(STEPS))
    steps = np.sqrt(steps / DRIFT_DAYS)
    # A state's walk is too small to be worth following from race to race.
    shared = drift.shared.drop(columns="state_walk", errors="ignore").to_numpy()
    own = np.sqrt(drift.variance.to_numpy() - (shared**2).sum(axis=1))[:, None]
    in_race = firm_size * np.sqrt(np.where(is_followed, 1, 2))[:, None]
    return {
        "firm in race": _by_group(race * len(polls) + firm, in_race),
        "race walk": _by_group(race, np.where(polls[["state"]] == NATION, 0, own * steps)),
        "level": _by_group(race, np.full((len(polls), 1), VAGUE_SD)),
        "firm": _by_group(firm, firm_size * is_followed[:, None]),
        "shared walk": _by_group(year, np.hstack([size[:, None] * steps for size in shared.T])),
        "shift": sparse.csr_array(SHIFT_WOBBLE * columns(polls, SHIFTS).to_numpy()),
    }


def _by_group(group: np.ndarray, loadings: np.ndarray) -> sparse.csr_array:
    """Gives each group its own copy of the columns of `loadings`, leaving out those it lacks."""
    row, column = np.nonzero(loadings)
    copies, place = np.unique(group[row] * loadings.shape[1] + column, return_inverse=True)
    return sparse.csr_array((loadings[row, column], (row, place)), (len(group), len(copies)))
