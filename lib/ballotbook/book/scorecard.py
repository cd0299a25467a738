"""The tables and charts of a verdict, above all that on the blind forecast."""

from dataclasses import replace

import altair as alt
import numpy as np
import pandas as pd

from ballotbook.book import show
from ballotbook.display import score_charts, tables, words
from ballotbook.display.score_charts import OFFICES, signed, size
from ballotbook.races.result import Forecast
from ballotbook.races.seats import tipping_points
from ballotbook.races.winners import CODES
from ballotbook.scorecard.card import winners_chance
from ballotbook.scorecard.files import Scored

PEERS = {
    "turnout-first": "Turnout First", "electindex": "ElectIndex", "votehub": "VoteHub",
    "splitticket": "Split Ticket", "fiftyplusone": "FiftyPlusOne", "ddhq": "DDHQ",
    "polymarket": "Polymarket", "kalshi": "Kalshi",
}  # fmt: skip
MARKETS = ["Polymarket", "Kalshi"]
HEADINGS = {
    "forecast": "Forecast", "office": "Office", "races": "Races", "wrong_calls": "Upsets",
    "brier": "Brier", "log_loss": "Log loss", "share_mae": "Share error",
    "coverage80": "Inside 80%",
}  # fmt: skip
FORMATS: tables.Formats = {
    "Races": words.count,
    "Brier": "{:.3f}",
    "Log loss": "{:.3f}",
    "Share error": size,
    "Inside 80%": words.percent,
}


def marks(scores: pd.DataFrame, title: str, note: str) -> None:
    shown = scores.replace({"office": OFFICES}).filter(HEADINGS).rename(columns=HEADINGS)
    show.table(shown, title, FORMATS, note)


def versions(scored: dict[str, Scored], title: str) -> None:
    """A row for each forecast of one election, and one for the result."""
    rows = []
    for name, each in scored.items():
        seats = (
            each.chambers.set_index("office").rename(words.OFFICE_NAMES).loc[["House", "Senate"]]
        )
        nation = each.card.by_place.set_index("place").loc["US"]
        total = each.card.scores.iloc[-1][["brier", "share_mae", "coverage80"]].rename(HEADINGS)
        # Each version has its own count of citizens, so their rates of turnout do not compare.
        ballots = nation[["turnout", "actual"]] * nation["cvap"] / 1e6
        rows.append(
            {"Forecast": name, **seats["dem_seats"], "Ballots": ballots["turnout"], **total}
        )
    rows.append({"Forecast": "The result", **seats["actual_seats"], "Ballots": ballots["actual"]})
    note = "House and Senate are the Democrats’ seats. Ballots are in millions."
    show.table(pd.DataFrame(rows), title, {**FORMATS, "Ballots": "{:.0f}"}, note)


def misses(races: pd.DataFrame, title: str, folded_under: str = "") -> None:
    """Scored races, with their likely `cause` if they are from `verdict.explained`."""
    table = {
        "Race": races["race_id"].map(tables.race_link),
        "Winner": races["winner_party"].replace("", "Runoff"),
        "Chance in 100": winners_chance(races).where(races["winner_party"] != ""),
        "Error": races["error"],
    }
    if "cause" in races:
        table["Likely cause"] = races["cause"]
    formats: tables.Formats = {"Chance in 100": words.out_of_100, "Error": signed}
    note = (
        "The chance is the one given to the winner’s side. The error is the Democratic side’s "
        "result less its forecast, in points."
    )
    show.table(pd.DataFrame(table), title, formats, note, folded_under)


def real_tipping_point(forecast: Forecast, results: pd.DataFrame, office: str) -> str:
    """The result, taken as one simulation. A win with no count counts as the widest, and a race
    with no winner as nobody's."""
    results = results.reindex(forecast.shares.columns)
    won = results["winner_party"]
    happened = replace(
        forecast,
        shares=results["actual_share"].fillna((won == "D").astype(float)).to_frame().T,
        winners=won.map(CODES).fillna(CODES["I"]).to_frame().T,
        seats=forecast.seats.head(1),
    )
    chances = tipping_points(happened, office)
    (race_id,) = chances.index[chances == 1]
    return race_id


def thirds(values: pd.Series, low: str = "Fewest", high: str = "Most") -> pd.Series:
    return pd.qcut(values, 3, labels=[low, "Middle third", high])


def sides(values: pd.Series, republican: str, neither: str, democratic: str) -> pd.Series:
    return pd.cut(np.sign(values), [-2, -1, 0, 1], labels=[republican, neither, democratic])


def error_ranges(groups: pd.DataFrame, average: float) -> alt.LayerChart:
    """`groups` are from `verdict.errors_by`."""
    return score_charts.ranges(
        groups, score_charts.ERROR, average, labelExpr=score_charts.IN_POINTS
    )


def league(against: pd.DataFrame, title: str, note: str) -> None:
    """Each rival's Brier score by office, under ours of the same day."""
    by_office = against[against["office"] != "all"]
    ours = by_office.assign(peer="Ballot Book, version 1", brier=by_office["our_brier"])
    rows = pd.concat([by_office, ours]).assign(Day=lambda t: t["our_as_of"])
    table = rows.pivot_table("brier", ["Day", "peer"], "office")
    offices = [office for office in OFFICES if office in table]
    table = table[offices].reset_index().sort_values(["Day", "senate"], ascending=[False, True])
    table = table[["peer", "Day", *offices]].rename(columns={"peer": "Forecast", **OFFICES})
    formats: tables.Formats = {
        "Day": lambda day: words.day(day, year=False),
        **{OFFICES[office]: "{:.3f}" for office in offices},
    }
    show.table(table, title, formats, note)
