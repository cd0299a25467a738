"""Charts as static SVG files, fitted to a width and named by their content."""

import io
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import altair as alt
import vl_convert

from ballotbook.display import theme
from ballotbook.fingerprint import digest, hash_code

type Spec = dict[str, Any]
type Chart = alt.TopLevelMixin | Spec
type Drawing = Callable[[int], Chart]

FONTS = Path("site/fonts")
# Room for a panel's axis labels, and the least width at which a facet can be read.
AXIS_ROOM, LEAST_PANEL = 60, 130

# Checking each part against the schema takes longer than drawing the whole.
alt.utils.schemapi.disable_debug_mode()
alt.data_transformers.disable_max_rows()


def specify(chart: Chart | Drawing, width: int) -> Spec:
    """A function lays its chart out for the width. Any other chart is fitted to it here."""
    if callable(chart):
        return as_spec(chart(width))
    spec = as_spec(chart)
    if "facet" in spec:
        _fit_facets(spec, width)
    elif "vconcat" in spec:
        spec["vconcat"] = [strip | {"width": width - AXIS_ROOM} for strip in spec["vconcat"]]
    else:
        spec |= {"width": width, "autosize": theme.FIT}
    if width <= theme.NARROW:
        config = spec["config"]
        spec["config"] = config | {"legend": config["legend"] | {"columns": 2, "labelLimit": 150}}
    return spec


def save(spec: Spec, folder: Path) -> Path:
    """A chart that has not changed since the last rendering is not drawn again."""
    text = json.dumps(spec, sort_keys=True)
    path = folder / f"{digest(text, hash_code(save))}.svg"
    if not path.exists():
        vl_convert.register_font_directory(str(FONTS))
        svg = vl_convert.vegalite_to_svg(text, allowed_base_urls=[])
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(_slimmed(svg, '"tooltip"' in text or '"description"' in text), "utf-8")
    return path


def save_plot(figure: Any, folder: Path) -> Path:
    """A matplotlib figure, at a pixel to the point. Its style sheet would restyle the page."""
    text = io.StringIO()
    figure.savefig(text, format="svg", transparent=True, metadata={"Date": None})
    svg = re.sub(r"^.*?(?=<svg)|<(metadata|style).*?</\1>", "", text.getvalue(), flags=re.DOTALL)
    svg = re.sub(r'(?<=\d)pt"', '"', svg)
    path = folder / f"{digest(svg)}.svg"
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(svg, "utf-8")
    return path


def as_spec(chart: Chart) -> Spec:
    return dict(chart) if isinstance(chart, dict) else chart.to_dict(validate=False)


def _fit_facets(spec: Spec, width: int) -> None:
    across = min(spec["columns"], (width - AXIS_ROOM) // LEAST_PANEL)
    if across < spec["columns"]:  # A shared axis would be drawn under the last row's gap too.
        spec["resolve"] = spec.get("resolve", {}) | {"axis": {"x": "independent"}}
    spec["columns"] = across
    spec["spec"]["width"] = (width - AXIS_ROOM) // across - 20 * (across > 1)


def _slimmed(svg: str, with_tips: bool) -> str:
    """A figure has one alt text, so marks keep their descriptions only as hover text."""

    def tip(found: re.Match[str]) -> str:
        is_datum = not re.search("line|area|text|rule|axis|legend|title|container", found[2])
        return f' data-tip="{found[1]}"' if with_tips and is_datum else ""

    svg = re.sub(r' role="[^"]*"', "", svg)
    svg = re.sub(r' aria-label="([^"]*)" aria-roledescription="([^"]*)"', tip, svg)
    svg = re.sub(r' aria-\w+="[^"]*"', "", svg)
    return re.sub(r' d="[^"]*"', lambda path: re.sub(r"(\.\d)\d+", r"\1", path[0]), svg)
