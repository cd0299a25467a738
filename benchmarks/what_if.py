"""How long a what-if takes from click to paint, in the rendered site.

Run `make preview`, and then `python benchmarks/what_if.py`.
"""

import shutil
import statistics

from playwright.sync_api import sync_playwright

CLICK = """async () => {
  const start = performance.now();
  document.querySelector(".calls button").click();
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  return performance.now() - start;
}"""

with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    page.goto("http://127.0.0.1:8000/chapters/what-if.html")
    page.wait_for_selector(".calls button")
    times = [page.evaluate(CLICK) for _ in range(20)]
print(f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")
