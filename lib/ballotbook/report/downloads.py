"""The files that the site offers."""

import shutil
from pathlib import Path

import pandas as pd

from ballotbook.forecast.result import Forecast
from ballotbook.paths import DATA
from ballotbook.pipeline.backtest_tables import backtest_tables
from ballotbook.pipeline.starting_model import starting_forecast
from ballotbook.report import output, tables, words
from ballotbook.report.edition import GENERATED

FOLDER = GENERATED / "downloads"
DICTIONARY = DATA / "dictionary.csv"


def write(forecast: Forecast) -> pd.DataFrame:
    """Writes them, and lists each with a link and its size."""
    shutil.rmtree(FOLDER, ignore_errors=True)
    output.write_tables(backtest_tables(), FOLDER)
    output.write_tables({"starting_model_races": starting_forecast()["races"]}, FOLDER)
    shutil.copy(DICTIONARY, FOLDER)
    output.write_forecast(forecast, FOLDER, compact=True)
    return pd.DataFrame(map(_listing, sorted(FOLDER.iterdir())))


def _listing(path: Path) -> dict[str, object]:
    link = f"[{tables.escape(path.name)}](/{path.as_posix()}){{.site-link}}"
    return {"File": tables.Markup(link), "Kilobytes": words.count(path.stat().st_size / 1000 + 0.5)}
