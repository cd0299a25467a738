"""ballotbook backtest"""

from pathlib import Path

from ballotbook.pipeline.backtest_tables import backtest_tables
from ballotbook.report.output import all_or_nothing, write_tables


def backtest(*, out: Path) -> None:
    """Write the walk-forward backtests of races, seats and county turnout.

    Example: `ballotbook backtest --out backtests`

    Parameters
    ----------
    out
        The folder to write into.
    """
    with all_or_nothing(out) as folder:
        tables = backtest_tables()
        write_tables(tables, folder)
    for name, table in tables.items():
        print(f"Wrote {len(table):,} rows to {out / name}.csv")
