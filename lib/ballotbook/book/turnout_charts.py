"""Charts of the turnout model's backtests."""

import altair as alt
import pandas as pd

from ballotbook.calendar import is_midterm
from ballotbook.display import theme
from ballotbook.display.drawing import Chart


def national_history(nation: pd.DataFrame) -> Chart:
    """By `year`: the `actual` turnout, and the forecast `turnout` with its 80% interval."""
    series = ["Result", "Forecast"]
    colour = alt.Color("series:N", title=None)
    colour = colour.scale(domain=series, range=[theme.TURNOUT, theme.CONTRAST])
    x = alt.X("year:Q", title=None).scale(zero=False, nice=False, padding=12)
    x = x.axis(format="d", values=[year for year in nation["year"].tolist() if year % 10 == 0])
    y = alt.Y("turnout:Q", title=None).scale(zero=False).axis(format="%", tickCount=5)
    results = nation.assign(series=series[0], turnout=nation["actual"])
    counted = alt.Chart(results.assign(midterm=nation["year"].map(is_midterm)))
    ahead = alt.Chart(nation.assign(series=series[1])).encode(x, color=colour)
    return alt.layer(
        ahead.mark_rule(strokeWidth=3, opacity=0.6).encode(y="turnout_lo80:Q", y2="turnout_hi80:Q"),
        ahead.mark_point(shape="diamond", size=60, opacity=1, filled=True).encode(y),
        counted.mark_line(point=True).encode(x, y, colour, detail="midterm:N"),
    ).properties(height=280)
