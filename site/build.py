"""Render the book into _book/: `python site/build.py [AS_OF]`.

`quarto render` makes the same book, but runs the chapters in turn, each in a new kernel and once
for each format. Here they run once, side by side, and Quarto then sets both formats at once.
"""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from weave import FORMATS, weave

BOOK = Path("_book")
# All that Quarto reads or publishes, but for the chapters.
RESOURCES = ("_quarto.yml", "references.bib", "site", "lib", "data/corrections", "generated")
# Each repeats the imports, and holds over a gigabyte.
WORKERS = min(os.cpu_count() or 1, 4)


def build(as_of: str = "") -> None:
    chapters = [Path("index.qmd"), *Path("chapters").glob("[!_]*.qmd")]
    # The longest first, so that no core waits long at the end.
    chapters.sort(key=lambda chapter: -chapter.stat().st_size)
    with ProcessPoolExecutor(WORKERS) as pool:
        texts = pool.map(partial(weave, parameters={"as_of": as_of}), chapters)
        woven = dict(zip(chapters, texts, strict=True))
    print("Setting the site and the PDF", flush=True)
    with TemporaryDirectory() as stage, ThreadPoolExecutor() as threads:
        site, pdf = threads.map(partial(typeset, woven, Path(stage)), FORMATS)
        shutil.rmtree(BOOK, ignore_errors=True)
        for project in (site, pdf):
            shutil.copytree(project / BOOK, BOOK, dirs_exist_ok=True)
        # With these, Quarto can render one page again and still resolve its cross-references.
        shutil.copytree(site / ".quarto/xref", ".quarto/xref", dirs_exist_ok=True)
    print(f"Wrote them to {BOOK}")


def typeset(woven: dict[Path, dict[str, str]], stage: Path, to: str) -> Path:
    """In a copy of the project, since two Quartos cannot share one."""
    project = stage / to
    (project / "chapters").mkdir(parents=True)
    for chapter, texts in woven.items():
        (project / chapter).write_text(texts[to], encoding="utf-8")
    for name in RESOURCES:
        (shutil.copytree if Path(name).is_dir() else shutil.copy)(name, project / name)
    command = ["quarto", "render", "--to", to, "--log-level", "warning"]
    subprocess.run(command, cwd=project, check=True)
    return project


if __name__ == "__main__":
    build(*sys.argv[1:])
