"""Nothing that happened after a forecast's date can reach it."""

import subprocess
import sys
from datetime import date

import pandas as pd
import pytest

from ballotbook.election.run import make_cycle
from ballotbook.history.view import View
from ballotbook.races.ballots import folder_tables
from ballotbook.races.fits import learned, past
from ballotbook.races.inputs import day_polls, known_ratings
from ballotbook.races.simulate import simulate

DAY = date(2026, 10, 1)

# In a process of its own, since tables are kept in memory once read.
FINGERPRINTS = """
import sys
from datetime import date

import numpy as np

from ballotbook import store

DAY, CORRUPT, keep = np.datetime64("2022-10-01"), sys.argv[1] == "corrupt", store.cached


def scrambled(table, later, column):
    factor = np.random.default_rng(0).uniform(0.3, 1, len(table))
    return table.assign(**{column: table[column].mask(later, table[column] * factor)})


def damaged(name, table):
    if name == "read_returns":
        later = table["date"] > DAY
        # Landslides, since a chance tie with an older margin would blur which race is meant
        # in the one poll file that has no years.
        table.loc[later & (table["party"] == "D"), "votes"] *= 1000
        most = table.groupby(["office", "date", "state", "seat", "special"])["votes"]
        table["won"] = table["won"].mask(later, table["votes"] == most.transform("max"))
    elif name == "_answers":
        table = scrambled(table, table["end_date"] > DAY, "pct")
    elif name == "read_district_leans":
        table = scrambled(table, table["election"] > 2022, "dem_share")
    return table


def cached(make):
    if make.__module__.startswith("ballotbook.sources.") or make.__name__ == "_answers":
        return lambda *args: damaged(make.__name__, keep(make)(*args))
    once = store.remembered(make)
    return lambda *args: once(*args).copy()


store.cached = cached if CORRUPT else keep
from ballotbook.election.predictions import outcomes
from ballotbook.election.run import tables_by_day
from ballotbook.fingerprint import hash_tables
from ballotbook.races.fits import known

print(hash_tables(known(2022)), hash_tables(tables_by_day([date(2022, 10, 1)])))
print(hash_tables(tables_by_day([date(2022, 11, 7)])), hash_tables({"won": outcomes(2022)}))
"""


def test_corrupting_later_polls_and_ratings_leaves_a_folders_forecast_unchanged(data):
    def races(corrupt_after):
        for name, day, column, wrong in (
            ("race_polls", "end_date", "rep_pct", "33"),
            ("expert_ratings", "as_of", "rating", "Toss-up"),
        ):
            table = pd.read_csv(data / "2026" / f"{name}.csv", dtype=str)
            is_later = (table[day] > corrupt_after) & table["race_id"].str.contains("NC|OH|TX")
            table.loc[is_later, column] = wrong
            table.to_csv(data / "2026" / f"{name}.csv", index=False)
        tables = folder_tables(2026, DAY, stored_past) | {"ratings": known_ratings(View(DAY), 2026)}
        tables["polls"] = day_polls(tables["races"], DAY).polls
        return simulate(make_cycle(DAY, tables, fit=fit), None, 500, 0).races

    stored_past, fit = past(2026).load(), learned(2026).load()
    clean = races("2027-01-01")
    pd.testing.assert_frame_equal(races("2026-10-01"), clean)
    assert not races("2026-09-20").equals(clean)


@pytest.mark.sources
def test_corrupting_the_sources_after_the_day_changes_no_fit_and_no_backtest():
    """The damage is done to what the readers return, so every table of history is made anew."""

    def fingerprints(state):
        run = subprocess.run([sys.executable, "-c", FINGERPRINTS, state], capture_output=True)
        assert run.returncode == 0, run.stderr
        return run.stdout.split()

    clean, corrupted = fingerprints("clean"), fingerprints("corrupt")
    assert corrupted[:-2] == clean[:-2]
    # The damage is real: election eve's polls and the results both show it.
    assert corrupted[-2] != clean[-2] and corrupted[-1] != clean[-1]
