"""The tables and charts of the chapter on voters."""

import altair as alt
import pandas as pd

from ballotbook.display import theme, words
from ballotbook.races.result import Forecast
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


def win_numbers(forecast: Forecast) -> dict[str, pd.DataFrame]:
    """Races in one state share its ballots, and so their win number."""
    races = forecast.races.loc[forecast.races["office"] != "house", ["race_id", "office", "state"]]
    states = forecast.states[["state", "ballots", "ballots_p95"]]
    tables = {
        "race_win_numbers": races.merge(states, on="state", how="left", validate="many_to_one"),
        "county_win_numbers": forecast.counties[
            ["fips", "state", "name", "ballots", "ballots_p95"]
        ],
    }
    return {
        name: table.assign(win_number=Contest().win_number(table["ballots_p95"]))
        for name, table in tables.items()
    }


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
