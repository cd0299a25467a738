"""What a chapter displays. Each call writes Markdown that serves both the site and the PDF."""

import ast
import html
import inspect
import json
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import Markdown, display

from ballotbook.book import sharing
from ballotbook.display import drawing, tables, theme, words
from ballotbook.fingerprint import SOURCE
from ballotbook.publish.edition import GENERATED

# Labels of more characters than this are given room on a phone, even if their table then scrolls.
LONG_LABEL = 22
FIGURES, WIDTHS = GENERATED / "figures", (theme.WIDE, theme.NARROW)


def markdown(text: str) -> None:
    display(Markdown(text))


def note(text: str) -> None:
    """Small print, in Markdown."""
    markdown(f"::: note\n{text}\n:::")


def raw(site: str = "", pdf: str = "") -> None:
    """HTML for the site and Typst for the PDF."""
    markdown(_raw_blocks(site, pdf))


def _raw_blocks(site: str, pdf: str = "") -> str:
    blocks = {"html": site, "typst": pdf}
    return "\n\n".join(f"````{{={to}}}\n{text}\n````" for to, text in blocks.items() if text)


def typst_text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def chart(
    figure: drawing.Chart | drawing.Drawing,
    title: str,
    alt: str,
    note: str = "",
    shared: sharing.Image | None = None,
) -> None:
    """`title` says what to see, and `alt` describes the chart to one who cannot see it."""
    files = [drawing.save(drawing.specify(figure, width), FIGURES) for width in WIDTHS]
    link = ""
    if shared:
        image = shared.of_chart(files[0], _size(files[0]), title, note)
        link = f' <a class="share" href="/{image.as_posix()}">Image to share</a>'
    _figure(files, title, alt, note, link)


def plot(draw: Callable[[int], Any], title: str, alt: str, note: str = "") -> None:
    """As `chart`, for a function that draws a matplotlib figure to a width."""
    _figure([drawing.save_plot(draw(width), FIGURES) for width in WIDTHS], title, alt, note)


def _figure(files: list[Path], title: str, alt: str, note: str, link: str = "") -> None:
    wide, narrow = files
    small_print = f'<p class="note">{html.escape(note)}{link}</p>' if note or link else ""
    arguments = ", ".join(map(typst_text, [f"/{wide.as_posix()}", title, alt, note]))
    raw(
        f'<figure class="chart"><figcaption>{html.escape(title)}</figcaption>'
        f"{_image(wide, 'wide', alt)}{_image(narrow, 'narrow', alt)}{small_print}</figure>",
        f"#chart({arguments}, {min(_size(wide)[0] / theme.WIDE, 1):.0%})",
    )


def _size(svg: Path) -> tuple[float, float]:
    width, height = re.findall(r'width="(.+?)" height="(.+?)"', svg.read_text("utf-8")[:400])[0]
    return float(width), float(height)


def _image(path: Path, kind: str, alt: str) -> str:
    """Its size is stated, so that the page does not jump as it loads."""
    width, height = _size(path)
    return (
        f'<img class="{kind}" src="/{path.as_posix()}" width="{width:.0f}" height="{height:.0f}" '
        f'loading="lazy" alt="{html.escape(alt)}">'
    )


def table(
    frame: pd.DataFrame,
    title: str,
    formats: tables.Formats | None = None,
    note: str = "",
    folded_under: str = "",
) -> None:
    shown = _table(frame, title, formats, note)
    markdown(_folded(shown, html.escape(folded_under)) if folded_under else shown)


def more(frame: pd.DataFrame, title: str, folded_under: str) -> None:
    """The rest of a long table, folded on the site and left out of the PDF."""
    markdown(_on_the_site(_folded(_table(frame, title, None, ""), html.escape(folded_under))))


def _folded(content: str, summary: str) -> str:
    """One piece of Markdown, since Quarto closes any tag that an output leaves open."""
    opening = _raw_blocks(f"<details><summary>{summary}</summary>")
    return f"{opening}\n\n{content}\n\n{_raw_blocks('</details>')}"


def _table(frame: pd.DataFrame, title: str, formats: tables.Formats | None, note: str) -> str:
    is_long = any(len(str(label)) > LONG_LABEL for label in frame.iloc[:, 0])
    roomy = " .long-labels" if is_long else ""
    cells = f"```{{=table}}\n{tables.markdown(frame, formats)}\n```"  # for site/tables.lua
    parts = [
        f"::: table-title\n{tables.escape(title)}\n:::",
        f'::: {{.table-scroll{roomy} tabindex="0"}}\n{cells}\n:::',
        f"::: note\n{tables.escape(note)}\n:::" if note else "",
    ]
    return "\n\n".join([":::: data-table", *parts, "::::"])


def source(*targets: Callable[..., Any] | str) -> None:
    """The code that runs: a function, "module:name" or a whole "module".

    The site folds each listing, under a link to its file. The PDF only names them.
    """
    listings, places = [], []
    for target in targets:
        if not isinstance(target, str):
            function = inspect.unwrap(target)
            target = f"{function.__module__}:{function.__qualname__}"
        module, _, name = target.partition(":")
        path = f"lib/{module.replace('.', '/')}.py"
        summary = f"The code that runs: <code>{name}</code> in " if name else "The code that runs: "
        link = f"::: note\n[Open the file](/{path})\n:::"
        code = f"````python\n{_definition(SOURCE[module].decode(), name)}\n````"
        listings.append(_folded(f"{link}\n\n{code}", f"{summary}<code>{path}</code>"))
        places.append(f"{name} in {path}" if name else path)
    in_print = typst_text(f"The code that runs: {'; '.join(places)}.")
    markdown(_on_the_site("\n\n".join(listings)) + "\n\n" + _raw_blocks("", f"#note({in_print})"))


def _definition(text: str, name: str) -> str:
    if not name:
        return text.strip()
    node: Any = ast.parse(text)
    for part in name.split("."):
        node = {getattr(child, "name", None): child for child in node.body}[part]
    first = min(line.lineno for line in [node, *node.decorator_list])
    return "\n".join(text.splitlines()[first - 1 : node.end_lineno])


def _on_the_site(content: str) -> str:
    return f'::::: {{.content-visible when-format="html"}}\n{content}\n:::::'


def diagnostics(fits: pd.DataFrame) -> None:
    bulk, tail = (words.count(fits[name].min()) for name in ("ess_bulk", "ess_tail"))
    markdown(
        f"Over {len(fits)} fits there is a worst R-hat of {fits['rhat'].max():.3f}, a least "
        f"effective sample size of {bulk} in the bulk and {tail} in the tails, and "
        f"{fits['divergences'].sum()} divergences."
    )


def headlines(numbers: Mapping[str, object]) -> None:
    """The chapter's key figures, which the tests compare with those in tests/book/headlines/."""
    frame = pd.DataFrame({"Figure": list(numbers), "Value": [str(n) for n in numbers.values()]})
    # In print they would often take a page to themselves.
    markdown(_on_the_site(_table(frame, "This chapter in numbers", None, "")))
