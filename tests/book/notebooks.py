"""Run each chapter as a notebook, and compare its headlines and main tables with those committed.

`make test` compares them, through nbval, and `make headlines` rewrites them. Both run in a
copy of the project whose live folder is as on its first day, so that no update can move a figure.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbclient
import nbformat.v4 as notebooks
from rehearsal import Copy
from weave import CODE, with_includes

ROOT = Path(__file__).resolve().parents[2]
HEADLINES = Path(__file__).parent / "headlines"
# Longer tables are lists, such as that of every race.
MOST_ROWS = 30
NOT_A_TABLE, SKIPPED = r"(?s)\A.*(<figure|<script|````python).*", "A figure or a listing."
# A win number in the millions can differ by a vote with the processor, or its number of threads.
LAST_DIGITS = r"(?<=\d{3},)\d{3}(?![,\d])"


def chapters():
    found = [ROOT / "index.qmd", *sorted(ROOT.glob("chapters/[!_]*.qmd"))]
    return [path for path in found if cells(path)]


def cells(chapter):
    found = CODE.finditer(with_includes(chapter))
    return [code["options"] + code["cell"] for code in found if not code["inline"]]


def frozen(home):
    """Makes the copy, and gives the cell that moves a notebook into it."""
    copy = Copy(home)
    if (ROOT / "generated/figures").exists():  # A chart that is drawn already is not drawn again.
        shutil.copytree(ROOT / "generated/figures", home / "generated/figures")
    return (
        f"import os, sys; os.chdir({str(home)!r}); sys.path.insert(0, {str(home / 'lib')!r})\n"
        f"os.environ['BALLOTBOOK_CACHE'] = {copy.variables['BALLOTBOOK_CACHE']!r}"
    )


def notebook(chapter, opening, recorded=""):
    """Every cell runs, and those whose outputs are `recorded` must match them."""
    sources = [opening, *cells(chapter)]
    ignored = {"tags": ["nbval-ignore-output"]}
    book = notebooks.new_notebook(
        cells=[notebooks.new_code_cell(source, metadata=ignored) for source in sources]
    )
    _, *parts = re.split(r"\n?<!-- cell (\d+) -->\n", recorded)
    for number, text in zip(parts[::2], parts[1::2], strict=True):
        shown = {"text/markdown": text, "text/plain": "<IPython.core.display.Markdown object>"}
        cell = book.cells[int(number)]
        cell.update(metadata={}, execution_count=1)
        cell.outputs.append(notebooks.new_output("display_data", shown))
    return book


def main_outputs(book):
    """Those of each cell that shows a table of modest length."""
    for number, cell in enumerate(book.cells):
        shown = [output.get("data", {}).get("text/markdown", "") for output in cell.outputs]
        texts = [re.sub(NOT_A_TABLE, SKIPPED, text) for text in shown]
        is_listing = re.search(r"downloads\.(write|released|DICTIONARY)", cell.source)
        if (
            0 < max((text.count("\n| ") for text in texts), default=0) <= MOST_ROWS
            and not is_listing
        ):
            yield from (f"<!-- cell {number} -->\n{text}\n" for text in texts)


def committed(chapter):
    return (HEADLINES / f"{chapter.stem}.md").read_text(encoding="utf-8").removesuffix("\n")


def nbval(books, folder, *options):
    folder.mkdir(exist_ok=True)
    paths = [folder / f"{name}.ipynb" for name in books]
    for path, book in zip(paths, books.values(), strict=True):
        path.write_text(notebooks.writes(book), encoding="utf-8")
    rules = {NOT_A_TABLE: SKIPPED, LAST_DIGITS: "nnn"}
    text = "".join(f"regex: {pattern}\nreplace: {mask}\n" for pattern, mask in rules.items())
    (folder / "skip.cfg").write_text(text)
    options += ("--nbval-sanitize-with", folder / "skip.cfg")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", *options, *paths]
    return subprocess.run(command, check=False).returncode


def check(home):
    opening = frozen(home)
    books = {path.stem: notebook(path, opening, committed(path)) for path in chapters()}
    return nbval(books, ROOT / "_notebooks", "-n", "2", "--dist", "loadscope")


def record(home):
    opening = frozen(home)
    for chapter in chapters():
        text = "".join(main_outputs(nbclient.execute(notebook(chapter, opening))))
        (HEADLINES / f"{chapter.stem}.md").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        sys.exit({"check": check, "record": record}[sys.argv[1]](Path(folder)))
