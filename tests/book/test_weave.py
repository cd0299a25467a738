"""`make book` runs the chapters itself, so it is held to what Quarto's own engine makes."""

import re
import subprocess
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest
from weave import weave

pytestmark = pytest.mark.book

PART = """
```{python}
#| tags: [parameters]
#| include: false
day = "the usual day"
```
"""
CHAPTER = """---
execute:
  echo: false
---

{{< include _part.qmd >}}

```{python}
import numpy as np
from IPython.display import Markdown, display

display(Markdown("*First*"))
```

On `{python} day`, `{python} 2 + 3` and `{python} "*D+1.5*, [a](b) -- _c_ O'Neil"` stay as typed.

```{python}
#| echo: true
shown = np.pi
```

```{python}
#| include: false
display(Markdown("Hidden"))
```
"""


@pytest.fixture(scope="module")
def woven():
    """In a process of its own, since IPython takes over the one that it runs in."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        yield lambda path, **parameters: pool.submit(weave, path, parameters).result()


def page(path, *options):
    subprocess.run(["quarto", "render", path, "--to", "html", "--quiet", *options], check=True)
    body = path.with_suffix(".html").read_text("utf-8").partition("<main")[2].partition("</main")[0]
    return re.sub(r' (id|data-execution_count)="\w+"', "", body).split()


def test_a_woven_chapter_gives_the_page_that_quarto_does(tmp_path, woven):
    (tmp_path / "_part.qmd").write_text(PART)
    (chapter := tmp_path / "chapter.qmd").write_text(CHAPTER)
    texts = woven(chapter, day="another day")
    (ours := tmp_path / "woven.qmd").write_text(texts["html"])
    assert page(ours) == page(chapter, "-P", "day:another day")
    assert "another day" in texts["html"] and "np.pi" in texts["html"]
    assert "*First*" in texts["typst"] and "np.pi" not in texts["typst"]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ("assert 1 > 2", "This cell failed"),
        ("left_by_another_chapter", "This cell failed"),
        ("print('lost')", "ballotbook.book.show"),
        ("2 + 2", "ballotbook.book.show"),
        ("#| fig-cap: Lost\n1", "fig-cap"),
    ],
)
def test_nothing_is_passed_over_in_silence(tmp_path, woven, cell, message):
    chapter = tmp_path / "chapter.qmd"
    chapter.write_text("```{python}\nleft_by_another_chapter = None\n```\n")
    woven(chapter)
    chapter.write_text(f"```{{python}}\n{cell}\n```\n")
    with pytest.raises((RuntimeError, ValueError), match=message):
        woven(chapter)
