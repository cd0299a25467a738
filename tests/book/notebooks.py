"""Run each chapter as a notebook, and compare its headline numbers with the committed ones.

`python tests/book/notebooks.py check` compares, through nbval, and `record` rewrites them.
"""

import re
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat.v4 as notebooks

ROOT = Path(__file__).resolve().parents[2]
HEADLINES = Path(__file__).parent / "headlines"
LABEL = "#| label: headlines"


def chapters():
    found = [ROOT / "index.qmd", *sorted(ROOT.glob("chapters/[!_]*.qmd"))]
    return [path for path in found if cells(path)]


def cells(chapter):
    text = re.sub(
        r"\{\{< include (\S+) >\}\}",
        lambda include: (chapter.parent / include[1]).read_text(encoding="utf-8"),
        chapter.read_text(encoding="utf-8"),
    )
    return re.findall(r"^```\{python\}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def notebook(chapter, headlines=None):
    """Every cell runs, but only the headlines cell has an output to match."""
    sources = [f"import os; os.chdir({str(ROOT)!r})", *cells(chapter)]
    ignored = {"tags": ["nbval-ignore-output"]}
    book = notebooks.new_notebook(
        cells=[notebooks.new_code_cell(source, metadata=ignored) for source in sources]
    )
    shown = {
        "text/markdown": headlines or "",
        "text/plain": "<IPython.core.display.Markdown object>",
    }
    headline_cell(book).update(
        metadata={}, execution_count=1, outputs=[notebooks.new_output("display_data", shown)]
    )
    return book


def headline_cell(book):
    (cell,) = (cell for cell in book.cells if LABEL in cell.source)
    return cell


def committed(chapter):
    return (HEADLINES / f"{chapter.stem}.md").read_text(encoding="utf-8").removesuffix("\n")


def nbval(books, folder, *options):
    folder.mkdir(exist_ok=True)
    paths = [folder / f"{name}.ipynb" for name in books]
    for path, book in zip(paths, books.values(), strict=True):
        path.write_text(notebooks.writes(book), encoding="utf-8")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", *options, *paths]
    return subprocess.run(command, check=False).returncode


def check():
    books = {chapter.stem: notebook(chapter, committed(chapter)) for chapter in chapters()}
    return nbval(books, ROOT / "_notebooks", "-n", "2", "--dist", "loadscope")


def record():
    for chapter in chapters():
        (output,) = headline_cell(nbclient.execute(notebook(chapter))).outputs
        text = output["data"]["text/markdown"] + "\n"
        (HEADLINES / f"{chapter.stem}.md").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    sys.exit({"check": check, "record": record}[sys.argv[1]]())
