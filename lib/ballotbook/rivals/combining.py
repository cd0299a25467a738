"""Two other ways to combine polls with fundamentals, walked forward."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

import numpy as np
import pandas as pd

from ballotbook import SEED
from ballotbook.calendar import BACKTEST_CYCLES, backtest_dates, election_day
from ballotbook.election.backtest import FEWER_SIMS
from ballotbook.election.campaigns import campaign
from ballotbook.election.predictions import VOTES, race_predictions, seat_predictions
from ballotbook.election.run import make_cycle, race_artifacts, tables_on
from ballotbook.election.walk import compact, walk_forward, widened
from ballotbook.polls.average import NATION
from ballotbook.polls.update import Combined, Evidence, joint_update
from ballotbook.races.cycle import Cycle
from ballotbook.races.simulate import simulate
from ballotbook.stats.belief import Belief
from ballotbook.store import Artifact, Tables


@dataclass(frozen=True)
class Mixture(Belief):
    """Draws of the fundamentals, or of the polls alone, each measured from the mixture's mean."""

    fundamentals: Belief
    polls: Belief
    weight: pd.Series

    def draw(self, sims: int, rng: np.random.Generator) -> pd.DataFrame:
        draws, polled = self.fundamentals.draw(sims, rng), self.polls.mean.index
        # One roll for each simulation, so that its races take the same side together.
        from_polls = rng.random((sims, 1)) < self.weight[polled].to_numpy()
        draws[polled] = np.where(from_polls, self.polls.draw(sims, rng), draws[polled])
        return draws + self.mean.astype("float32")


def precision_weight[T: (float, pd.Series)](fundamentals_sd: T, polls_sd: T) -> T:
    """The weight on polls, when each side counts by the inverse of its variance."""
    return fundamentals_sd**2 / (fundamentals_sd**2 + polls_sd**2)


def blend(prior: Belief, own_variance: np.ndarray, evidence: Evidence) -> Combined:
    """Turnout First's way: each race moves to its own average by precision, and learns no more."""
    base, polls, _ = _apart(prior, own_variance, evidence)
    weight = precision_weight(base.sd, polls.sd).reindex(base.mean.index).fillna(0.0)
    kept = 1 - weight.to_numpy()
    taken = np.equal.outer(base.mean.index.values, polls.mean.index.values) * (1 - kept[:, None])
    covariance = np.outer(kept, kept) * base.covariance + taken @ polls.covariance @ taken.T
    return Combined(Belief(kept * base.mean + taken @ polls.mean.to_numpy(), covariance), weight)


def stack(prior: Belief, own_variance: np.ndarray, evidence: Evidence) -> Combined:
    """FiveThirtyEight's way: run polls and fundamentals apart, and mix whole draws.

    The weight follows the uncertainty left in each. Polling error is simulated, but does not
    move the weight.
    """
    base, polls, still_to_learn = _apart(prior, own_variance, evidence)
    weight = precision_weight(base.sd, still_to_learn).reindex(base.mean.index).fillna(0.0)
    mean = base.mean + (weight * (polls.mean - base.mean)).reindex(weight.index).fillna(0.0)
    sides = (replace(side, mean=side.mean - mean[side.mean.index]) for side in (base, polls))
    spread = blend(prior, own_variance, evidence).belief.covariance  # scales the step for ratings
    return Combined(Mixture(mean, spread, next(sides), next(sides), weight), weight)


METHODS = {"blend": blend, "stacking": stack}


def _apart(
    prior: Belief, own_variance: np.ndarray, evidence: Evidence
) -> tuple[Belief, Belief, pd.Series]:
    """The fundamentals with the national polls; the other polls alone; and their averages' SDs."""
    averages, errors = evidence.averages, evidence.errors
    local = (averages.races["state"] != NATION).to_numpy()
    national_only = replace(evidence, reads=evidence.reads * ~local[:, None])
    # An average that reads no race, and misses without limit, says nothing.
    national_only = replace(
        national_only, errors=replace(errors, own_variance=errors.own_variance + 1e6 * local)
    )
    covariance = averages.covariance + errors.shared_covariance + np.diag(errors.own_variance)
    polls = Belief(evidence.readings[local], covariance[np.ix_(local, local)])
    doubt = pd.Series(np.sqrt(averages.covariance.diagonal()[local]), polls.mean.index)
    return joint_update(prior, own_variance, national_only).belief, polls, doubt


def weights_by_days_left(cycle: Cycle, race: str, days: Iterable[int]) -> pd.DataFrame:
    """Each method's weight on one race's polls, had the same polls ended so many days out.

    Moving real polls back in time keeps their number fixed, so that only the time left varies.
    """
    polls, weights = cycle.polls[cycle.polls["race_id"] == race], {}
    polls = polls[polls["known_on"] <= pd.Timestamp(cycle.as_of)]
    for left in days:
        day = pd.Timestamp(election_day(cycle.year)) - pd.Timedelta(days=left)
        dates = polls["field_date"] + (day - polls["field_date"].max())
        early = replace(cycle, as_of=day.date(), polls=polls.assign(field_date=dates, known_on=day))
        weights[left] = {
            name: replace(early, combine=method).combined.poll_weight[race]
            for name, method in ({"joint": joint_update} | METHODS).items()
        }
    return pd.DataFrame(weights)


def combining_backtest(table: str) -> pd.DataFrame:
    """`races` or `seats`, as in the published backtest."""
    return widened(COMBINING.load()[table])


def _inputs() -> Tables:
    days = tuple(str(day) for year in BACKTEST_CYCLES for day in backtest_dates(year))
    parts = [campaign(year) for year in BACKTEST_CYCLES]
    tables = {
        name: table for part in parts for name, table in part.items() if name.startswith(days)
    }
    return tables | {
        "outcomes": pd.concat(part["outcomes"] for part in parts).drop(
            VOTES.values(), errors="ignore"
        )
    }


def _walk(inputs: Tables) -> Tables:
    return compact(walk_forward(BACKTEST_CYCLES, partial(_forecaster, inputs)))


def _forecaster(inputs: Tables, _: int) -> Callable[[date], Tables]:
    def judge(day: date) -> Tables:
        cycle = make_cycle(day, tables_on(day, inputs))
        actual, races, seats = inputs["outcomes"], [], []
        for name, method in METHODS.items():
            forecast = simulate(replace(cycle, combine=method), None, FEWER_SIMS, SEED)
            races.append(race_predictions(forecast, actual).reset_index().assign(model=name))
            seats.append(seat_predictions(forecast, actual).assign(model=name))
        tables = {"races": pd.concat(races), "seats": pd.concat(seats)}
        return {name: table[table["office"] != "president"] for name, table in tables.items()}

    return judge


COMBINING = Artifact(
    "rivals/combining",
    _inputs,
    _walk,
    tuple(a for year in BACKTEST_CYCLES for a in race_artifacts(year)),
)
ARTIFACTS = (COMBINING,)
