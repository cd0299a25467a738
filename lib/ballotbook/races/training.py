"""What the race model learns from: past cycles, each as it looked on its election eve."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from ballotbook.calendar import election_eve
from ballotbook.polls.average import read_polls
from ballotbook.polls.evidence import drifts, pairs
from ballotbook.races.cycle import Cycle, with_features
from ballotbook.races.design import (
    DRIFT_HALF_LIFE,
    FUNDAMENTALS,
    HALF_LIVES,
    RACE_ERRORS_HALF_LIFE,
    RATINGS,
    SIZED_ON,
)
from ballotbook.races.national import GENERIC, national_effects
from ballotbook.stats.design import Design
from ballotbook.stats.regression import fading, predict, regress

# The House has no earlier leans, so its first cycle has no out-of-sample miss.
FIRST_HOUSE_CYCLE = 2006
# A cycle's stretches lie on one random walk, so each counts for this part of a separate case.
STRETCH_WEIGHT = 0.5


@dataclass(frozen=True)
class Training:
    """Everything known of the cycles before `cycle`, with results as logits in `actual`."""

    cycle: int
    design: Design
    races: pd.DataFrame
    nation: pd.DataFrame  # by cycle, up to this one
    polls: pd.DataFrame
    ratings: pd.DataFrame

    def effects(self, cycle: int) -> pd.DataFrame:
        """The regressions that forecast a cycle, fitted on those before it."""
        earlier, fits = self.races[self.races["cycle"] < cycle], {}
        priors = self.design.fundamentals(FUNDAMENTALS)
        for office, half_life in HALF_LIVES.items():
            rows = earlier[(earlier["office"] == office) & ~earlier["odd_year"]]
            weight = fading(rows["cycle"], cycle, half_life)
            fits[office] = regress(rows, rows["actual"] - rows["own_national"], weight, priors)
        odd = earlier[earlier["odd_year"] & (earlier["office"] == "governor")]
        odd = odd.assign(beyond=odd["actual"] - predict(odd, fits["governor"], priors))
        fits |= national_effects(self.nation.loc[:cycle], odd, self.design)
        return pd.concat(fits, names=["office"])

    @cached_property
    def eves(self) -> list[Cycle]:
        """The last few cycles, with out-of-sample fundamentals and nothing else yet learned."""
        races, polls = self.races[~self.races["odd_year"]], self.polls[~self.polls["trial_heat"]]
        return [
            Cycle(
                as_of=election_eve(year),
                design=self.design,
                races=races[races["cycle"] == year],
                nation=self.nation.loc[[year]],
                polls=polls[polls["cycle"] == year],
                ratings=self.ratings[self.ratings["cycle"] == year],
                effects=self.effects(year),
            )
            for year in range(self.cycle - 2 * SIZED_ON, self.cycle, 2)
        ]

    def race_misses(self) -> pd.DataFrame:
        table = pd.concat(eve.contested for eve in self.eves)
        table = table[(table["office"] != "house") | (table["cycle"] > FIRST_HOUSE_CYCLE)]
        return table.assign(
            miss=table["actual"] - table["own_national"] - table["expected"],
            known=0.0,
            case=table["cycle"],
            weight=fading(table["cycle"], self.cycle, RACE_ERRORS_HALF_LIFE),
        )

    def poll_pairs(self) -> pd.DataFrame:
        recent = self.polls["cycle"] >= self.cycle - 2 * SIZED_ON
        return pairs(read_polls(self.polls[recent & ~self.polls["trial_heat"]]))

    def poll_drifts(self, noise: pd.Series) -> pd.DataFrame:
        polls = read_polls(self.polls)
        facts = polls.groupby("race_id")[["cycle", "year", "office", "state"]].first()
        table = drifts(polls, noise).join(facts).reset_index()
        table = with_features(table, self.races, self.nation)
        return table.assign(
            case=table.groupby(["year", "stretch"]).ngroup(),
            weight=STRETCH_WEIGHT * fading(table["year"], self.cycle, DRIFT_HALF_LIFE),
        )

    def poll_misses(self, values: pd.Series) -> pd.DataFrame:
        tables = []
        for eve in (replace(eve, values=values) for eve in self.eves if len(eve.readings)):
            rows = eve.polled.assign(known=eve.averages.covariance.diagonal())
            nation = eve.nation.iloc[0]
            votes = {GENERIC: nation["actual"], "president": nation["president_actual"]}
            actual = rows["actual"].mask(rows["is_national"], rows["office"].map(votes))
            tables.append(rows.assign(miss=rows["logit"] - actual))
        table = pd.concat(tables)
        return table.assign(case=table["cycle"], weight=1.0)

    def rating_weight(self, values: pd.Series) -> pd.DataFrame:
        """Past forecasts' misses, in their own SDs, regressed on the surprise in their ratings."""
        tables = [pd.DataFrame(columns=["surprise", "miss"], dtype=float)]
        for eve in (replace(eve, values=values) for eve in self.eves if len(eve.ratings)):
            belief, surprise = eve.combined.belief, eve.rating_surprise
            miss = ((eve.races["actual"] - belief.mean) / belief.sd)[surprise.index[surprise != 0]]
            tables.append((miss - miss.mean()).to_frame("miss").assign(surprise=surprise))
        rows = pd.concat(tables)
        weight = pd.Series(1.0, rows.index)
        return regress(rows, rows["miss"], weight, self.design.priors(RATINGS)).head(1)
