"""The parts of the book that are neither chart nor table, each set for the site and the PDF."""

import json
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from ballotbook.book import show
from ballotbook.book.sharing import site_url
from ballotbook.book.templates import filled
from ballotbook.calendar import cycle_of, has_results
from ballotbook.display import words
from ballotbook.publish.edition import GENERATED, VERSION


def masthead(as_of: date) -> None:
    """Puts the version and date above every page of the site, and below every page of the PDF."""
    version, day = f"Version {VERSION}", words.day(as_of)
    GENERATED.mkdir(exist_ok=True)
    text = filled("masthead.html", version=version, day=day)
    (GENERATED / "masthead.html").write_text(text, encoding="utf-8")
    show.raw(pdf=f"#metadata({show.typst_text(f'{version} · {day}')}) <edition>")


def head(description: str, image: Path) -> None:
    """Gives every page of the site its link to the feed, and its preview tags."""
    tags = filled("head.html", description=description, image=image.as_posix(), site=site_url())
    (GENERATED / "head.html").write_text(tags, encoding="utf-8")


def tool(name: str, **values: object) -> None:
    """The frame of an explorer or the what-if, which the site's scripts fill."""
    show.raw(filled(f"{name}.html", **values))


def headline(dateline: str, text: str) -> None:
    in_print = f"#headline({show.typst_text(dateline)}, {show.typst_text(text)})"
    show.raw(filled("headline.html", dateline=dateline, text=text), in_print)


def cards(contents: Sequence[dict[str, object]]) -> None:
    as_json = show.typst_text(json.dumps(contents))
    show.raw(filled("cards.html", cards=contents), f"#cards(json(bytes({as_json})))")


def if_over(as_of: date) -> None:
    """Once a cycle's results are in, its pages say that their odds are no longer a forecast."""
    if has_results(cycle_of(as_of)):
        show.markdown(
            f"::: {{.note .over}}\n**The election is over.** These odds are a replay as of "
            f"{words.day(as_of)}, worked out after the vote. "
            "[The verdict](/chapters/record.qmd#verdict) has the scores.\n:::"
        )
