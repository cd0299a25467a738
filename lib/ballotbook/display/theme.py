"""The one look of every chart. site/theme.scss and site/typst/ use the same colours and type.

Red and blue mean parties and nothing else. The hues stay apart under the common kinds of colour
blindness, and every scale also runs from light to dark.
"""

from typing import Any

import altair as alt

DEM, REP, IND = "#1c5aa6", "#b9362c", "#8f6a00"
TURNOUT, CONTRAST = "#0b6b66", "#d08a1d"
INK, MUTED, FAINT = "#1d2228", "#59626d", "#dfe2e6"
CATEGORIES = [TURNOUT, CONTRAST, "#6d4b94", "#8b939c", "#6cc0b5", INK, "#c79fd0", "#7a4f10"]
SEQUENTIAL = ["#f1f6e4", "#cde8cf", "#9bd2be", "#62b5ab", "#30918f", "#126a70", "#08434d"]
DIVERGING = ["#8c510a", "#cf9d4b", "#efdcb0", "#f1f1ee", "#b9e0d9", "#55aca1", "#01665e"]

FONT = "Public Sans, Arial, sans-serif"
# Every chart is drawn at both widths, in pixels, so that its text is legible on a phone.
WIDE, NARROW = 680, 340
# Counts the axes and legends into a chart's width.
FIT = {"type": "fit-x", "contains": "padding"}

_LABELS = {"labelColor": MUTED, "labelFontSize": 12, "titleColor": MUTED, "titleFontSize": 12}
CONFIG: dict[str, Any] = {
    "font": FONT,
    "background": "transparent",
    "padding": 2,
    "view": {"stroke": None, "continuousHeight": 260},
    "axis": {
        **_LABELS,
        "titleFontWeight": "normal",
        "titlePadding": 8,
        "gridColor": "#eceef0",
        "domainColor": "#aab0b7",
        "tickColor": "#aab0b7",
        "labelLimit": 220,
    },
    "axisQuantitative": {"tickCount": 6},
    "axisX": {"labelAngle": 0, "labelOverlap": True, "labelSeparation": 6},
    "axisY": {"domain": False, "ticks": False, "labelPadding": 6},
    "legend": {
        **_LABELS,
        "labelColor": INK,
        "titleFontWeight": "normal",
        "orient": "top",
        "labelLimit": 320,
        "titleLimit": 330,
        "offset": 10,
        "layout": {"top": {"direction": "vertical", "anchor": "start", "margin": 4}},
    },
    "header": {**_LABELS, "labelColor": INK, "labelFontWeight": "bold", "title": None},
    "title": {"anchor": "start", "color": INK, "fontSize": 13},
    "mark": {"color": TURNOUT},
    "text": {"color": INK, "fontSize": 12},
    "rule": {"color": MUTED},
    "line": {"strokeWidth": 2},
    "point": {"filled": True, "size": 50},
    "range": {
        "category": CATEGORIES,
        "ramp": SEQUENTIAL,
        "heatmap": SEQUENTIAL,
        "ordinal": SEQUENTIAL[2:],
        "diverging": DIVERGING,
    },
}
# The same look, for the figures of ArviZ and seaborn.
MATPLOTLIB: dict[Any, Any] = {
    "font.family": ["Public Sans", "sans-serif"],
    "font.size": 12,
    "text.color": INK,
    "figure.constrained_layout.use": True,
    "figure.labelsize": 12,
    "axes.prop_cycle": f"cycler(color={CATEGORIES})",
    "axes.titlesize": 12,
    "axes.titleweight": "bold",
    "axes.edgecolor": "#aab0b7",
    **{f"axes.spines.{side}": False for side in ("left", "right", "top")},
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.axisbelow": True,
    "grid.color": "#eceef0",
    "xtick.labelcolor": MUTED,
    "ytick.labelcolor": MUTED,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "ballotbook",  # or else each drawing has new ids
}


@alt.theme.register("ballotbook", enable=True)
def _theme() -> dict[str, Any]:
    return {"config": CONFIG}
