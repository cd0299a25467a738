"""Charts of a forecast against its results, for the book and for `ballotbook score`."""

from functools import partial

import altair as alt
import pandas as pd

from ballotbook.display import theme, words
from ballotbook.display.seats import SEAT_NAMES

OFFICES = words.OFFICE_NAMES | {"all": "All races"}
ERROR = "Result less forecast, in points"
IN_POINTS = "format(100 * datum.value, '~f')"
size, signed = words.bare_points, partial(words.bare_points, signed=True)


def seat_ranges(chambers: pd.DataFrame) -> alt.VConcatChart:
    """Each office's forecast and 80% interval, with the result. `chambers` is a scorecard's."""
    strips = []
    for row in chambers.itertuples():
        low, high = min(row.seats_lo80, row.actual_seats), max(row.seats_hi80, row.actual_seats)
        room = max((high - low) / 4, 2)
        x = (
            alt.X("x:Q", title=f"Democratic {SEAT_NAMES[row.office]}")
            .scale(domain=[low - room, high + room], nice=False)
            .axis(format="d", tickMinStep=1, grid=False, titlePadding=4)
        )
        count = "So far" if row.uncalled else "Result"
        band, said, held = (
            alt.Chart(pd.DataFrame([values])).encode(x)
            for values in (
                {"x": row.seats_lo80, "x2": row.seats_hi80},
                {"x": row.dem_seats, "text": f"Forecast {row.dem_seats}"},
                {"x": row.actual_seats, "text": f"{count} {row.actual_seats}"},
            )
        )
        strip = alt.layer(
            band.mark_rect(color="#c9d9ee", y=18, y2=32).encode(x2="x2:Q"),
            said.mark_rule(color=theme.DEM, strokeWidth=2, y=18, y2=32),
            said.mark_text(color=theme.DEM, y=42).encode(text="text:N"),
            held.mark_point(shape="diamond", color=theme.INK, size=150, opacity=1, y=25),
            held.mark_text(fontWeight="bold", y=7).encode(text="text:N"),
        )
        strips.append(strip.properties(height=52))
    return alt.vconcat(*strips, spacing=14)


def share_errors(races: pd.DataFrame) -> alt.LayerChart:
    dots = races[["dem_share", "error"]].assign(
        result=races["coverage80"].map({1: "Inside its 80% interval", 0: "Outside"}),
        tip=races["race_id"].map(words.race_name) + ": " + races["error"].map(signed),
    )
    legend = alt.Legend(title=None)
    points = (
        alt.Chart(dots, height=280)
        .mark_point(size=28, opacity=0.75)
        .encode(
            alt.X("dem_share:Q", title="Democratic share, as forecast")
            .scale(zero=False)
            .axis(format="%"),
            alt.Y("error:Q", title=ERROR).axis(labelExpr=IN_POINTS),
            alt.Fill("result:N", legend=legend),
            alt.Shape("result:N", legend=legend),
            description="tip:N",
        )
    )
    return alt.Chart(pd.DataFrame({"error": [0]})).mark_rule().encode(y="error:Q") + points


def ranges(rows: pd.DataFrame, axis: str, mark: float = 0, **labels: str) -> alt.LayerChart:
    """A `mean` with `lo80` and `hi80` for each `label`, listed under its `heading`."""
    keys, order = {}, list[str]()
    for heading, its in rows.groupby("heading", sort=False):
        order.append(f"#{len(order):03}{heading}")
        for index, label in its["label"].items():
            keys[index] = f" {len(order):03}{label}"
            order.append(keys[index])
    y = (
        alt.Y("key:N", title=None)
        .scale(domain=order)
        .axis(
            labelExpr="slice(datum.value, 4)",
            labelFontWeight={"expr": "slice(datum.value, 0, 1) == '#' ? 'bold' : 'normal'"},
            labelColor=theme.INK,
            labelLimit=170,
        )
    )
    x = alt.X("mean:Q", title=axis).axis(tickCount=5, **labels)
    dots = alt.Chart(rows[["mean", "lo80", "hi80"]].assign(key=pd.Series(keys))).encode(y)
    return alt.layer(
        alt.Chart(pd.DataFrame({"mean": [mark]})).mark_rule(strokeDash=[3, 3]).encode(x),
        dots.mark_rule(color=theme.TURNOUT, strokeWidth=2, opacity=0.5).encode(
            x="lo80:Q", x2="hi80:Q"
        ),
        dots.mark_point(opacity=1).encode(x),
    ).properties(height=17 * len(order))


def gaps(against: pd.DataFrame) -> alt.LayerChart:
    """`against` is a league table."""
    rows = against[against["office"] != "all"].sort_values("gap", ascending=False)
    rows = rows.sort_values("office", key=lambda o: o.map([*OFFICES].index), kind="stable")
    names = {"peer": "label", "gap": "mean", "gap_lo80": "lo80", "gap_hi80": "hi80"}
    rows = rows.rename(columns=names).assign(heading=rows["office"].map(OFFICES))
    return ranges(rows, "Our Brier score less theirs", format="~f")
