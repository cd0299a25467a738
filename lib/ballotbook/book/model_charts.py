"""Charts of what the race model reads, and of how its votes become seats."""

import altair as alt
import pandas as pd

from ballotbook.display import race_charts
from ballotbook.display.drawing import Chart


def generic_polls(polls: pd.DataFrame) -> Chart:
    """Each poll as published and as adjusted, under a smooth line of each."""
    kinds = {"share": "As published", "adjusted_share": "Adjusted"}
    rows = polls.melt("field_date", list(kinds), var_name="kind")
    rows = rows.assign(lead=race_charts.lead(rows["value"]), kind=rows["kind"].map(kinds))
    rows["day"] = race_charts.epoch_days(rows.pop("field_date"))
    base = alt.Chart(rows).encode(
        race_charts.day_axis(), alt.Y("lead:Q", axis=race_charts.lead_axis(None))
    )
    legend = alt.Legend(title=None)
    dots = base.transform_calculate(**race_charts.DATED).mark_point(size=16, opacity=0.35)
    smooth = base.transform_loess("day", "lead", groupby=["kind"])
    return alt.layer(
        dots.encode(alt.Fill("kind:N", legend=None), alt.Shape("kind:N", legend=None)),
        smooth.transform_calculate(**race_charts.DATED)
        .mark_line()
        .encode(alt.Stroke("kind:N", legend=legend), alt.StrokeDash("kind:N", legend=legend)),
    )


def seats_and_votes(vote: pd.Series, seats: pd.Series, majority: int) -> Chart:
    """The middle and the 80% interval of Democratic seats, at each point of national lead."""
    groups = seats.groupby(pd.Series(race_charts.lead(vote)).round().rename("lead"))
    rows = groups.quantile([0.1, 0.5, 0.9]).unstack().set_axis(["low", "middle", "high"], axis=1)
    base = alt.Chart(rows[groups.size() >= 30].reset_index()).encode(
        alt.X("lead:Q", axis=race_charts.lead_axis("National vote")).scale(zero=False)
    )
    line = alt.Chart(pd.DataFrame({"middle": [majority], "text": "Majority"})).encode(y="middle:Q")
    return alt.layer(
        base.mark_area(opacity=0.2).encode(
            alt.Y("low:Q", title="Democratic seats").scale(zero=False), y2="high:Q"
        ),
        base.mark_line().encode(y="middle:Q"),
        line.mark_rule(strokeDash=[3, 3]),
        line.mark_text(align="right", x="width", dy=-8).encode(text="text:N"),
    )
