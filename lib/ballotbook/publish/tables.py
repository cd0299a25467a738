"""The backtests of every model, as the tables that are published."""

import pandas as pd

from ballotbook.election.backtest import backtest
from ballotbook.election.turnout_backtest import backtest_turnout
from ballotbook.rivals.binomial.fits import BINOMIAL
from ballotbook.rivals.combining import combining_backtest
from ballotbook.store import Tables

RACE_COLUMNS = [
    "model", "as_of", "race_id", "dem_win_prob", "dem_share", "share_lo80", "share_hi80",
    "actual_share", "dem_won", "crps", "pit", "horizon",
]  # fmt: skip
SEAT_COLUMNS = [
    "model", "as_of", "office", "dem_seats", "seats_lo80", "seats_hi80", "actual_seats",
    "seat_log_score",
]  # fmt: skip
NATIONAL_COLUMNS = ["as_of", "office", "share", "lo80", "hi80", "actual", "horizon", "crps", "pit"]


def backtest_tables() -> Tables:
    races = pd.concat([backtest("races"), combining_backtest("races"), BINOMIAL.load()["races"]])
    seats = pd.concat([backtest("seats"), combining_backtest("seats")])
    return {
        "backtest_races": races[RACE_COLUMNS].astype({"dem_won": int}),
        "backtest_seats": seats[SEAT_COLUMNS],
        "backtest_national": backtest("national").query("model == 'final'")[NATIONAL_COLUMNS],
        "backtest_turnout": backtest_turnout(),
    }
