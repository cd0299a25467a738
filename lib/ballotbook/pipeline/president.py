"""The presidential forecast, backtest and ledger, as commands and chapters ask for them."""

from datetime import date

import pandas as pd

from ballotbook.history.view import View
from ballotbook.pipeline.president_backtest import BACKTEST, REPLAY
from ballotbook.pipeline.president_binomial import BINOMIAL
from ballotbook.pipeline.president_fits import FITS
from ballotbook.pipeline.president_ledger import LEDGER
from ballotbook.pipeline.president_run import SEED, SIMS, run_president
from ballotbook.store import Tables

ARTIFACTS = (*FITS, BACKTEST, REPLAY, BINOMIAL)
STUDIES = (LEDGER,)


def president_tables(as_of: date, sims: int = SIMS, seed: int = SEED) -> Tables:
    """A replay's tables by file stem. Past polls are not shipped, so it fetches the sources."""
    forecast = run_president(View(as_of), sims, seed)
    return {
        "races": forecast.races,
        "chambers": forecast.chambers,
        "states": forecast.states,
        "draws": forecast.shares,
    }


def backtest_president() -> pd.DataFrame:
    """Every election from 2000, as of 1 October and of its eve. `binomial` covers the 50 states."""
    tables = (artifact.load()["races"] for artifact in (BACKTEST, LEDGER, BINOMIAL))
    return pd.concat(tables, ignore_index=True)


def president_ledger() -> pd.DataFrame:
    return LEDGER.load()["ledger"]
