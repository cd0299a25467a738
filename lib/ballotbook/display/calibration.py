"""Whether things given a chance of 70 in 100 happened 70 times in 100."""

import altair as alt
import pandas as pd

from ballotbook.display import theme
from ballotbook.display.drawing import Drawing


def chart(table: pd.DataFrame, by: str | None = None) -> Drawing:
    """`table` is from `stats.scores.calibration`, or several told apart by the column `by`."""
    scale, ticks = alt.Scale(domain=[0, 1]), [0, 0.25, 0.5, 0.75, 1]
    x = alt.X("forecast:Q", scale=scale, title="Chance given").axis(format="%", values=ticks)
    y = alt.Y("observed:Q", scale=scale, title="How often it happened").axis(
        format="%", values=ticks
    )
    lines, points = [], []
    if by:
        legend = alt.Legend(title=None, columns=2)
        lines = [alt.Stroke(f"{by}:N", legend=None)]
        points = [alt.Fill(f"{by}:N", legend=legend), alt.Shape(f"{by}:N", legend=legend)]
    ideal = alt.Chart(pd.DataFrame({"forecast": [0, 1], "observed": [0, 1]}))
    tips = [
        f"Given {row.forecast:.0%}; happened {row.observed:.0%} of {row.count:,.0f} times"
        for row in table.itertuples()
    ]
    bands = alt.Chart(table.assign(tip=tips)).encode(x, y)
    layers = alt.layer(
        ideal.mark_line(color=theme.MUTED, strokeDash=[4, 4], strokeWidth=1).encode(x, y),
        bands.mark_line(strokeWidth=1, opacity=0.6).encode(*lines),
        bands.mark_point(opacity=0.9).encode(
            *points,
            size=alt.Size("count:Q", legend=None).scale(type="sqrt", range=[20, 320]),
            description="tip:N",
        ),
    )
    return lambda width: layers.properties(width=min(width - 70, 400), height=min(width - 70, 400))
