"""The odds over time, as they were recorded."""

import altair as alt
import pandas as pd

from ballotbook.calendar import cycle_of, election_day, first_day, has_results
from ballotbook.display import standing, theme, words
from ballotbook.display.drawing import Drawing
from ballotbook.live import record
from ballotbook.races.result import Forecast

CHANCES = {"dem_win_prob": "Democrats", "rep_win_prob": "Republicans"}
# With more days than this, the line needs no dots.
MOST_DOTS = 40


def history(forecast: Forecast) -> pd.DataFrame:
    """The record's rows for the presidency and the chambers. If the forecast's own day is not in
    the record, it is added as a replay, since nothing shows that it was published. After the vote,
    the record stands alone."""
    day, cycle = pd.Timestamp(forecast.as_of), cycle_of(forecast.as_of)
    rows = record.trend(cycle)
    rows = rows[rows["id"].isin(standing.GOALS) & (rows["as_of"] <= day)]
    if rows.empty or not (has_results(cycle) or (rows["as_of"] == day).any()):
        now = record.odds_of(forecast).filter(standing.GOALS, axis="index").reset_index(names="id")
        now = now.assign(as_of=day, is_replay=True, is_new_model=False)
        rows = pd.concat([rows, now], ignore_index=True) if len(rows) else now
    return rows


def published(rows: pd.DataFrame) -> pd.Series:
    """The days of a `history` that were published."""
    return rows.loc[~rows["is_replay"], "as_of"].drop_duplicates()


def key(rows: pd.DataFrame) -> str:
    marks = {
        "Lines and solid dots are what we published on the day.": ~rows["is_replay"],
        "A hollow dot is a day that we have not recorded as published.": rows["is_replay"],
        "A dashed line marks a change of model.": rows["is_new_model"],
    }
    return " ".join(text for text, is_shown in marks.items() if is_shown.any())


def chart(rows: pd.DataFrame) -> Drawing:
    """`rows` are from `history`. There is a strip for each office, up to election day."""
    cycle = cycle_of(rows["as_of"].max())
    span = [_moment(first_day(cycle)), _moment(election_day(cycle))]
    rows = rows.assign(
        day=rows["as_of"].map(_moment),
        tip=rows["as_of"].map(words.day) + rows["is_replay"].map({True: ", a replay", False: ""})
        + "; Democrats " + rows["dem_win_prob"].map(words.in_100)
        + "; Republicans " + rows["rep_win_prob"].map(words.in_100),
    )  # fmt: skip
    axis = alt.Axis(title=None, format="%b %Y", tickCount=5, grid=False)
    x = alt.X("day:T", axis=axis).scale(type="utc", domain=span, padding=8)
    offices = [office for office in standing.GOALS if office in set(rows["id"])]
    return lambda width: alt.vconcat(
        *(_strip(rows[rows["id"] == office], x).properties(width=width - 40) for office in offices),
        spacing=14,
    )


def _moment(day: object) -> int:
    """In milliseconds, as Vega takes a day."""
    return pd.Timestamp(day).value // 10**6


def _strip(rows: pd.DataFrame, x: alt.X) -> alt.LayerChart:
    sides = rows.melt(["day", "is_replay"], list(CHANCES), "party", "chance")
    sides = sides.assign(party=sides["party"].map(CHANCES), chance=(100 * sides["chance"]).round(1))
    said, replays = sides[~sides["is_replay"]], sides[sides["is_replay"]]
    y = alt.Y("chance:Q", title=None).scale(domain=[0, 100]).axis(values=[0, 50, 100])
    colour = alt.Color("party:N", title=None).scale(
        domain=list(CHANCES.values()), range=[theme.DEM, theme.REP]
    )
    dotted = said if len(rows) <= MOST_DOTS else said[said["day"] == said["day"].max()]
    layers = [
        alt.Chart(rows.loc[rows["is_new_model"], ["day"]]).mark_rule(strokeDash=[3, 3]).encode(x),
        alt.Chart(said).mark_line(interpolate="step-after").encode(x, y, colour),
        alt.Chart(dotted).mark_point(opacity=1, size=36).encode(x, y, colour),
        alt.Chart(replays).mark_point(opacity=1, filled=False, fill="white").encode(x, y, colour),
        alt.Chart(rows[["day", "tip"]])
        .mark_tick(thickness=12 if len(rows) <= MOST_DOTS else 2, size=100, color="transparent")
        .encode(x, description="tip:N"),
    ]
    last = rows.iloc[-1]
    latest = ", ".join(f"{party} {words.out_of_100(last[name])}" for name, party in CHANCES.items())
    aside = " (replay)" if last["is_replay"] else ""
    title = f"{words.OFFICE_NAMES[last['id']]}: {latest}{aside}"
    return alt.layer(*layers, title=title, height=100)
