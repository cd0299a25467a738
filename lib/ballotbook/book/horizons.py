"""Skill and calibration against the months left, beside the baselines."""

from collections.abc import Sequence

import altair as alt
import pandas as pd

from ballotbook.book.backtests import HORIZONS, MODELS, MONTHS_LEFT, brier, error
from ballotbook.calendar import BACKTEST_CYCLES
from ballotbook.display import theme, words
from ballotbook.display.drawing import Chart, Drawing
from ballotbook.display.race_charts import lead, lead_axis
from ballotbook.election.backtest import backtest
from ballotbook.stats.scores import score_by

COMPARED = ["final", "no_polls", "poll_average"]
# Each score's panel, and what puts it in the reader's unit.
PANELS = {
    "share_mae": ("Error, in points of share", 100),
    "brier": ("Brier score", 1),
    "coverage80": ("In the 80% interval, %", 100),
}
# A panel's axis labels, and the gap to the next.
PANEL_MARGIN = 56


def campaign_races() -> pd.DataFrame:
    """The races that the rule scores, as the model and its two baselines forecast them."""
    races = backtest("races")
    return races[(races["cycle"] >= BACKTEST_CYCLES[0]) & races["model"].isin(COMPARED)]


def where_polled(rows: pd.DataFrame, case: str = "race_id") -> pd.DataFrame:
    """Every model's rows for just the cases and days that have a poll average."""
    polled = rows.loc[rows["model"] == "poll_average", ["as_of", case]]
    return rows.merge(polled, validate="many_to_one")


def race_scores(races: pd.DataFrame) -> pd.DataFrame:
    """By model and horizon."""
    return score_by(races, ["model", "horizon"]).set_index(["model", "horizon"])


def national_scores(votes: pd.DataFrame) -> pd.DataFrame:
    """By office, model and horizon: the mean `error`, and how many `elections` were `held`."""
    rows = votes.assign(
        error=(votes["share"] - votes["actual"]).abs(),
        held=votes["actual"].between(votes["lo80"], votes["hi80"]),
    )
    groups = rows.groupby(["office", "model", "horizon"])
    return groups.agg(elections=("error", "size"), error=("error", "mean"), held=("held", "sum"))


def race_table(scores: pd.DataFrame) -> pd.DataFrame:
    """The model's own `race_scores`, with how many of its races had a poll."""
    ours = scores.loc["final"]
    polled = scores.loc["poll_average", "races"].reindex(ours.index, fill_value=0)
    columns = {
        "Races": ours["races"].map(words.count),
        "Polled": polled.map(words.count),
        "Error": ours["share_mae"].map(error),
        "Brier": ours["brier"].map(brier),
        "In 80%": ours["coverage80"].map(words.percent),
    }
    return _by_horizon(columns)


def national_table(scores: pd.DataFrame) -> pd.DataFrame:
    """Each error is the model's, against its own with no polls."""
    columns = {}
    for office in ("house", "president"):
        ours, unpolled = scores.loc[office, "final"], scores.loc[office, "no_polls"]
        name = words.OFFICE_NAMES[office]
        columns[f"{name} error"] = ours["error"].map(error) + " v " + unpolled["error"].map(error)
        columns[f"{name} in 80%"] = (
            ours["held"].astype(str) + " of " + ours["elections"].astype(str)
        )
    return _by_horizon(columns)


def _by_horizon(columns: dict[str, pd.Series]) -> pd.DataFrame:
    table = pd.DataFrame(columns)
    table = table.loc[[horizon for horizon in HORIZONS if horizon in table.index]]
    return table.rename(index=HORIZONS).rename_axis("As of").reset_index()


def skill_chart(scores: pd.DataFrame, shown: Sequence[str] = tuple(PANELS)) -> Drawing:
    """A panel for each score that is `shown`, with a line for each model of `race_scores`."""
    rows = scores.reset_index()
    rows = rows.assign(months=rows["horizon"].map(MONTHS_LEFT), model=rows["model"].map(MODELS))
    models = [MODELS[model] for model in COMPARED if model in scores.index]
    months = alt.X("months:Q", title="Months left").scale(reverse=True, nice=False, padding=6)
    months = months.axis(values=[22, 16, 12, 6, 3, 0], grid=False)
    legend = alt.Legend(title=None)
    colour = alt.Color("model:N", legend=legend).scale(domain=models)
    shape = alt.Shape("model:N", legend=legend).scale(domain=models)

    def panel(score: str, width: int, height: int) -> alt.LayerChart:
        title, times = PANELS[score]
        y = alt.Y("value:Q", title=None).axis(tickCount=4)
        y = y.scale(zero=score != "coverage80", nice=4)
        values = rows[["months", "model"]].assign(value=times * rows[score])
        base = alt.Chart(values).encode(months, y, colour)
        layers = [base.mark_line(), base.mark_point(opacity=1).encode(shape)]
        if score == "coverage80":
            honest = alt.Chart(pd.DataFrame({"value": [80]}))
            layers.insert(0, honest.mark_rule(strokeDash=[3, 3]).encode(y))
        return alt.layer(*layers, title=title, width=width, height=height)

    def draw(width: int) -> Chart:
        across, height = (len(shown), 150) if width > theme.NARROW else (1, 110)
        panels = (panel(score, width // across - PANEL_MARGIN, height) for score in shown)
        return alt.concat(*panels, columns=across).resolve_scale(color="shared", shape="shared")

    return draw


def national_chart(votes: pd.DataFrame, horizons: Sequence[str]) -> Drawing:
    """The model's 80% intervals for one national vote, on each of these days, with the result."""
    rows = votes[(votes["model"] == "final") & votes["horizon"].isin(horizons)]
    leads = rows[["lo80", "hi80", "actual"]].apply(lead)
    rows = leads.assign(cycle=rows["cycle"], day=rows["horizon"].map(HORIZONS))
    days = [HORIZONS[horizon] for horizon in horizons]

    def draw(width: int) -> Chart:
        cycle = alt.X("cycle:O", title=None, scale=alt.Scale(paddingInner=0.4))
        base = alt.Chart(rows).encode(cycle)
        bars = base.mark_bar(opacity=0.6).encode(
            alt.Y("lo80:Q", axis=lead_axis(None)),
            alt.XOffset("day:N", sort=days),
            alt.Color("day:N", legend=alt.Legend(title=None)).scale(
                domain=days, range=[theme.CONTRAST, theme.TURNOUT]
            ),
            y2="hi80:Q",
        )
        results = base.mark_point(shape="diamond", color=theme.INK, opacity=1).encode(y="actual:Q")
        return alt.layer(bars, results, width=width, height=200, autosize=theme.FIT)

    return draw
