"""ballotbook backtest"""

from pathlib import Path


def backtest(*, out: Path) -> None:
    """Write the walk-forward backtests of races, seats, national votes and county turnout.

    Example: `ballotbook backtest --out backtests`

    Parameters
    ----------
    out
        The folder to write into.
    """
    from ballotbook.output import write_tables, writing
    from ballotbook.publish.tables import backtest_tables

    with writing(out, "backtest") as folder:
        tables = backtest_tables()
        write_tables(tables, folder)
    for name, table in tables.items():
        print(f"Wrote {len(table):,} rows to {out / name}.csv")
