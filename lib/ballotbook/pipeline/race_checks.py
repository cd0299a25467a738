"""Predictive checks and diagnostics of the race models."""

import numpy as np
import pandas as pd

from ballotbook.calendar import BACKTEST_CYCLES, CYCLE, fitting_day
from ballotbook.fingerprint import with_imports
from ballotbook.forecast.polls import adjusted, error_covariance
from ballotbook.history.view import View
from ballotbook.models.poll_cells import PERIOD_ENDS
from ballotbook.pipeline import race_fits
from ballotbook.pipeline.published import PUBLISHED
from ballotbook.store import Artifact, Tables

RECENT_CYCLES = 4


def race_diagnostics() -> pd.DataFrame:
    """A row for each fit of each cycle."""
    return pd.concat(
        artifact.load()["diagnostics"].assign(cycle=year, model=artifact.name.split("/")[-1])
        for year in (*BACKTEST_CYCLES, CYCLE)
        for artifact in race_fits.cycle_artifacts(year, PUBLISHED)
    ).reset_index(drop=True)


def _inputs() -> Tables:
    view = View(fitting_day(CYCLE))
    cells = race_fits.finished_cells(view)
    return {
        "races": race_fits.finished_races(view, PUBLISHED),
        "cells": cells[cells["cycle"] >= CYCLE - 2 * RECENT_CYCLES],
    }


def _check(inputs: Tables) -> Tables:
    from ballotbook.models.fundamentals import fundamentals_model
    from ballotbook.models.predictive import predicted_shares

    shares = [
        predicted_shares(fundamentals_model(rows, PUBLISHED, CYCLE), rows["actual"]).assign(
            office=office
        )
        for office, rows in inputs["races"].groupby("office")
    ]
    return {"shares": pd.concat(shares, ignore_index=True), "polls": _poll_errors(inputs["cells"])}


def _poll_errors(cells: pd.DataFrame) -> pd.DataFrame:
    """How far adjusted polls really missed, and how far the fitted model says that they should."""
    sizes = race_fits.load_poll_sizes(CYCLE)
    parts = [
        rows.assign(
            observed=(adjusted(rows, sizes) - rows["actual"]) ** 2,
            predicted=np.diag(error_covariance(rows, sizes)) + sizes.cycle_miss**2,
        )
        for _, rows in cells.groupby("cycle")
    ]
    table = pd.concat(parts).assign(days=lambda t: np.take(PERIOD_ENDS, t["period"]))
    return np.sqrt(
        table.groupby(["office", "days"])[["observed", "predicted"]].mean()
    ).reset_index()


CHECKS = Artifact(
    name="checks",
    inputs=_inputs,
    build=_check,
    code=(
        *with_imports("ballotbook.models.fundamentals", "ballotbook.forecast.polls"),
        "ballotbook.models.predictive",
        __name__,
    ),
    settings=PUBLISHED.within("fundamentals"),
    needs=(race_fits.poll_fit(CYCLE),),
)
ARTIFACTS = (CHECKS,)
