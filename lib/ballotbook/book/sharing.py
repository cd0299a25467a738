"""Images that stand alone, at addresses that last."""

import textwrap
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import vl_convert
import yaml

from ballotbook.book.templates import filled
from ballotbook.calendar import cycle_of, has_results
from ballotbook.display import theme, words
from ballotbook.display.drawing import FONTS
from ballotbook.publish.edition import GENERATED

SHARED = GENERATED / "share"
# The characters that fit across a wide chart.
TITLE_LINE, NOTE_LINE = 62, 118


def site_url() -> str:
    """With a final slash, or else empty. As in Quarto, the local file has the last word."""
    address = ""
    for path in filter(Path.exists, [Path("_quarto.yml"), Path("_quarto.yml.local")]):
        settings = yaml.safe_load(path.read_text(encoding="utf-8")) or {}
        address = settings.get("book", {}).get("site-url") or address
    return f"{address.rstrip('/')}/" if address else ""


@dataclass(frozen=True)
class Image:
    name: str
    as_of: date
    is_of_record: bool = False  # and so no replay, even after the vote

    def of_chart(self, chart: Path, size: tuple[float, float], title: str, note: str) -> Path:
        cycle = cycle_of(self.as_of)
        is_replay = has_results(cycle) and not self.is_of_record
        kind = "Made after the vote: a replay of" if is_replay else "The forecast for"
        return self.save(
            "shared-chart.svg",
            dateline=f"{kind} {cycle}, as of {words.day(self.as_of)}",
            title=textwrap.wrap(title, TITLE_LINE),
            chart=chart.read_text(encoding="utf-8"),
            size=size,
            note=textwrap.wrap(note, NOTE_LINE),
        )

    def save(self, template: str, **values: object) -> Path:
        host = site_url().partition("//")[2].rstrip("/")
        source = f"Source: Ballot Book, {host}" if host else "Source: Ballot Book"
        vl_convert.register_font_directory(str(FONTS))
        svg = filled(template, theme=theme, source=source, **values)
        SHARED.mkdir(parents=True, exist_ok=True)
        path = SHARED / f"{self.name}.png"
        path.write_bytes(vl_convert.svg_to_png(svg, scale=2))
        return path
