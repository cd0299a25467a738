"""Predictive checks of the published turnout models."""

import pandas as pd

from ballotbook.calendar import CYCLE, fitting_day
from ballotbook.history.view import View
from ballotbook.models.posterior import Posterior
from ballotbook.pipeline.turnout import training_tables, turnout_fits
from ballotbook.pipeline.turnout_published import PUBLISHED_TURNOUT
from ballotbook.store import Artifact, Tables


def turnout_checks() -> Tables:
    """`checks` by level, and the `rows` and `first` cycle of each level’s `training`."""
    return CHECKS.load()


def _build(tables: Tables) -> Tables:
    from ballotbook.models import county_turnout, national_turnout, state_turnout
    from ballotbook.models.replicates import predictive_checks

    design = PUBLISHED_TURNOUT
    fits = {level: Posterior(fit.load()["draws"]) for level, fit in turnout_fits(CYCLE).items()}
    nation, states = tables["nation"], tables["states"]
    counties = county_turnout.within_states(tables["counties"])
    state_model = state_turnout.state_turnout_model(states, tables["races"], fits["county"], design)
    levels = {
        "national": (
            national_turnout.national_turnout_model(nation, design),
            national_turnout.KEEP,
        ),
        "state": (state_model, state_turnout.KEEP),
        "county": (county_turnout.county_turnout_model(counties, design), county_turnout.KEEP),
    }
    checks = pd.concat(
        (predictive_checks(*levels[level], fits[level]).assign(level=level) for level in levels),
        ignore_index=True,
    )
    training = [
        {"level": level, "rows": len(rows), "first": rows["cycle"].min()}
        for level, rows in zip(levels, (nation, states, counties), strict=True)
    ]
    return {"checks": checks, "training": pd.DataFrame(training)}


CHECKS = Artifact(
    name=f"turnout/{CYCLE}/checks",
    inputs=lambda: training_tables(View(fitting_day(CYCLE)), PUBLISHED_TURNOUT),
    build=_build,
    code=("ballotbook.models.replicates", __name__),
    needs=tuple(turnout_fits(CYCLE).values()),
)
ARTIFACTS = (CHECKS,)
