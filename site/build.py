"""Render the book into _book/.

`quarto render` makes the same book, but runs the chapters in turn, each in a new kernel and once
for each format. Here they run once, side by side, and Quarto then sets both formats at once.
"""

import os
import shutil
import subprocess
import sys
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from weave import FORMATS, weave

BOOK = Path("_book")
# All that Quarto reads or publishes.
SOURCES = (
    *map(str, Path().glob("_quarto.yml*")), "index.qmd", "chapters", "references.bib", "site",
    "lib", "data/corrections", "data/sources.toml", *map(str, Path("data").glob("[0-9]*")),
    "generated",
)  # fmt: skip
# With this, one page can be rendered again and still resolve its cross-references.
NUMBERING = Path(".quarto/xref")
# Each repeats the imports, so more would gain little.
WORKERS = min(os.cpu_count() or 1, 4)


def build(as_of: str, page: Path | None, no_pdf: bool) -> None:
    """The whole book, or only the site, or one `page` of it."""
    chapters = [Path("index.qmd"), *Path("chapters").glob("[!_]*.qmd")]
    if page and page not in chapters:
        sys.exit(f"{page} is not a chapter.")
    # The longest first, so that no core waits long at the end.
    chosen = [page] if page else sorted(chapters, key=lambda chapter: -chapter.stat().st_size)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with ProcessPoolExecutor(WORKERS) as pool:
        texts = pool.map(partial(weave, parameters={"as_of": as_of}), chosen)
        woven = dict(zip(chosen, texts, strict=True))
    print("Setting the type", flush=True)
    with TemporaryDirectory() as stage, ThreadPoolExecutor() as threads:
        formats = FORMATS[:1] if page or no_pdf else FORMATS
        projects = list(threads.map(partial(typeset, woven, Path(stage), page), formats))
        shutil.rmtree(BOOK, ignore_errors=True)
        for project in projects:
            shutil.copytree(project / BOOK, BOOK, dirs_exist_ok=True)
        shutil.copytree(projects[0] / NUMBERING, NUMBERING, dirs_exist_ok=True)
    print(f"Wrote {BOOK}")


def typeset(woven: dict[Path, dict[str, str]], stage: Path, page: Path | None, to: str) -> Path:
    """In a copy of the project, since two Quartos cannot share one."""
    project = stage / to
    project.mkdir()
    for path in [*map(Path, SOURCES), *([NUMBERING, BOOK] if page else [])]:
        (shutil.copytree if path.is_dir() else shutil.copy)(path, project / path)
    for chapter, texts in woven.items():
        (project / chapter).write_text(texts[to], encoding="utf-8")
    command = ["quarto", "render", str(page or "."), "--to", to, "--log-level", "warning"]
    subprocess.run(command, cwd=project, check=True)
    return project


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--as-of", default="")
    parser.add_argument("--no-pdf", action="store_true")
    parser.add_argument("page", nargs="?", type=Path)
    build(**vars(parser.parse_args()))
