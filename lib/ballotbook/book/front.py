"""The front page's cards: what happened, beside what the blind forecast said."""

import numpy as np
import pandas as pd

from ballotbook.display import words
from ballotbook.scorecard.files import Scored

VERDICT = "chapters/scorecard.html"
SAID = "Version\N{NO-BREAK SPACE}1 said"


def hundred_dots(parts: list[float]) -> list[int]:
    """Whole numbers in proportion that sum to 100, by largest remainder."""
    exact = 100 * np.array(parts) / sum(parts)
    dots = np.floor(exact).astype(int)
    dots[np.argsort(dots - exact)[: 100 - dots.sum()]] += 1
    return dots.tolist()


def cards(blind: Scored) -> list[dict[str, object]]:
    """The three offices and turnout. `dots` are the parts of Democrats, nobody, Republicans."""
    chambers = blind.chambers.set_index("office")
    titles = {"house": "House", "senate": "Senate", "governor": "Governors"}
    nation = blind.card.by_place.set_index("place").loc["US"]
    span = words.interval(nation["turnout_lo80"], nation["turnout_hi80"], words.percent)
    turnout: dict[str, object] = {
        "title": "Turnout",
        "kind": "turnout",
        "link": f"{VERDICT}#turnout",
        "figure": words.percent(nation["actual"]),
        "meaning": f"of adult citizens. {SAID} {words.percent(nation['turnout'])}.",
        "dots": hundred_dots([nation["actual"], 1 - nation["actual"], 0]),
        "detail": f"Its 80% interval was {span}.",
    }
    return [*(_chamber(title, chambers.loc[office]) for office, title in titles.items()), turnout]


def _chamber(title: str, row: pd.Series) -> dict[str, object]:
    dem, rep, uncalled = row[["actual_seats", "actual_rep_seats", "uncalled"]]
    return {
        "title": title,
        "kind": "democrats" if dem > rep else "republicans",
        "link": f"{VERDICT}#seats-and-control",
        "figure": f"{dem}–{rep}",
        "meaning": f"{dem} Democrats. {SAID} {row['dem_seats']}.",
        "dots": hundred_dots([dem, uncalled, rep]),
        "detail": f"Its 80% interval was {words.interval(row['seats_lo80'], row['seats_hi80'])}, "
        f"and its odds of their majority {words.in_100(row['dem_control_prob'])}."
        + f" Uncalled: {uncalled}."
        * bool(uncalled),
    }
