"""What the race model learns from, and a day's polls and ratings, as a view knows them."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from pathlib import Path

import pandas as pd
from scipy.special import expit

from ballotbook.calendar import LAST_SOURCED_CYCLE, closed_cycles, cycle_of
from ballotbook.history.folder.ratings import folder_ratings
from ballotbook.history.ratings import ratings
from ballotbook.history.view import View
from ballotbook.intake.averages import weekly_averages
from ballotbook.intake.files import cycle_polls, folder_polls
from ballotbook.intake.pinned import past_polls, trial_heats
from ballotbook.intake.road import Intake
from ballotbook.races.ballots import past_features
from ballotbook.races.design import SIZED_ON
from ballotbook.races.nation import national_history

POLL_COLUMNS = [
    "race_id", "cycle", "election_date", "office", "state", "pollster", "field_date", "known_on",
    "sample_size", "population", "partisan", "trial_heat", "dem_pct", "rep_pct", "third_pct",
]  # fmt: skip
# Names stay out of what a fit reads, so that mending one refits nothing.
NOT_FITTED = [
    "dem_candidate", "rep_candidate", "third_candidate", "incumbent", "independent_caucus", "seat",
    "college_share", "black_share", "hispanic_share",
]  # fmt: skip


def training_tables(view: View) -> dict[str, pd.DataFrame]:
    """The finished cycles: all their races and national polls, and the other polls and the
    ratings of the last few. `nation` ends with the view's own cycle."""
    table = past_features(view).drop(columns=NOT_FITTED)
    years = range(view.cycle - 2 * SIZED_ON, view.cycle, 2)
    folders = [partial(folder_polls, year) for year in closed_cycles() if year < view.cycle]
    named = pd.concat([view(past_polls), view(weekly_averages), *map(view, folders)])
    polls = pd.concat([named.assign(trial_heat=False), view(trial_heats)])[POLL_COLUMNS]
    is_kept = polls["cycle"].isin(years) | (polls["state"] == "US") & (polls["cycle"] < view.cycle)
    rated = pd.concat([known_ratings(view, year) for year in years], ignore_index=True)
    return {
        "races": table[table["contested"] & table["actual"].notna() & table["national"].notna()],
        "nation": national_history(view).dropna(subset="last_vote"),
        "polls": polls[is_kept].reset_index(drop=True),
        "ratings": rated[["race_id", "cycle", "rater", "step", "known_on"]],
    }


def day_polls(
    races: pd.DataFrame,
    day: date,
    added: Sequence[Path] = (),
    office: str = "",
    keep_outliers: bool = False,
) -> Intake:
    """The polls that the project holds, and those of any files `added`.

    `office` is that of any added poll that names none.
    """
    cycle = cycle_of(day)
    nation = pd.Series(0.0, [f"{cycle}-generic-US", f"{cycle}-president-US"])
    usual = None if keep_outliers else expit(pd.concat([nation, races["lean"] + races["record"]]))
    return cycle_polls(cycle, races.reset_index(), day, usual, added, office)


def known_ratings(view: View, cycle: int) -> pd.DataFrame:
    table = view(partial(folder_ratings, cycle) if cycle > LAST_SOURCED_CYCLE else ratings)
    return table[table["cycle"] == cycle].reset_index(drop=True)
