"""The chain of models, drawn as one diagram."""

import textwrap

import altair as alt
import pandas as pd

from ballotbook.display import theme

# Each box: its row, its left and right edges from 0 to 1, and what it does.
BOXES = {
    "National vote": (0, 0, 0.47, "The last election, and who has the White House"),
    "Poll model": (0, 0.53, 1, "How past polls differed, drifted and missed"),
    "Fundamentals": (1, 0, 0.47, "Each race’s lean and candidates, and past misses"),
    "Poll averages": (1, 0.53, 1, "This year’s polls, less firms’ and sponsors’ leans"),
    "Joint update": (2, 0, 1, "Every average moves every race, and expert ratings add a nudge"),
    "Turnout": (3, 0, 0.47, "Nation, states and counties, with close races"),
    "Simulation": (4, 0, 1, "Turnout reweights each state’s lean, and every race is drawn at once"),
    "Votes": (5, 0, 1, "Ballots and shares give each county’s votes, and each race’s win number"),
}
# Each arrow: where it starts, where it ends, and how far across it runs.
ARROWS = [
    ("National vote", "Fundamentals", 0.235),
    ("Poll model", "Poll averages", 0.765),
    ("Fundamentals", "Joint update", 0.235),
    ("Poll averages", "Joint update", 0.765),
    ("Joint update", "Turnout", 0.235),
    ("Turnout", "Simulation", 0.235),
    ("Joint update", "Simulation", 0.765),
    ("Simulation", "Votes", 0.5),
]
FITTED, LIVE = "Fitted once a cycle", "Run afresh for any date"
RUN_AFRESH = ("Poll averages", "Joint update", "Simulation")
GAP = 20


def diagram(width: int) -> alt.LayerChart:
    inner, height = width - 6, 52 if width >= theme.WIDE else 74
    boxes = pd.DataFrame(
        {
            "name": name,
            "text": "\n".join(textwrap.wrap(text, int((right - left) * inner / 6.2))),
            "kind": LIVE if name in RUN_AFRESH else FITTED,
            "x": left * inner,
            "x2": right * inner,
            "middle": (left + right) * inner / 2,
            "y": row * (height + GAP),
            "y2": row * (height + GAP) + height,
        }
        for name, (row, left, right, text) in BOXES.items()
    ).set_index("name", drop=False)
    arrows = pd.DataFrame(
        {"x": at * inner, "y": boxes.at[start, "y2"], "y2": boxes.at[end, "y"] - 5}
        for start, end, at in ARROWS
    )
    x, y = alt.X("x:Q", scale=None), alt.Y("y:Q", scale=None)
    kinds = {"domain": [FITTED, LIVE]}
    legend = alt.Legend(title=None, symbolType="square", symbolSize=180)
    labels = alt.Chart(boxes).encode(alt.X("middle:Q", scale=None), y)
    return alt.layer(
        alt.Chart(boxes).mark_rect(cornerRadius=4, stroke=theme.MUTED, strokeWidth=0.6).encode(
            x, y, alt.Fill("kind:N", legend=legend).scale(range=["#d7ece8", "white"], **kinds),
            x2="x2:Q", y2="y2:Q",
        ),
        labels.mark_text(dy=17, fontWeight="bold", fontSize=13).encode(text="name:N"),
        labels.mark_text(dy=35, fontSize=11.5, lineBreak="\n").encode(text="text:N"),
        alt.Chart(arrows).mark_rule(strokeWidth=1.5).encode(x, y, y2="y2:Q"),
        alt.Chart(arrows)
        .mark_point(shape="triangle-down", color=theme.MUTED, opacity=1, size=80)
        .encode(x, alt.Y("y2:Q", scale=None)),
    ).properties(width=inner, height=int(boxes["y2"].max()))  # fmt: skip
