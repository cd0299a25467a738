"""The tables and charts of the chapter on voters."""

import altair as alt
import pandas as pd

from ballotbook.display import odds, tables, theme, words
from ballotbook.explorers.explorer import about
from ballotbook.voters.contest import LIKELY, SAFE, Contest

SAMPLES = {"state": "State", "town": "Town"}
MEASURES = {
    "auc": "AUC",
    "brier": "Brier",
    "log_loss": "Log loss",
    "calibration_error": "Calibration error",
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "specificity": "Specificity",
}


def closest_races(races: pd.DataFrame, each: int) -> pd.DataFrame:
    """The win numbers of `each` races for every office."""
    rows = odds.with_favourite(races).sort_values("chance").groupby("office").head(each)
    return pd.DataFrame(
        {
            "Race": tables.race_link(race.race_id),
            "Win number": words.count(race.win_number),
            "Expected": about(race.votes),
            "80% interval": words.interval(race.votes_lo80, race.votes_hi80, about),
        }
        for race in rows.sort_values("office", ascending=False, kind="stable").itertuples()
    )


def labelled(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(Election=table["sample"].map(SAMPLES) + ", " + table["kind"])


def forward_chart(forward: pd.DataFrame) -> alt.LayerChart:
    """How far each method's total was from the ballots cast, election by election."""
    methods = {"ballots": "Voter model", "last_ballots": "Same as last time"}
    names = forward["sample"].map(SAMPLES) + ", " + forward["year"].astype(str)
    misses = forward[list(methods)].div(forward["actual"], axis="index") - 1
    misses = misses.rename(columns=methods).assign(election=names)
    legend, order = alt.Legend(title=None), list(methods.values())
    points = (
        alt.Chart(misses.melt("election", var_name="method", value_name="miss"))
        .mark_point(size=90, opacity=0.85)
        .encode(
            alt.X("miss:Q", title="Projected ballots, against those cast").axis(format="+%"),
            alt.Y("election:N", title=None, sort=None).axis(grid=True),
            alt.Fill("method:N", legend=legend).scale(domain=order),
            alt.Shape("method:N", legend=legend).scale(domain=order),
        )
    )
    zero = alt.Chart(pd.DataFrame({"miss": [0]})).mark_rule(color=theme.MUTED).encode(x="miss:Q")
    return alt.layer(zero, points).properties(height=alt.Step(26))


def forward_table(forward: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Sample": forward["sample"].map(SAMPLES),
            "Year": forward["year"],
            "Areas": forward["districts"],
            "Miss": forward["error"].map(words.percent),
            "Miss, last time": forward["last_error"].map(words.percent),
            "Inside 80%": forward["inside80"],
            "Enough": forward["enough"],
            "Enough, last time": forward["last_enough"],
        }
    )


def shares_table() -> pd.DataFrame:
    contests = {
        "Two candidates": Contest(candidates=2),
        "Three candidates": Contest(candidates=3),
        "Five candidates": Contest(candidates=5),
        "Top two of five": Contest(candidates=5, top_two=True),
        "Three seats, six candidates, three votes each": Contest(3, 3, candidates=6),
    }
    rows = [(name, float(c.share(SAFE)), float(c.share(LIKELY))) for name, c in contests.items()]
    return pd.DataFrame(rows, columns=["Contest", "Safe", "Likely"])
