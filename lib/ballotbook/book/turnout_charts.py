"""Charts of the turnout model's backtests."""

import altair as alt
import pandas as pd

from ballotbook.display import theme
from ballotbook.display.drawing import Chart


def national_history(midterms: pd.DataFrame) -> Chart:
    """By `year`: the `actual` turnout, and the forecast `turnout` with its 80% interval."""
    kinds = ["Result", "Forecast"]
    colour = alt.Color("kind:N", title=None)
    colour = colour.scale(domain=kinds, range=[theme.TURNOUT, theme.CONTRAST])
    x = alt.X("year:Q", title=None).scale(zero=False, nice=False, padding=12)
    x = x.axis(format="d", values=midterms["year"].tolist()[::-2])
    y = alt.Y("turnout:Q", title=None).scale(zero=False).axis(format="%", tickCount=5)
    counted = alt.Chart(midterms.assign(kind=kinds[0], turnout=midterms["actual"]))
    ahead = alt.Chart(midterms.assign(kind=kinds[1])).encode(x, color=colour)
    return alt.layer(
        ahead.mark_rule(strokeWidth=3, opacity=0.6).encode(y="turnout_lo80:Q", y2="turnout_hi80:Q"),
        ahead.mark_point(shape="diamond", size=90, opacity=1, filled=True).encode(y),
        counted.mark_line(point=True).encode(x, y, colour),
    ).properties(height=240)
