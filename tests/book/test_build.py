import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from book.notebooks import ROOT
from build import BOOK, NUMBERING, SOURCES


@pytest.mark.book
def test_one_page_is_rendered_again_and_the_rest_are_kept(book, tmp_path):
    for path in map(Path, [*SOURCES, NUMBERING, BOOK]):
        (shutil.copytree if (ROOT / path).is_dir() else shutil.copy)(ROOT / path, tmp_path / path)
    with (tmp_path / "chapters/glossary.qmd").open("a", encoding="utf-8") as chapter:
        chapter.write("\nA new sentence, with `{python} 6 * 7` in it: @sec-house.\n")
    command = [sys.executable, "site/build.py", "chapters/glossary.qmd"]
    subprocess.run(command, cwd=tmp_path, check=True)

    old, new = (
        {page.name: page.read_text("utf-8") for page in folder.rglob("*.html")}
        for folder in (book, tmp_path / BOOK)
    )
    assert 'A new sentence, with 42 in it: <a href="house.html"' in new["glossary.html"]
    assert [name for name in old if old[name] != new.get(name)] == ["glossary.html"]
    assert (tmp_path / BOOK / "ballot-book.pdf").is_file()
