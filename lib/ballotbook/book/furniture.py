"""The parts of the book that are neither chart nor table, each set for the site and the PDF."""

import json
from collections.abc import Sequence
from datetime import date

from jinja2 import Environment, FileSystemLoader

from ballotbook.book import show
from ballotbook.display import words
from ballotbook.publish.edition import GENERATED, VERSION

_templates = Environment(loader=FileSystemLoader("site/templates"), autoescape=True)


def _html(name: str, **values: object) -> str:
    return _templates.get_template(f"{name}.html").render(**values)


def masthead(as_of: date) -> None:
    """Puts the version and date above every page of the site, and below every page of the PDF."""
    edition = f"Version {VERSION} · {words.day(as_of)}"
    GENERATED.mkdir(exist_ok=True)
    (GENERATED / "masthead.html").write_text(_html("masthead", edition=edition), encoding="utf-8")
    show.raw(pdf=f"#metadata({show.typst_text(edition)}) <edition>")


def tool(name: str, **values: object) -> None:
    """The frame of an explorer or the what-if, which the site's scripts fill."""
    show.raw(_html(name, **values))


def headline(text: str) -> None:
    show.raw(_html("headline", text=text), f"#headline({show.typst_text(text)})")


def cards(contents: Sequence[dict[str, object]]) -> None:
    as_json = show.typst_text(json.dumps(contents))
    show.raw(_html("cards", cards=contents), f"#cards(json(bytes({as_json})))")
