"""Charts of races. The site fills those that take named data, for whichever race is open."""

from collections.abc import Mapping

import altair as alt
import pandas as pd

from ballotbook.display import odds, theme, words
from ballotbook.display.drawing import Drawing
from ballotbook.races.result import Forecast

WITH_POLLS, WITHOUT_POLLS = "With race polls and ratings", "Without"
PUBLISHED, WORKED_OUT_LATER = "As published", "Worked out later"
# The colour and dashes of each kind of line on a race's page.
LINES = {
    PUBLISHED: (theme.INK, [1, 0]),
    WORKED_OUT_LATER: (theme.CONTRAST, [3, 3]),
    WITH_POLLS: (theme.INK, [1, 0]),
    WITHOUT_POLLS: (theme.MUTED, [3, 3]),
}
# A line of fewer days than this has a dot for each.
FEW_DAYS = 15
DATED = {"date": "datum.day * 24 * 60 * 60 * 1000"}
DAYS = {"format": "%-d %b", "tickCount": 5, "title": None, "grid": False}
# For a span of two days or two years: a month's first day is named by its month and year.
ANY_SPAN = (
    "utchours(datum.value) ? '' : "
    "utcFormat(datum.value, utcdate(datum.value) == 1 ? '%b %Y' : '%-d %b')"
)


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
    is_second = rows["race"].duplicated(keep=False) & races["race_id"].str.endswith("special")
    rows.loc[is_second, "race"] += " (special)"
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


def day_axis() -> alt.X:
    return alt.X("date:T", axis=alt.Axis(**DAYS)).scale(type="utc")


def polls_dash() -> alt.StrokeDash:
    legend = alt.Legend(title=None, symbolStrokeColor=theme.INK, symbolSize=400)
    return alt.StrokeDash("model:N", legend=legend).scale(
        domain=[WITH_POLLS, WITHOUT_POLLS], range=[[1, 0], [3, 3]]
    )


def _dated(chart: alt.Chart) -> alt.Chart:
    x = alt.X("date:T", axis=alt.Axis(**DAYS, labelExpr=ANY_SPAN)).scale(type="utc")
    return chart.transform_calculate(**DATED).encode(x)


def _path(columns: list[str]) -> alt.Chart:
    """Each line's data has a list for each column, far shorter than a row for each day."""
    path = alt.Chart(alt.NamedData("path")).transform_calculate(days="length(datum.day)")
    return _dated(path.transform_flatten(["day", *columns]))


def _over_time(column: str, y: alt.Y, *beneath: alt.Chart) -> alt.LayerChart:
    """Takes `path`, the signal `lines`, which names its `model`s, and the `changes` of model."""
    colours, dashes = zip(*LINES.values(), strict=True)
    legend = alt.Legend(
        title=None, values=alt.ExprRef("lines"), symbolType="stroke", symbolSize=400
    )
    colour = alt.Stroke("model:N", legend=legend).scale(domain=list(LINES), range=colours)
    dash = alt.StrokeDash("model:N", legend=legend).scale(domain=list(LINES), range=dashes)
    path = _path([column]).encode(y)
    return alt.layer(
        *beneath,
        _dated(alt.Chart(alt.NamedData("changes"))).mark_rule(strokeDash=[1, 3]),
        path.mark_line(interpolate="step-after").encode(colour, dash),
        path.transform_filter(alt.datum.days < FEW_DAYS)
        .mark_point(filled=False, size=9, strokeWidth=3, opacity=1)
        .encode(colour),
    ).add_params(alt.param("lines", list(LINES)))


def odds_path() -> alt.LayerChart:
    """Each of `path` has lists of `day` and `chance`."""
    y = alt.Y("chance:Q", title="Wins in 100").scale(domain=[0, 100])
    return _over_time("chance", y.axis(values=[0, 25, 50, 75, 100])).properties(height=150)


def lead_path() -> alt.LayerChart:
    """Each of `path` has lists of `day`, `lead`, `low` and `high`. `polls` has a row for each."""
    y = alt.Y("lead:Q", axis=lead_axis(None, "dem_side", "rep_side"))
    band = _path(["low", "high"]).transform_filter("datum.model == lines[0]")
    polls = _dated(alt.Chart(alt.NamedData("polls")))
    chart = _over_time(
        "lead",
        y,
        band.mark_area(color="#e4e7ea", interpolate="step-after").encode(
            y=alt.Y("low:Q", title=None), y2="high:Q"
        ),
        alt.Chart(alt.Data(values=[{"lead": 0}])).mark_rule().encode(y),
        polls.mark_circle(color=theme.TURNOUT, opacity=0.7, size=45).encode(y, tooltip="tip:N"),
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
