"""List the rendered site's passages, for its search. Quarto runs this after each rendering."""

import json
import os
import re
from pathlib import Path
from typing import Any

from lxml import html

# Controls, code, long lists, and what stands on many pages.
UNREAD = (
    "masthead", "tool", "finders", "without-script", "replay", "dense", "sourceCode",
    "chapter-number", "header-section-number",
)  # fmt: skip
# site/js/landing.js looks for the same elements.
PASSAGES = ".//p[not(ancestor::dd)] | .//li[not(p)] | .//dd | .//figcaption | .//tbody/tr"
FEWEST_WORDS = 4


def sections(book: Path, page: Path) -> list[dict[str, Any]]:
    """Each heading's own passages and rows of tables. A defined term is a heading too."""
    main = html.fromstring(page.read_text(encoding="utf-8")).find(".//main")
    unread = [node for name in UNREAD for node in main.find_class(name)]
    for node in [*unread, *main.iter("annotation", "nav", "script")]:
        node.drop_tree()
    chapter = re.sub(r"^Appendix\s\w+\s—\s", "", _text(main.find(".//h1")))
    found: dict[tuple[str, str], dict[str, Any]] = {}
    for node in main.xpath(PASSAGES):
        text = _text(node)
        if len(text.split()) < FEWEST_WORDS:
            continue
        anchor, heading = _heading(node)
        is_term = anchor.startswith("term-")
        place = {"page": page.relative_to(book).as_posix(), "id": anchor, "chapter": chapter}
        empty = {"heading": heading or chapter, "isTerm": is_term, "passages": [], "rows": []}
        section = found.setdefault((anchor, heading), place | empty)
        section["rows" if node.tag == "tr" else "passages"].append(text)
    return list(found.values())


def _heading(node: html.HtmlElement) -> tuple[str, str]:
    """The nearest address above it, if there is one, and the words that head it."""
    term = node.xpath("self::dd/preceding-sibling::dt[1]")
    section = node.xpath("ancestor::section[@id][1]/*[self::h1 or self::h2 or self::h3]")
    ids = node.xpath("ancestor::section[@id][1]/@id | self::dd/preceding-sibling::dt[1]/*/@id")
    headings = term or section
    return ids[-1] if ids else "", _text(headings[0]) if headings else ""


def _text(node: html.HtmlElement) -> str:
    return " ".join(node.text_content().split())


def main(book: Path) -> None:
    pages = [*book.glob("index.html"), *sorted(book.glob("chapters/*.html"))]
    if pages:  # A rendering of the PDF alone has none.
        found = [section for page in pages for section in sections(book, page)]
        text = json.dumps(found, separators=(",", ":"), ensure_ascii=False)
        (book / "generated/site/passages.json").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(os.environ["QUARTO_PROJECT_OUTPUT_DIR"]))
