"""The race model's tables, as a view knows them."""

from functools import partial

import pandas as pd

from ballotbook.calendar import (
    LAST_SOURCED_CYCLE,
)
from ballotbook.history.folder.ratings import folder_ratings
from ballotbook.history.ratings import ratings
from ballotbook.history.view import View
from ballotbook.intake.folder import folder_polls
from ballotbook.intake.pinned import past_polls
from ballotbook.intake.president import presidential_polls
from ballotbook.polls.average import OLDEST_DAYS, read_polls
from ballotbook.races.ballots import all_races
from ballotbook.races.design import SIZED_ON
from ballotbook.races.nation import national_history

POLL_COLUMNS = [
    "race_id", "cycle", "office", "state", "pollster", "field_date", "known_on", "sample_size",
    "population", "partisan", "dem_pct", "rep_pct", "third_pct",
]  # fmt: skip
# Names and dates stay out of what a fit reads, so that mending one refits nothing.
NOT_FITTED = [
    "dem_candidate", "rep_candidate", "third_candidate", "incumbent", "election_date",
    "independent_caucus", "seat",
]  # fmt: skip


def training_tables(view: View) -> dict[str, pd.DataFrame]:
    """The finished cycles: all their races, and the polls and ratings of the last few."""
    table = all_races(view).drop(columns=NOT_FITTED)
    years = range(view.cycle - 2 * SIZED_ON, view.cycle, 2)
    campaigns = [campaign(view, year) for year in years]
    polls = pd.concat([tables["polls"][POLL_COLUMNS] for tables in campaigns], ignore_index=True)
    rated = pd.concat([tables["ratings"] for tables in campaigns], ignore_index=True)
    return {
        "races": table[table["contested"] & table["actual"].notna() & table["national"].notna()],
        "nation": national_history(view).dropna(subset="actual"),
        "polls": polls[read_polls(polls)["days_left"] <= OLDEST_DAYS].reset_index(drop=True),
        "ratings": rated[["race_id", "cycle", "rater", "step", "known_on"]],
    }


def campaign(view: View, cycle: int) -> dict[str, pd.DataFrame]:
    """One cycle's polls and ratings. Those of a cycle with a folder need no source."""
    if cycle > LAST_SOURCED_CYCLE:
        polls, rated = view(partial(folder_polls, cycle)), view(partial(folder_ratings, cycle))
    else:
        polls, rated = pd.concat([view(past_polls), view(presidential_polls)]), view(ratings)
    tables = {"polls": polls, "ratings": rated}
    return {name: t[t["cycle"] == cycle].reset_index(drop=True) for name, t in tables.items()}
