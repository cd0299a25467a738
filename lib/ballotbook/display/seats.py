"""Charts of seat totals and of who controls each chamber."""

import altair as alt
import pandas as pd

from ballotbook.display import theme, words
from ballotbook.display.drawing import Drawing
from ballotbook.races.result import Forecast
from ballotbook.races.seats import control as majorities

CONTROL = {"Republicans": theme.REP, "Neither": "#9aa1a9", "Democrats": theme.DEM}
SEAT_NAMES = {
    "senate": "Senate seats",
    "governor": "governorships",
    "house": "House seats",
    "president": "electors",
}


def control(forecast: Forecast, office: str) -> pd.Series:
    """Who holds the majority in each draw."""
    held = majorities(forecast.seats, forecast.chamber_rules)[office]
    return held.map(dict(enumerate(CONTROL, start=-1))).rename(None)


def distribution(forecast: Forecast, office: str) -> Drawing:
    dem, needs = forecast.seats[office, "dem"], forecast.chamber_rules.at[office, "dem_needs"]
    return histogram(dem, control(forecast, office), needs, office)


def histogram(dem: pd.Series, held: pd.Series, dem_needs: int, office: str) -> Drawing:
    """How often each Democratic total comes up, coloured by who then has the majority."""
    label = f"Democratic {SEAT_NAMES[office]}"
    draws = pd.DataFrame({"seats": dem, "control": held})
    least, low, high, most = dem.quantile([0.002, 0.1, 0.9, 0.998], interpolation="nearest")
    least, most = min(least, dem_needs - 2), max(most, dem_needs + 1)
    bars = draws.value_counts(normalize=True).sort_index().rename("chance").reset_index()
    bars = bars[bars["seats"].between(least, most)]
    top = bars.groupby("seats")["chance"].cumsum()
    bars = bars.assign(
        left=bars["seats"] - 0.44,
        right=bars["seats"] + 0.44,
        top=100 * top,
        bottom=100 * (top - bars["chance"]),
        tip=[
            f"{row.seats} {label}; Majority: {row.control}; {words.in_100(row.chance)}"
            for row in bars.itertuples()
        ],
    )
    x = (
        alt.X("left:Q", title=label)
        .scale(domain=[least - 1, most + 1], nice=False)
        .axis(format="d", tickMinStep=1, tickCount=8, grid=False)
    )
    shown = {name: fill for name, fill in CONTROL.items() if name in set(bars["control"])}
    colour = alt.Color("control:N", title="Majority").scale(
        domain=list(shown), range=list(shown.values())
    )
    height = alt.Y("top:Q", title="Simulations in 100").scale(domain=[0, 1.25 * bars["top"].max()])
    marks = pd.DataFrame(
        {
            "left": [low - 0.5, dem_needs - 0.5],
            "right": [high + 0.5, None],
            "text": [f"80% interval: {words.interval(low, high)}", f"{dem_needs} for a majority"],
        }
    )
    interval, majority = alt.Chart(marks[:1]).encode(x), alt.Chart(marks[1:]).encode(x)
    to_left = dem_needs > (least + most) / 2
    chart = alt.layer(
        interval.mark_rect(color="#f1f2f4", aria=False).encode(x2="right:Q"),
        alt.Chart(bars)
        .mark_rect()
        .encode(
            x, height.axis(tickCount=4), colour, x2="right:Q", y2="bottom:Q", description="tip:N"
        ),
        majority.mark_rule(color=theme.INK, strokeDash=[3, 3], y=18, y2="height"),
        interval.mark_text(align="left", dx=4, y=9, color=theme.MUTED).encode(text="text:N"),
        majority.mark_text(
            align="right" if to_left else "left", dx=-4 if to_left else 4, y=26
        ).encode(text="text:N"),
    ).configure_legend(titleOrient="left")
    return lambda width: chart.properties(width=width, height=170, autosize=theme.FIT)
