"""Each poll average, with the polls that make it."""

from dataclasses import dataclass
from datetime import date

import altair as alt
import numpy as np
import pandas as pd
from scipy.special import expit

from ballotbook.book import sharing, show
from ballotbook.display import race_charts, tables, theme, words
from ballotbook.election.run import load_cycle
from ballotbook.history.view import View
from ballotbook.output import as_text
from ballotbook.publish.edition import GENERATED
from ballotbook.races.result import Forecast
from ballotbook.races.summaries import summarise_polls

DOWNLOAD = GENERATED / "poll_averages.csv"
COLUMNS = [
    "race_id", "pollster", "end_date", "sample_size", "population", "partisan", "trial_heat",
    "share", "adjusted_share", "part", "average",
]  # fmt: skip
POPULATIONS = {"lv": "likely", "rv": "registered", "a": "adults"}
SPONSORS = {1: "Democratic sponsor", -1: "Republican sponsor"}
# The page lists this many polls of each national average, and the site folds more beneath.
SHOWN, FOLDED, DRAWN = 6, 100, 400
MOST_POLLED = 12


@dataclass(frozen=True)
class Polls:
    as_of: date
    table: pd.DataFrame  # COLUMNS, newest first
    sizes: pd.Series  # what the poll model has learned, in logits

    def of(self, race_id: str) -> pd.DataFrame:
        return self.table[self.table["race_id"] == race_id]

    def usual_shift(self, name: str) -> str:
        """In points of lead, near an even race."""
        return words.points(abs(self.sizes[name]) / 2)


def read(as_of: date) -> Polls:
    """Each poll has its `part` in its race's `average`. The table is also left for download."""
    cycle = load_cycle(View(as_of))
    polls = summarise_polls(cycle)
    if len(polls):
        averages = expit(cycle.averages.races["logit"] - cycle.evidence.errors.bias)
        polls["part"] = cycle.averages.polls["part"]
        polls["average"] = polls["race_id"].map(averages)
    polls = polls.reindex(columns=COLUMNS).sort_values(["end_date", "part"], ascending=False)
    GENERATED.mkdir(exist_ok=True)
    safe = polls.assign(pollster=as_text(polls["pollster"]))
    safe.to_csv(DOWNLOAD, index=False, float_format="%.5g", lineterminator="\n")
    return Polls(as_of, polls, cycle.values)


def national_votes(forecast: Forecast, cycle: int) -> dict[str, tuple[str, pd.Series]]:
    """By the id of its polls: each vote's name and its draws."""
    votes = {
        f"{cycle}-president-US": ("President", forecast.national.get("popular_vote")),
        f"{cycle}-generic-US": ("House", forecast.national["house_vote"]),
    }
    return {race: vote for race, vote in votes.items() if vote[1] is not None}


def show_national(polls: Polls, race_id: str, name: str) -> None:
    its = polls.of(race_id)
    if its.empty:
        return
    average, goal = its["average"].iloc[0], {"House": "the House"}.get(name, name.lower())
    drawn = its.head(DRAWN)
    show.chart(
        _dots(drawn),
        f"National polls for {goal} average {words.margin(average, digits=1)}",
        f"The adjusted lead in each of {words.counted(len(drawn), 'poll')}, by its last day.",
        f"Each dot is {'a' if len(its) == len(drawn) else 'a recent'} poll, after adjustment, and "
        "larger ones weigh more. The line is the average now.",
        sharing.Image(f"{name.lower()}-polls", polls.as_of),
    )
    show.table(_listed(its.head(SHOWN)), f"The newest polls for {goal}")
    if len(earlier := its.iloc[SHOWN : SHOWN + FOLDED]):
        more = words.counted(len(earlier), "earlier poll")
        show.more(_listed(earlier), f"Earlier polls for {goal}", more)


def show_races(polls: Polls, forecast: Forecast) -> None:
    """The most polled first."""
    races = forecast.races.query("polls > 0").sort_values(["polls", "race_id"], ascending=[0, 1])
    if races.empty:
        return
    average = races["race_id"].map(polls.table.groupby("race_id")["average"].first())
    sides = races["dem_side"], races["rep_side"]
    table = pd.DataFrame(
        {
            "Race": races["race_id"].map(tables.race_link),
            "Polls": races["polls"],
            "Average": list(map(words.margin, average, *sides, [1] * len(races))),
            "Weight": races["poll_weight"].map(words.percent),
            "Forecast": list(map(words.margin, races["dem_share"], *sides, [1] * len(races))),
        }
    )
    show.table(
        table.head(MOST_POLLED),
        "The races with the most polls",
        note="The weight is that of the average in the race’s forecast.",
    )
    if len(rest := table.iloc[MOST_POLLED:]):
        rest = rest.loc[races["race_id"][rest.index].map(words.race_name).sort_values().index]
        show.more(rest, "The other races, by state", words.counted(len(rest), "more race"))


def _listed(polls: pd.DataFrame) -> pd.DataFrame:
    def described(poll: pd.Series) -> str:
        size = words.count(poll["sample_size"]) if pd.notna(poll["sample_size"]) else ""
        facts = [
            f"{size} {POPULATIONS.get(poll['population'], '')}".strip(),
            SPONSORS.get(poll["partisan"]),
            "trial heat" if poll["trial_heat"] else "",
        ]
        return ", ".join(filter(None, facts))

    return pd.DataFrame(
        {
            "Pollster": polls["pollster"].replace("", "Unnamed"),
            "Ended": polls["end_date"].dt.strftime("%d %b %Y").str.lstrip("0"),
            "Voters": polls.apply(described, axis="columns"),
            "Lead": polls["share"].map(lambda share: words.margin(share, digits=1)),
            "Adjusted": polls["adjusted_share"].map(lambda share: words.margin(share, digits=1)),
            "Weight": polls["part"].map(lambda part: words.percent(part, 1)),
        }
    )


def _dots(polls: pd.DataFrame) -> alt.LayerChart:
    listed = _listed(polls)
    rows = pd.DataFrame(
        {
            "day": polls["end_date"].dt.tz_localize("UTC"),
            "lead": race_charts.lead(polls["adjusted_share"]),
            "size": 14 + 150 * np.clip(polls["part"] / polls["part"].max(), 0, 1),
            "colour": np.where(polls["adjusted_share"] > 0.5, theme.DEM, theme.REP),
            # A bar would start the address that a tip links to.
            "tip": listed["Pollster"].str.replace("|", "/") + "; " + listed["Ended"] + "; "
            + listed["Lead"] + ", adjusted to " + listed["Adjusted"],
        }
    )  # fmt: skip
    days = alt.Axis(title=None, format="%-d %b %Y", tickCount=4, grid=False)
    y = alt.Y("lead:Q", axis=race_charts.lead_axis(None))
    even, average = (
        alt.Chart(pd.DataFrame({"lead": [race_charts.lead(share)]})).encode(y)
        for share in (0.5, polls["average"].iloc[0])
    )
    dots = alt.Chart(rows).encode(
        alt.X("day:T", axis=days).scale(type="utc", padding=12),
        y,
        alt.Size("size:Q", scale=None),
        alt.Color("colour:N", scale=None),
        description="tip:N",
    )
    return alt.layer(
        even.mark_rule(color="#aab0b7"),
        dots.mark_circle(opacity=0.55),
        average.mark_rule(color=theme.INK, strokeWidth=2),
    ).properties(height=170)
