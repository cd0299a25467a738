"""Each cycle's national votes, and what might predict them."""

from datetime import date

import pandas as pd
from scipy.special import logit

from ballotbook.calendar import fitting_day, is_midterm, president_party
from ballotbook.history import president_results
from ballotbook.history.folder.files import folder_approval
from ballotbook.history.national import (
    folder_specials,
    national_vote,
    presidents,
    special_elections,
)
from ballotbook.history.president_context import approval, net_approval
from ballotbook.history.view import View
from ballotbook.reads import data_file

APPROVAL_WINDOW = pd.Timedelta(days=60)
APPROVAL_REACH_DAYS = 480


def house_vote(view: View) -> pd.Series:
    """By cycle, as a logit, with every seat contested."""
    return logit(view(national_vote).set_index("cycle")["imputed_share"])


def national_history(view: View) -> pd.DataFrame:
    vote = house_vote(view)
    cycles = pd.Index(range(vote.index.min(), view.cycle + 1, 2), name="cycle")
    party = view(presidents).set_index("cycle")["party"].reindex(cycles)
    president = view(president_results.results).query("place == 'US'").set_index("cycle")
    readings = view(approval)
    columns = {
        "actual": vote,
        "president_actual": logit(president["dem_share"]),
        "last_vote": vote.set_axis(vote.index + 2),
        "white_house": party,
        "out_party": -party.where(is_midterm(cycles), 0),
        "approval": [_approval(readings, cycle, view.as_of) for cycle in cycles],
        "specials": _specials(view(special_elections)).reindex(cycles, fill_value=0.0),
    }
    return pd.DataFrame(columns, index=cycles)


def folder_nation(cycle: int, day: date, first_day: pd.DataFrame) -> pd.DataFrame:
    """The cycle's row as it stood on its `first_day`, with what its folder has added since."""
    view, row = View(day), first_day.copy()
    if data_file(f"{cycle}/approval.csv").exists():
        readings = view(lambda: net_approval(folder_approval(cycle)))
        row["approval"] = _approval(readings, cycle, day) if len(readings) else row["approval"]
    if data_file(f"{cycle}/special_elections.csv").exists():
        row["specials"] = _specials(view(lambda: folder_specials(cycle))).get(cycle, 0.0)
    return row


def _approval(readings: pd.DataFrame, cycle: int, day: date) -> float:
    """In tens of points towards the Democrats. A past cycle has that of 1 September.

    It is taken to say nothing at a cycle's start, and more with each month after that.
    """
    day = min(day, fitting_day(cycle))
    known = readings[readings["known_on"] <= pd.Timestamp(day)]
    recent = known[known["end_date"] >= known["end_date"].max() - APPROVAL_WINDOW]
    weight = max(0, 1 - (fitting_day(cycle) - day).days / APPROVAL_REACH_DAYS)
    return president_party(cycle) * weight * recent["net"].mean() / 10


def _specials(table: pd.DataFrame) -> pd.Series:
    return logit(table.set_index("cycle")["implied_share"])
