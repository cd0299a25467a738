"""The what-if's error against a very large simulation, and its time from click to paint.

Run `python benchmarks/what_if.py error [YEAR [MILLIONS]]`, or `make preview` and then
`python benchmarks/what_if.py time`.
"""

import shutil
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from book.scenarios import compared

from ballotbook.publish import edition

TIMED = """async (n) => {
  const start = performance.now();
  ACTION;
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  return performance.now() - start;
}"""
CLICK = TIMED.replace("ACTION", "document.querySelectorAll('.calls .party-D')[n].click()")
SWING = TIMED.replace(
    "ACTION",
    "Object.assign(document.querySelector('[name=black]'), {value: n})"
    ".dispatchEvent(new Event('input', {bubbles: true}))",
)


def error(year: str = "2028", millions: str = "4") -> None:
    with TemporaryDirectory() as folder:
        table = compared(edition.day(int(year)), 200, round(float(millions) * 1e6), Path(folder))
    print(f"{len(table)} scenarios; declined: {table.index[table['error'].isna()].tolist()}")
    for least in (20_000, 5000):
        errors = 100 * table.loc[table["matches"] >= least, "error"]
        print(
            f"{len(errors)} met {least:,} times or more: the worst office is out by "
            f"{errors.mean():.2f} in 100 on average, and {errors.max():.2f} at most"
        )


def time() -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto("http://127.0.0.1:8000/chapters/what-if.html")
        page.wait_for_selector(".calls button")
        clicks = [page.evaluate(CLICK, click % 3) for click in range(20)]
        swings = [page.evaluate(SWING, points) for points in range(1, 21)]
    for name, times in {"A click": clicks, "A swing": swings}.items():
        print(f"{name}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")


{"error": error, "time": time}[sys.argv[1]](*sys.argv[2:])
