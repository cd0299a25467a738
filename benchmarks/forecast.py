"""Time the commands, each as a whole process: `python benchmarks/forecast.py`."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from ballotbook import SIMS
from ballotbook.cli import COMMANDS
from ballotbook.paths import DATA

REPEATS = 3
BALLOTBOOK = Path(sys.executable).with_name("ballotbook")


def measure(*command, repeats=REPEATS, **variables):
    """Median seconds and peak gigabytes."""

    def once():
        start = time.perf_counter()
        process = subprocess.Popen(
            [*map(str, command)], stdout=subprocess.DEVNULL, env=os.environ | variables
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{command} failed.")
        return time.perf_counter() - start, usage.ru_maxrss / 1e6

    return np.median([once() for _ in range(repeats)], axis=0)


def report(name, *arguments, **options):
    seconds, memory = measure(BALLOTBOOK, *arguments, **options)
    print(f"{name}: {seconds:.1f} s, {memory:.2f} GB", flush=True)
    return seconds


def many_polls(path, count):
    """Synthetic polls of the real races, by 400 firms."""
    rng, races = np.random.default_rng(0), pd.read_csv(path.parent / "out/races.csv")
    rows = races.query("contested and dem_side == 'D' and rep_side == 'R'").sample(
        count, replace=True, random_state=0
    )
    dem = (94 * rows["dem_share"] + rng.normal(0, 3, count)).round(1)
    day = pd.Timestamp("2026-11-01") - pd.to_timedelta(rng.integers(150, size=count), unit="D")
    firms = [f"Firm {n}" for n in rng.integers(400, size=count)]
    polls = rows[["race_id"]].assign(pollster=firms, end_date=day, dem_pct=dem, rep_pct=94 - dem)
    polls.to_csv(path, index=False)
    return path


def main(home):
    forecast = ["forecast", "--out", home / "out"]
    report("forecast, ten times the draws", *forecast, "--sims", 10 * SIMS, repeats=1)
    ours = report("forecast", *forecast)
    places = pd.read_csv(home / "out/races.csv")["contested"].sum()
    places += len(pd.read_csv(home / "out/counties.csv"))
    draw = f"import numpy; numpy.random.default_rng(0).standard_normal(({SIMS}, {places}))"
    floor, _ = measure(sys.executable, "-c", draw)
    print(f"  which is {ours / floor:.1f} times NumPy's {floor:.2f} s")
    replay = [*forecast, "--as-of", "2026-11-02"]
    report("replay of 2026, with its polls", *replay)
    for count in (500, 5000, 50000):
        polls = many_polls(home / "polls.csv", count)
        report(f"  and {count:,} more", *replay, "--polls", polls, repeats=1)
    report("score", "score", DATA / "2026/results.csv", "--forecast", "v1", "--out", home / "card")
    slowest = max(measure(BALLOTBOOK, name, "--help")[0] for name in COMMANDS)
    print(f"slowest --help: {slowest:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
