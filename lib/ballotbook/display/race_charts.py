"""Charts of races. The site fills those that take named data, for whichever race is open."""

from collections.abc import Mapping

import altair as alt
import pandas as pd

from ballotbook.display import odds, theme, words
from ballotbook.display.drawing import Drawing
from ballotbook.races.result import Forecast

WITH_POLLS, WITHOUT_POLLS = "With race polls and ratings", "Without"
DATED = {"date": "datum.day * 24 * 60 * 60 * 1000"}
DAYS = {"format": "%-d %b", "tickCount": 5, "title": None, "grid": False}


def lead_axis(title: str | None, dem_side: str = "'D'", rep_side: str = "'R'") -> alt.Axis:
    """For a lead in points. The sides are Vega expressions."""
    party = f"(datum.value > 0 ? {dem_side} : {rep_side})"
    return alt.Axis(
        title=title,
        tickCount=5,
        labelExpr=f"datum.value ? {party} + '+' + abs(datum.value) : 'Even'",
    )


def lead(share: pd.Series | float) -> pd.Series | float:
    return 200 * share - 100


def intervals(races: pd.DataFrame) -> Drawing:
    """Each race's expected lead and its 80% interval, beside the favourite's odds."""
    races = odds.with_favourite(races).sort_values("dem_share", ascending=False)
    rows = pd.DataFrame(
        {
            "race": races["race_id"].map(words.place_name),
            "lead": lead(races["dem_share"]),
            "low": lead(races["share_lo80"]),
            "high": lead(races["share_hi80"]),
            "colour": races["favourite"].map(odds.PARTY_COLOURS),
            "odds": races["favourite"] + " " + races["chance"].map(words.in_100),
            "tip": [odds.tip(race) for race in races.itertuples()],
        }
    )  # fmt: skip
    rows["race"] += races["dem_side"].map({"I": "*"}).fillna("")
    base = alt.Chart(rows).encode(alt.Y("race:N", sort=None, title=None))
    colour = alt.Color("colour:N", scale=None)
    x = alt.X("low:Q", axis=lead_axis("Lead in the two-party vote, in points")).scale(nice=False)
    chart = alt.layer(
        base.mark_bar(height=9, opacity=0.3, cornerRadius=2).encode(
            x, colour, x2="high:Q", description="tip:N"
        ),
        alt.Chart(pd.DataFrame({"low": [0]})).mark_rule(color=theme.INK).encode(x),
        base.mark_circle(size=80, opacity=1).encode(colour, x="lead:Q", description="tip:N"),
        base.mark_text(align="left", x="width", dx=8, fontSize=11).encode(text="odds:N"),
    )
    return lambda width: chart.properties(width=width, height=19 * len(rows), autosize=theme.FIT)


def _with_sides(chart: alt.LayerChart) -> alt.LayerChart:
    return chart.add_params(
        *(alt.param(f"{side}_side", side[0].upper()) for side in ("dem", "rep"))
    )


def steps() -> alt.LayerChart:
    """Takes `steps`: each step's name, the lead `before` and `after` it, and a `label`."""
    base = alt.Chart(alt.NamedData("steps")).encode(alt.Y("step:N", sort=None, title=None))
    axis = lead_axis("Lead after each step", "dem_side", "rep_side")
    x = alt.X("after:Q", axis=axis).scale(padding=8)
    towards = alt.Color("towards:N", scale=None)
    chart = alt.layer(
        alt.Chart(alt.Data(values=[{"after": 0}])).mark_rule().encode(x),
        base.mark_bar(height=9).encode(x, towards, x2="before:Q"),
        base.mark_tick(color=theme.INK, thickness=2, size=17, opacity=1).encode(x),
        base.mark_text(align="left", x="width", dx=8, fontWeight="bold").encode(text="label:N"),
    )
    return _with_sides(chart).properties(height=190)


def _series(name: str, columns: list[str]) -> alt.Chart:
    """Named data with a list for each column, which is far shorter than a row for each day."""
    return alt.Chart(alt.NamedData(name)).transform_flatten(columns).transform_calculate(**DATED)


def day_axis() -> alt.X:
    return alt.X("date:T", axis=alt.Axis(**DAYS)).scale(type="utc")


def polls_dash() -> alt.StrokeDash:
    legend = alt.Legend(title=None, symbolStrokeColor=theme.INK, symbolSize=400)
    return alt.StrokeDash("model:N", legend=legend).scale(
        domain=[WITH_POLLS, WITHOUT_POLLS], range=[[1, 0], [3, 3]]
    )


def odds_path() -> alt.Chart:
    """Takes `path`: for each `model`, lists of `day` and `chance`."""
    y = alt.Y("chance:Q", title="Wins in 100").scale(domain=[0, 100])
    return (
        _series("path", ["day", "chance"])
        .mark_line(color=theme.INK)
        .encode(day_axis(), y.axis(values=[0, 25, 50, 75, 100]), polls_dash())
        .properties(height=150)
    )


def lead_path() -> alt.LayerChart:
    """Takes `path`, with lists of `day`, `lead`, `low` and `high`, and `polls`, a row for each."""
    path = _series("path", ["day", "lead", "low", "high"]).encode(day_axis())
    y = alt.Y("lead:Q", axis=lead_axis(None, "dem_side", "rep_side"))
    band = path.transform_filter(alt.datum.model == WITH_POLLS).mark_area(color="#e4e7ea")
    chart = alt.layer(
        band.encode(y=alt.Y("low:Q", title=None), y2="high:Q"),
        alt.Chart(alt.Data(values=[{"lead": 0}])).mark_rule().encode(y),
        alt.Chart(alt.NamedData("polls"))
        .transform_calculate(**DATED)
        .mark_circle(color=theme.TURNOUT, opacity=0.7, size=45)
        .encode(day_axis(), y, tooltip="tip:N"),
        path.mark_line(color=theme.INK).encode(y, polls_dash()),
    )
    return _with_sides(chart).properties(height=200)


def epoch_days(dates: pd.Series) -> pd.Series:
    """How the site's charts take a `day`: the shortest way to write one."""
    return (pd.to_datetime(dates) - pd.Timestamp(0)).dt.days


def chamber_paths(chambers: pd.DataFrame, office: str) -> alt.LayerChart:
    """The Democrats' odds of a majority on each day of a replay."""
    rows = chambers[chambers["office"] == office]
    rows = pd.DataFrame(
        {
            "date": pd.to_datetime(rows["as_of"], utc=True),
            "model": rows["model"],
            "chance": 100 * rows["dem_control_prob"],
            "tip": rows["as_of"].map(words.day) + "; " + rows["model"] + ": "
            + rows["dem_control_prob"].map(words.in_100),
        }
    )  # fmt: skip
    y = alt.Y("chance:Q", title="Wins in 100").scale(domain=[0, 100])
    base = alt.Chart(rows).encode(day_axis(), y.axis(values=[0, 25, 50, 75, 100]))
    return alt.layer(
        base.mark_line(color=theme.DEM).encode(polls_dash()),
        base.mark_circle(size=110, color="transparent").encode(description="tip:N"),
    ).properties(height=160)


def tipping_bars(chances: pd.Series) -> alt.LayerChart:
    rows = pd.DataFrame(
        {
            "race": chances.index.map(words.race_name).str.removesuffix(" (president)"),
            "chance": 100 * chances.to_numpy(),
            "label": chances.map(words.in_100).to_numpy(),
        }
    )
    rows["tip"] = rows["race"] + "; " + rows["label"] + chances.index.map(odds.link)
    base = alt.Chart(rows).encode(
        alt.X("chance:Q", axis=None).scale(domain=[0, 1.4 * rows["chance"].max()], nice=False),
        alt.Y("race:N", sort=None, title=None),
    )
    return alt.layer(
        base.mark_bar(height=14).encode(description="tip:N"),
        base.mark_text(align="left", dx=5).encode(text="label:N"),
    ).properties(height=21 * len(rows))


def replayed(history: Mapping[str, pd.DataFrame], forecast: Forecast) -> dict[str, pd.DataFrame]:
    """The day-by-day `races` and `chambers`, with each run's `model` named. They end in the
    forecast itself, and not in another simulation of its day."""
    day, found = pd.Timestamp(forecast.as_of), {}
    for name, last in (
        ("races", forecast.races.query("contested")),
        ("chambers", forecast.chambers),
    ):
        table = history[name]
        earlier = table[(table["as_of"] < day) | (table["as_of"] == day) & ~table["polls"]]
        table = pd.concat(
            [earlier, last.assign(as_of=day, polls=True)], join="inner", ignore_index=True
        )
        found[name] = table.assign(
            model=table["polls"].map({True: WITH_POLLS, False: WITHOUT_POLLS})
        )
    return found
