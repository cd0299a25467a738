"""Any design of the race model, refitted and walked forward; and the rule's verdicts on inputs."""

from collections.abc import Callable, Iterable
from datetime import date
from functools import partial

import pandas as pd

from ballotbook import SEED
from ballotbook.calendar import BACKTEST_CYCLES, fitting_day
from ballotbook.election.campaigns import campaign_and_past, campaign_needs, walked_cycles
from ballotbook.election.predictions import judged
from ballotbook.election.run import make_cycle, shared_turnout, tables_on, turnout_artifacts
from ballotbook.election.walk import campaign_days, compact, walk_forward, widened
from ballotbook.races.design import INPUTS, PUBLISHED
from ballotbook.races.fits import TRAINING, learn_quickly
from ballotbook.races.simulate import simulate
from ballotbook.stats.design import Design
from ballotbook.stats.ledger import input_gap, is_taken
from ballotbook.stats.scores import losses
from ballotbook.store import Artifact, Tables

SIMS = 2000


def walk(
    design: Design,
    cycles: Iterable[int],
    inputs: Callable[[int], Tables] = campaign_and_past,
    days: Callable[[int], dict[str, date]] = campaign_days,
) -> Tables:
    """`races` and `national`, from quick fits. Every design has one seed, so luck favours none."""

    def forecaster(year: int) -> Callable[[date], Tables]:
        tables = inputs(year)
        fit = learn_quickly(year, design, {name: tables[name] for name in TRAINING})

        def judge(day: date) -> Tables:
            cycle = make_cycle(day, tables_on(day, tables), design, fit)
            turnout = shared_turnout(cycle, SIMS) if day >= fitting_day(year) else None
            return judged(simulate(cycle, turnout, SIMS, SEED), tables["outcomes"], "variant")

        return judge

    return compact(walk_forward(cycles, forecaster, days))


def rule_losses(walked: Tables) -> pd.DataFrame:
    """By cycle, the rule's three losses at each horizon."""
    races = widened(walked["races"]).query(f"cycle >= {BACKTEST_CYCLES[0]}")
    by_race = losses(races)[["brier", "crps"]].groupby([races["cycle"], races["horizon"]]).sum()
    national = widened(walked["national"]).groupby(["cycle", "horizon"])["crps"].sum()
    table = by_race.join(national.rename("national"), how="outer").unstack()
    return table.set_axis([" ".join(column) for column in table], axis="columns")


def race_ledger() -> pd.DataFrame:
    """For each input, what changing it alone does to the published design, and whether the rule
    would make that change."""
    standing, rows = rule_losses(QUICK_BACKTEST.load()), []
    for name, source in INPUTS.items():
        gap = input_gap(TRIALS[name].load()["losses"], standing)
        changes = is_taken(gap, adds=not PUBLISHED.uses(name)) and not source.fixed
        verdict = {"kept": PUBLISHED.uses(name), "changes": changes}
        rows.append({"input": name, **vars(source), **gap, **verdict})
    return pd.DataFrame(rows)


def _inputs() -> Tables:
    return {
        f"{year} {name}": table
        for year in walked_cycles()
        for name, table in campaign_and_past(year).items()
    }


def _walk_stored(design: Design, inputs: Tables) -> Tables:
    def of_cycle(year: int) -> Tables:
        prefix = f"{year} "
        return {n.removeprefix(prefix): t for n, t in inputs.items() if n.startswith(prefix)}

    return walk(design, walked_cycles(), of_cycle)


def _trial(design: Design, inputs: Tables) -> Tables:
    return {"losses": rule_losses(_walk_stored(design, inputs))}


_NEEDS = tuple(
    need for year in walked_cycles() for need in (*turnout_artifacts(year), *campaign_needs(year))
)
QUICK_BACKTEST = Artifact("quick-backtest", _inputs, partial(_walk_stored, PUBLISHED), _NEEDS)
TRIALS = {
    name: Artifact(f"ledger/{name}", _inputs, partial(_trial, PUBLISHED.flipped(name)), _NEEDS)
    for name in INPUTS
}
STUDIES = (QUICK_BACKTEST, *TRIALS.values())
