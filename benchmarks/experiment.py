"""Time a reviewer's experiments, with the sources at hand: `python benchmarks/experiment.py`."""

import sys
import tempfile
from pathlib import Path

from forecast import measure, report

from ballotbook.paths import cache_folder

DESIGN = "import ballotbook as bb; design = bb.design(priors={'state': (0.08, 0.1)}); "

for name, call in (
    ("a new forecast", "forecast(design=design)"),
    ("the autumn's backtests", "experiment(design)"),
    ("every horizon's", "experiment(design, whole_campaign=True)"),
):
    seconds, _ = measure(sys.executable, "-c", f"{DESIGN}bb.{call}", repeats=1)
    print(f"from a changed prior to {name}: {seconds:.0f} s", flush=True)

with tempfile.TemporaryDirectory() as cache:
    (Path(cache) / "sources").symlink_to(cache_folder() / "sources")
    replay = ["forecast", "--as-of", "2022-10-01", "--out", Path(cache) / "out"]
    report("first replay of a past cycle", *replay, repeats=1, BALLOTBOOK_CACHE=cache)
