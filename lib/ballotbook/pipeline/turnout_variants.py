"""Quick, ungated fits of the turnout models under other designs, for the ledger."""

from collections.abc import Callable, Sequence

import pandas as pd

from ballotbook.calendar import fitting_day
from ballotbook.forecast.turnout import TurnoutPrior
from ballotbook.history.view import View
from ballotbook.models import county_turnout, national_turnout, state_turnout
from ballotbook.models.posterior import Posterior
from ballotbook.models.sampling import quick_fits
from ballotbook.models.turnout_design import TurnoutDesign
from ballotbook.pipeline.turnout import assemble, place_tables, training_tables

STAGES = {"national": ("national",), "county": ("county",), "state": ("county", "state")}


def variant_priors(cycle: int, designs: Sequence[TurnoutDesign]) -> list[TurnoutPrior]:
    """Designs that agree on a level share its fit."""
    view = View(fitting_day(cycle))
    fits: dict[str, dict[TurnoutDesign, pd.DataFrame]] = {}

    def fit_each(level: str, build: Callable, keep: Sequence[str]) -> None:
        distinct = list(dict.fromkeys(design.within(*STAGES[level]) for design in designs))
        models = (build(training_tables(view, design), design) for design in distinct)
        fits[level] = dict(zip(distinct, quick_fits(models, keep), strict=True))

    def draws(level: str, design: TurnoutDesign) -> pd.DataFrame:
        return fits[level][design.within(*STAGES[level])]

    fit_each(
        "national",
        lambda tables, design: national_turnout.national_turnout_model(tables["nation"], design),
        national_turnout.KEEP,
    )
    fit_each(
        "county",
        lambda tables, design: county_turnout.county_turnout_model(
            county_turnout.within_states(tables["counties"]), design
        ),
        county_turnout.KEEP,
    )
    fit_each(
        "state",
        lambda tables, design: state_turnout.state_turnout_model(
            tables["states"], tables["races"], Posterior(draws("county", design)), design
        ),
        state_turnout.KEEP,
    )
    return [
        assemble(
            design, place_tables(view, design), {level: draws(level, design) for level in fits}
        )
        for design in designs
    ]
