"""The race model's tables, as a view knows them."""

from functools import partial

import numpy as np
import pandas as pd
from scipy.special import logit

from ballotbook.calendar import (
    LAST_SOURCED_CYCLE,
    fitting_day,
    is_midterm,
)
from ballotbook.history import president_results
from ballotbook.history.national import national_vote, presidents, special_elections
from ballotbook.history.president_context import approval
from ballotbook.history.races import races, results, seats_not_up
from ballotbook.history.ratings import ratings
from ballotbook.history.view import View
from ballotbook.intake.folder import folder_polls, folder_ratings
from ballotbook.intake.pinned import past_polls
from ballotbook.intake.president import presidential_polls
from ballotbook.polls.average import OLDEST_DAYS, read_polls
from ballotbook.races.design import SIZED_ON
from ballotbook.races.features import race_features

APPROVAL_WINDOW = pd.Timedelta(days=60)
POLL_COLUMNS = [
    "race_id", "cycle", "office", "state", "pollster", "field_date", "known_on", "sample_size",
    "population", "partisan", "dem_pct", "rep_pct", "third_pct",
]  # fmt: skip
# Names and dates stay out of what a fit reads, so that mending one refits nothing.
NOT_FITTED = [
    "dem_candidate", "rep_candidate", "third_candidate", "incumbent", "election_date",
    "independent_caucus", "seat", "college_share", "black_share", "hispanic_share",
]  # fmt: skip


def training_tables(view: View) -> dict[str, pd.DataFrame]:
    """The finished cycles: all their races, and the polls and ratings of the last few."""
    table = race_features(view).drop(columns=NOT_FITTED)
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


def ballot_tables(view: View) -> dict[str, pd.DataFrame]:
    """The races and rules of the view's own cycle."""
    table, not_up = race_features(view), view(seats_not_up)
    return {
        "races": table[table["cycle"] == view.cycle],
        "nation": national_history(view).tail(1),
        "seats_not_up": not_up[not_up["cycle"] == view.cycle].drop(columns="known_on"),
        "runoffs": _runoff_record(view),
    }


def national_history(view: View) -> pd.DataFrame:
    """Each cycle's logit House vote, with every seat contested, and what might predict it."""
    vote = logit(view(national_vote).set_index("cycle")["imputed_share"])
    cycles = pd.Index(range(vote.index.min(), view.cycle + 1, 2), name="cycle")
    party = view(presidents).set_index("cycle")["party"].reindex(cycles)
    president = view(president_results.results).query("place == 'US'").set_index("cycle")
    readings = view(approval)

    def net_approval(cycle: int) -> float:
        """As of 1 September, or of the view's own day if that is earlier."""
        known = readings[readings["known_on"] <= pd.Timestamp(fitting_day(cycle))]
        return known["net"][known["end_date"] >= known["end_date"].max() - APPROVAL_WINDOW].mean()

    specials = logit(view(special_elections).set_index("cycle")["implied_share"])
    columns = {
        "actual": vote,
        "president_actual": logit(president["dem_share"]),
        "out_party": -party * is_midterm(cycles),
        "approval": party * np.array(cycles.map(net_approval)) / 10,
        "specials": specials.reindex(cycles, fill_value=0.0),
    }
    return pd.DataFrame(columns, index=cycles)


def _runoff_record(view: View) -> pd.DataFrame:
    """What minor candidates take where a majority is needed, and how far runoffs have swung."""
    table = view(results).merge(view(races)[["race_id", "office", "rule"]], validate="one_to_one")
    minor = table["other_share"][table["rule"] == "runoff"]
    swings = logit(table["runoff_share"]) - logit(table["dem_share"])
    typical = np.sqrt((swings**2).groupby(table["rule"]).mean())
    record = {
        "other_share": minor[table["office"] != "house"].median(),
        "house_other_share": minor[table["office"] == "house"].median(),
        "runoff_swing": typical.get("runoff"),
        "first_round_swing": typical.get("first_round"),
        "runoffs": swings.count(),
    }
    return pd.DataFrame([record], dtype=float).fillna(0.0)
