"""The stored fits and places behind a midterm's turnout, from what was known on its fitting day."""

from functools import cache, partial

import pandas as pd

from ballotbook.calendar import CYCLE, fitting_day
from ballotbook.forecast.turnout import TurnoutPrior
from ballotbook.history.view import View
from ballotbook.models.posterior import Posterior
from ballotbook.models.turnout_design import TurnoutDesign
from ballotbook.pipeline.turnout_published import PUBLISHED_TURNOUT
from ballotbook.store import Artifact, Tables

MIDTERMS = tuple(range(2010, CYCLE + 1, 4))
LEVELS = ("national", "state", "county")


def turnout_prior(cycle: int) -> TurnoutPrior:
    fits = {level: fit.load()["draws"] for level, fit in turnout_fits(cycle).items()}
    return assemble(PUBLISHED_TURNOUT, prior_artifact(cycle).load(), fits)


def past_turnout() -> pd.DataFrame:
    """Each county's `turnout` in each `year` from 2000, and whether it is `estimated`."""
    return HISTORY.load()["counties"].astype({"turnout": float, "year": int})


def past_national_turnout() -> pd.DataFrame:
    return HISTORY.load()["nation"]


def assemble(design: TurnoutDesign, places: Tables, draws: Tables) -> TurnoutPrior:
    fits = {f"{level}_fit": Posterior(draws[level]) for level in LEVELS}
    tables = {name: _as(table, "float32", "float64") for name, table in places.items()}
    return TurnoutPrior(design=design, **tables, **fits)


def training_tables(view: View, design: TurnoutDesign) -> Tables:
    """The finished midterms."""
    tables = _tables(view, design.uses("carried_forward"))
    return {name: table[table["cycle"] < view.cycle] for name, table in tables.items()}


def place_tables(view: View, design: TurnoutDesign) -> Tables:
    """The counties, states and nation of the view's own midterm, and the races of the last two."""
    from ballotbook.history.turnout_inputs import turnout_rates

    tables = _tables(view, design.uses("carried_forward"))
    counties, states, nation = (
        table[table["cycle"] == view.cycle].drop(columns="change").reset_index(drop=True)
        for table in (tables["counties"], tables["states"], tables["nation"])
    )
    last = turnout_rates(view).query("year == @view.cycle - 4").set_index("fips")
    totals = last.groupby("state")[["ballots", "cvap"]].sum()
    counties["last_midterm_turnout"] = counties["fips"].map(last["turnout"])
    states["last_midterm_turnout"] = states["state"].map(totals["ballots"] / totals["cvap"])
    nation["last_midterm_turnout"] = last["ballots"].sum() / last["cvap"].sum()
    return {
        "counties": counties.drop(columns=["estimated", "presidential_turnout", "party_change"]),
        "states": states,
        "nation": nation,
        "past_races": tables["races"].query("cycle >= @view.cycle - 8").reset_index(drop=True),
    }


def turnout_fits(cycle: int) -> dict[str, Artifact]:
    design = PUBLISHED_TURNOUT

    def inputs(*names: str) -> Tables:
        tables = training_tables(View(fitting_day(cycle)), design)
        return {name: tables[name] for name in names}

    def artifact(level: str, tables: tuple[str, ...], *stages: str, **more: tuple) -> Artifact:
        return Artifact(
            name=f"turnout/{cycle}/{level}",
            inputs=partial(inputs, *tables),
            build=partial(_fit, level, cycle),
            code=(f"ballotbook.models.{level}_turnout", "ballotbook.models.turnout_terms"),
            settings=design.within(*stages),
            **more,
        )

    county = artifact("county", ("counties",), "county")
    return {
        "national": artifact("national", ("nation",), "national"),
        "state": artifact("state", ("states", "races"), "county", "state", needs=(county,)),
        "county": county,
    }


def prior_artifact(cycle: int) -> Artifact:
    """The places. It needs the fits and records the design, so it stands for the whole prior."""
    return Artifact(
        name=f"turnout/{cycle}/places",
        inputs=lambda: place_tables(View(fitting_day(cycle)), PUBLISHED_TURNOUT),
        build=lambda tables: {name: _as(t, "float64", "float32") for name, t in tables.items()},
        settings=PUBLISHED_TURNOUT,
        needs=tuple(turnout_fits(cycle).values()),
    )


def _fit(level: str, cycle: int, inputs: Tables) -> Tables:
    from ballotbook.models import county_turnout, national_turnout, sampling, state_turnout

    if level == "national":
        model = national_turnout.national_turnout_model(inputs["nation"], PUBLISHED_TURNOUT)
        return sampling.fit(model, national_turnout.KEEP)
    if level == "state":
        county_fit = Posterior(turnout_fits(cycle)["county"].load()["draws"])
        model = state_turnout.state_turnout_model(
            inputs["states"], inputs["races"], county_fit, PUBLISHED_TURNOUT
        )
        return sampling.fit(model, state_turnout.KEEP)
    rows = county_turnout.within_states(inputs["counties"])
    model = county_turnout.county_turnout_model(rows, PUBLISHED_TURNOUT)
    return sampling.fit(model, county_turnout.KEEP, county_turnout.SAMPLING)


@cache
def _tables(view: View, carried_forward: bool) -> Tables:
    from ballotbook.history.turnout_inputs import turnout_tables

    return turnout_tables(view, carried_forward)


def _as(table: pd.DataFrame, old: str, new: str) -> pd.DataFrame:
    return table.astype(dict.fromkeys(table.select_dtypes(old), new))


def _history() -> Tables:
    from ballotbook.history.turnout_inputs import turnout_rates

    rates = turnout_rates(View(fitting_day(CYCLE)))
    totals = rates.groupby("year")[["ballots", "cvap"]].sum()
    counties = rates[["fips", "year", "turnout", "estimated"]].sort_values(["fips", "year"])
    return {
        "counties": counties.round(4).reset_index(drop=True),
        "nation": (totals["ballots"] / totals["cvap"]).rename("turnout").reset_index(),
    }


HISTORY = Artifact(name="turnout/history", inputs=_history, build=lambda tables: tables)
ARTIFACTS = (
    HISTORY,
    *(a for cycle in MIDTERMS for a in (*turnout_fits(cycle).values(), prior_artifact(cycle))),
)
