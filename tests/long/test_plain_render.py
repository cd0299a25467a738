"""Plain `quarto render`, in a fresh copy, makes the book that `make book` has made."""

import os
import re
import subprocess

import pypdf
from rehearsal import ROOT, copy_project

# How Jupyter names and counts its cells, and how Vega counts the charts that a process has drawn.
INCIDENTAL = (
    r' id="(\w{8}|(cell-)?headlines)"(?= class="cell)| data-execution_count="\d+"|(?<=clip)\d+'
)


def files(book):
    return {path.relative_to(book) for path in book.rglob("*") if path.is_file()}


def content(path):
    if path.suffix == ".pdf":
        return [page.extract_text() for page in pypdf.PdfReader(path).pages]
    if path.suffix in (".html", ".svg"):
        return re.sub(INCIDENTAL, "", path.read_text("utf-8")).split()
    return path.read_bytes()


def test_quarto_alone_makes_the_same_book(tmp_path):
    copy_project(tmp_path)
    for local in ROOT.glob("_quarto.yml.local"):
        (tmp_path / local.name).write_bytes(local.read_bytes())
    variables = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    subprocess.run(
        ["quarto", "render", "--log-level", "warning"], cwd=tmp_path, env=variables, check=True
    )
    ours, plain = ROOT / "_book", tmp_path / "_book"
    assert files(plain) == files(ours) and len(files(ours)) > 300
    assert [
        name for name in sorted(files(ours)) if content(ours / name) != content(plain / name)
    ] == []
