"""One cycle on one day: from fundamentals, through polls and ratings, to a joint belief."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from ballotbook.calendar import cycle_of
from ballotbook.polls.average import NATION, Averages, average, read_polls
from ballotbook.polls.design import POLL_DRIFT, POLL_ERRORS
from ballotbook.polls.update import Combined, Evidence, joint_update
from ballotbook.races.design import FUNDAMENTALS, RACE_ERRORS, STEPS
from ballotbook.races.likeness import with_likeness
from ballotbook.races.national import GENERIC, national_of, national_prior
from ballotbook.races.ratings import rating_surprise
from ballotbook.stats.belief import Belief
from ballotbook.stats.design import Design, columns
from ballotbook.stats.errors import Errors, errors_of, in_use
from ballotbook.stats.regression import TAILS

# Beyond this logit, about 82%, no race is any safer.
SAFEST = 1.5


@dataclass(frozen=True, kw_only=True)
class Cycle:
    as_of: date
    design: Design
    races: pd.DataFrame  # by race id, with their features
    nation: pd.DataFrame  # one row, with the terms of the national votes
    polls: pd.DataFrame
    ratings: pd.DataFrame
    # Learned from earlier cycles: regressions by office and term, and the rest by prior's name.
    effects: pd.DataFrame
    values: pd.Series = field(default_factory=pd.Series)
    # Needed only to count seats.
    seats_not_up: pd.DataFrame = field(default_factory=pd.DataFrame)
    runoffs: pd.DataFrame = field(default_factory=pd.DataFrame)
    combine: Callable[[Belief, np.ndarray, Evidence], Combined] = joint_update

    @property
    def year(self) -> int:
        return cycle_of(self.as_of)

    @property
    def national_id(self) -> str:
        return f"{self.year}-{GENERIC}-{NATION}"

    @cached_property
    def parts(self) -> pd.DataFrame:
        """What each term of the fundamentals adds to each contested race."""
        races = self.races[self.races["contested"]]
        terms = columns(races, self.design.fundamentals(FUNDAMENTALS))
        return terms * self.effects["mean"].unstack().loc[races["office"], terms.columns].to_numpy()

    @cached_property
    def contested(self) -> pd.DataFrame:
        """With what the fundamentals expect beyond the national vote, and whether it is polled."""
        races, expected = self.races.loc[self.parts.index], self.parts.sum(axis="columns")
        return with_likeness(races).assign(
            year=races["cycle"] - races["odd_year"],
            expected=expected,
            polled=races.index.isin(self.readings["race_id"]) & (races["office"] == "house"),
            safety=expected.abs().clip(upper=SAFEST),
        )

    @cached_property
    def errors(self) -> Errors:
        """Where the holder may not run, that doubt is added to the race's own."""
        errors = errors_of(self.contested, in_use(RACE_ERRORS, self.design), self.values)
        personal = self.parts.filter([*STEPS["Incumbency"], "record"]).sum(axis="columns")
        runs = self.contested["holder_runs"]
        return replace(errors, own_variance=errors.own_variance + personal**2 * (1 - runs) / runs)

    @cached_property
    def national(self) -> Belief:
        """The `national_prior`, after any final results of the odd year."""
        prior = national_prior(self.nation, self.effects, self.design)
        counts = self.races.reindex(columns=["result_share", "provisional"])
        results = counts.loc[counts["provisional"].eq(False), "result_share"].dropna()
        if results.empty:
            return prior
        decided = self.races.loc[results.index].assign(contested=True, result_share=np.nan)
        joint = replace(self, races=decided)._with_races(prior)
        # Errors are Student-t, so a result far from what was expected is the race's own doing.
        variance = joint.sd**2
        squares = (logit(results) - joint.mean[results.index]) ** 2
        extra = ((squares - variance) / (TAILS - 1)).reindex(variance.index).fillna(0).clip(lower=0)
        return replace(joint, covariance=joint.covariance + np.diag(extra)).given(logit(results))

    def _with_races(self, national: Belief) -> Belief:
        follows = np.equal.outer(national_of(self.contested), national.mean.index.to_numpy())
        loadings = np.vstack([np.eye(len(national.mean)), follows])
        beyond = self.contested["expected"] + self.errors.bias
        errors = self.errors.shared_covariance + np.diag(self.errors.own_variance)
        return Belief(
            pd.concat([national.mean, beyond + follows @ national.mean.to_numpy()]),
            loadings @ national.covariance @ loadings.T + np.pad(errors, (len(national.mean), 0)),
        )

    @cached_property
    def prior(self) -> Belief:
        """The House vote and then each contested race, before any poll is read."""
        belief = self._with_races(self.national).of([GENERIC, *self.contested.index])
        return replace(belief, mean=belief.mean.rename({GENERIC: self.national_id}))

    @cached_property
    def readings(self) -> pd.DataFrame:
        """The polls that this design reads."""
        polls = self.polls[self.polls["known_on"] <= pd.Timestamp(self.as_of)]
        uses, offices = self.design.uses, [GENERIC, *self.races["office"]]
        is_national = (polls["state"] == NATION) & polls["office"].isin(offices)
        is_on = np.where(polls["office"] == "house", uses("district_polls"), uses("race_polls"))
        return read_polls(polls[is_national | (polls["race_id"].isin(self.parts.index) & is_on)])

    @cached_property
    def averages(self) -> Averages:
        polls = with_features(self.readings, self.races, self.nation)
        return average(
            self.readings,
            self.values,
            errors_of(polls, in_use(POLL_DRIFT, self.design), self.values),
        )

    @cached_property
    def polled(self) -> pd.DataFrame:
        """Each average with its race's features."""
        table = self.averages.races.reset_index().assign(cycle=self.year)
        return with_features(table, self.contested, self.nation).set_index("race_id")

    @cached_property
    def evidence(self) -> Evidence:
        """Each average reads its race. National polls for president read the states, by size."""
        errors = errors_of(self.polled, in_use(POLL_ERRORS, self.design), self.values)
        readings, mean = self.polled["logit"] - errors.bias, self.prior.mean
        reads = np.equal.outer(readings.index.to_numpy(), mean.index.to_numpy()).astype(float)
        for row in np.flatnonzero(~readings.index.isin(mean.index)):
            votes, shares = self.contested["last_votes"].reindex(mean.index).fillna(0), expit(mean)
            whole = np.average(shares, weights=votes)
            reads[row] = votes / votes.sum() * shares * (1 - shares) / (whole * (1 - whole))
            readings.iloc[row] -= logit(whole) - reads[row] @ mean
        return Evidence(self.averages, errors, readings, reads)

    @cached_property
    def combined(self) -> Combined:
        """Fundamentals and polls."""
        if self.readings.empty:
            return Combined(self.prior, pd.Series(0.0, self.prior.mean.index))
        own_variance = np.pad(self.errors.own_variance.to_numpy(), (1, 0))
        return self.combine(self.prior, own_variance, self.evidence)

    @property
    def national_part(self) -> pd.Series:
        """The national vote that each race follows, once the polls have moved the House vote."""
        house = pd.Series({GENERIC: self.belief.mean[self.national_id]})
        votes = pd.concat([house, self.national.given(house).mean])
        return votes[national_of(self.contested)].set_axis(self.contested.index)

    @cached_property
    def rating_surprise(self) -> pd.Series:
        known = self.ratings[self.ratings["known_on"] <= pd.Timestamp(self.as_of)]
        return rating_surprise(known, self.contested, self.combined.belief.mean)

    @cached_property
    def belief(self) -> Belief:
        """After expert ratings, if the design reads them."""
        belief = self.combined.belief
        if not self.design.uses("ratings"):
            return belief
        moved = self.values["rating_step"] * self.rating_surprise * belief.sd
        return replace(belief, mean=belief.mean + moved)


def with_features(polls: pd.DataFrame, races: pd.DataFrame, nation: pd.DataFrame) -> pd.DataFrame:
    """Polls or their averages, with their races' numbers. National ones have noughts."""
    features = races.select_dtypes("number").drop(columns=list(polls), errors="ignore")
    features = features.reindex(polls["race_id"], fill_value=0).set_axis(polls.index)
    is_national = polls["state"] == NATION
    return polls.join(features).assign(
        state=polls["state"].mask(is_national),
        is_national=is_national,
        is_elector=(polls["office"] == "president") & ~is_national,
        out_party=polls["cycle"].map(nation["out_party"]),
        even_year=polls["year"] == polls["cycle"],
    )
