"""A forecast, as the tables that are published."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from ballotbook.manifest import write_manifest
from ballotbook.output import write_tables
from ballotbook.races.result import Forecast

# All 20,000 draws take 40 MB, so a release or the site keeps a quarter, to a hundredth of a point.
KEPT_DRAWS = 5000


def forecast_tables(forecast: Forecast, compact: bool = False) -> dict[str, pd.DataFrame]:
    tables = {
        "races": forecast.races,
        "counties": forecast.counties,
        "county_votes": forecast.county_votes,
        "states": forecast.states,
        "chambers": forecast.chambers,
        "steps": forecast.steps,
        "draws": forecast.shares.head(KEPT_DRAWS).round(4) if compact else forecast.shares,
        "winners": forecast.winners.head(KEPT_DRAWS) if compact else forecast.winners,
    }
    return {name: table for name, table in tables.items() if not table.empty}


def write_forecast(
    forecast: Forecast, folder: Path, compact: bool = False, user_files: Iterable[Path] = ()
) -> None:
    """`compact` keeps only the first draws, rounded."""
    write_tables(forecast_tables(forecast, compact), folder)
    run = {"as_of": str(forecast.as_of), "seed": forecast.seed, "sims": len(forecast.shares)}
    write_manifest(folder, run, user_files)
