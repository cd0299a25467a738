"""Time an update with 5,000 invented polls, and the book after it: `python benchmarks/update.py`.

It works in a copy of the project, first with one earlier day on record and then with 600.
"""

import resource
import shutil
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

import pandas as pd

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import rehearsal

POLLS, DAYS = 5000, 600
NOMINATED, TODAY = date(2028, 10, 1), date(2028, 10, 25)


def timed(name, work, *arguments):
    def now():
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), used.ru_utime + used.ru_stime

    clock, processor = now()
    work(*arguments)
    print(f"{name}: {now()[0] - clock:.1f} s, {now()[1] - processor:.1f} s of CPU", flush=True)


def main(home):
    cycle = rehearsal.Rehearsal(home)
    rehearsal.nominees(cycle, NOMINATED)
    rehearsal.early_polls(cycle, NOMINATED)
    cycle.update(NOMINATED)
    rehearsal.flood(cycle, TODAY, POLLS)
    shutil.copytree(cycle.folder, home / "before")
    for days in (1, DAYS):
        for stale in (cycle.folder, home / "generated", home / "cache"):
            shutil.rmtree(stale, ignore_errors=True)
        shutil.copytree(home / "before", cycle.folder)
        said = (cycle.folder / f"published/{NOMINATED}.csv").read_text()
        for day in pd.date_range(end=NOMINATED - timedelta(1), periods=days - 1).date:
            (cycle.folder / f"published/{day}.csv").write_text(
                said.replace(f"{NOMINATED}", f"{day}")
            )
        timed(f"update, with {days} on record", cycle.update, TODAY)
        timed("  the book after it, with nothing cached", cycle.build)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
