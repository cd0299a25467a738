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

    def of_chart(self, chart: Path, size: tuple[float, float], title: str, note: str) -> Path:
        cycle = cycle_of(self.as_of)
        kind = "A replay, made after the vote," if has_results(cycle) else "Forecast"
        return self.save(
            "shared-chart.svg",
            dateline=f"The elections of {cycle} · {kind} as of {words.day(self.as_of)}",
            title=textwrap.wrap(title, TITLE_LINE),
            chart=chart.read_text(encoding="utf-8"),
            size=size,
            note=textwrap.wrap(note, NOTE_LINE),
        )

    def save(self, template: str, **values: object) -> Path:
        source = f"Source: Ballot Book {site_url().partition('//')[2].rstrip('/')}"
        vl_convert.register_font_directory(str(FONTS))
        svg = filled(template, theme=theme, source=source, **values)
        SHARED.mkdir(parents=True, exist_ok=True)
        path = SHARED / f"{self.name}.png"
        path.write_bytes(vl_convert.svg_to_png(svg, scale=2))
        return path
