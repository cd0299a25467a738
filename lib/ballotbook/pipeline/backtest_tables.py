"""The backtests of every model, as the tables that are published."""

import pandas as pd

from ballotbook.pipeline.backtest import backtest_races, backtest_seats
from ballotbook.pipeline.president import backtest_president
from ballotbook.pipeline.turnout_backtest import backtest_turnout
from ballotbook.store import Tables

RACE_COLUMNS = [
    "model", "as_of", "race_id", "dem_win_prob", "dem_share", "share_lo80", "share_hi80",
    "actual_share", "dem_won", "crps", "pit",
]  # fmt: skip


def backtest_tables() -> Tables:
    races = pd.concat([backtest_races(), backtest_president()], ignore_index=True)
    races["as_of"] = races["as_of"].map(lambda day: f"{pd.Timestamp(day):%Y-%m-%d}")
    return {
        "backtest_races": races[RACE_COLUMNS].astype({"dem_won": int}),
        "backtest_seats": backtest_seats().drop(columns=["cycle", "horizon"]),
        "backtest_turnout": backtest_turnout(),
    }
