"""The one forecast that every chapter of a rendering describes."""

from datetime import date
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from ballotbook import SEED
from ballotbook.calendar import cycle_of, default_day, election_eve, live_cycle
from ballotbook.election.run import forecast_artifacts, run
from ballotbook.races.result import Forecast
from ballotbook.store import Artifact, Tables

# Chapters run in the book's folder, and put here what the site and the PDF link to.
GENERATED = Path("generated")
VERSION = version("ballotbook")


def day(cycle: int, asked: date | str = "") -> date:
    """The day that a cycle's pages describe, unless another day of that cycle is asked for."""
    if asked and cycle_of(wanted := date.fromisoformat(str(asked))) == cycle:
        return wanted
    return default_day() if cycle == live_cycle() else election_eve(cycle)


def forecast(as_of: date) -> Forecast:
    """Chapters run in several processes, so the first to ask stores the answer for the rest."""
    needs = forecast_artifacts(cycle_of(as_of))
    stored = Artifact(
        f"edition-{as_of}", build=partial(_forecast, as_of), needs=needs, committed=False
    )
    return Forecast(as_of, SEED, **stored.load())


def _forecast(as_of: date, _: Tables) -> Tables:
    return {name: t for name, t in vars(run(as_of)).items() if isinstance(t, pd.DataFrame)}
