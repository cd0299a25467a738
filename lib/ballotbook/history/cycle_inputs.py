"""The input tables of the national, poll and ratings models, and of one cycle's rules."""

import numpy as np
import pandas as pd
from scipy.special import logit

from ballotbook.calendar import is_midterm
from ballotbook.history.national import national_vote, presidents, special_elections
from ballotbook.history.polls import past_polls
from ballotbook.history.race_features import place_leans
from ballotbook.history.races import races, results
from ballotbook.history.ratings import ratings
from ballotbook.history.view import View

# A strong third candidate makes a two-party poll error hard to read.
LARGEST_OTHER_SHARE = 0.12


def national_history(view: View, national_column: str) -> pd.DataFrame:
    """The logit House vote of each cycle, empty for the view's own, and what might predict it."""
    vote = logit(view(national_vote).set_index("cycle")[national_column])
    cycles = pd.Index(range(vote.index.min() + 2, view.cycle + 1, 2), name="cycle")
    party = view(presidents).set_index("cycle")["party"].reindex(cycles)
    specials = logit(view(special_elections).set_index("cycle")["implied_share"])
    return pd.DataFrame(
        {
            "actual": vote.reindex(cycles),
            "out_party": -party * is_midterm(cycles),
            "last_vote": vote.reindex(cycles - 2).to_numpy(),
            "specials": specials.reindex(cycles).fillna(0.0),
        }
    )


def polls_with_results(view: View, national_column: str) -> pd.DataFrame:
    """The polls of finished races, with the logit result in `actual`, and the place's `lean`."""
    outcomes = view(results).set_index("race_id")
    usable = outcomes["clean"] & (outcomes["other_share"].fillna(0) < LARGEST_OTHER_SHARE)
    votes = view(national_vote).set_index("cycle")[national_column]
    actual = pd.concat([outcomes.loc[usable, "dem_share"], votes.rename("{}-generic-US".format)])
    polls = view(past_polls)
    lean = place_leans(view, view(races).set_index("race_id"))["lean"]
    polls = polls.assign(
        actual=logit(polls["race_id"].map(actual)), lean=polls["race_id"].map(lean)
    )
    return polls.dropna(subset="actual").reset_index(drop=True)


def ratings_with_results(view: View) -> pd.DataFrame:
    """Ratings as they stood on 1 October of earlier cycles, with the logit result."""
    table = view(ratings)
    table = table[table["known_on"] <= pd.to_datetime(table["cycle"].astype(str) + "-10-01")]
    actual = logit(view(results).set_index("race_id")["dem_share"])
    return table.assign(actual=table["race_id"].map(actual)).dropna(subset="actual")


def runoff_record(view: View) -> pd.DataFrame:
    """What minor candidates take where a majority is needed, and how far runoffs have swung."""
    table = view(results).merge(view(races)[["race_id", "office", "rule"]], validate="one_to_one")
    needs_majority = table[(table["rule"] == "runoff") & (table["office"] != "house")]
    swings = logit(table["runoff_share"]) - logit(table["dem_share"])
    typical = np.sqrt((swings**2).groupby(table["rule"]).mean())
    record = {
        "other_share": needs_majority["other_share"].median(),
        "runoff_swing": typical["runoff"],
        "first_round_swing": typical["first_round"],
        "runoffs": swings.count(),
    }
    return pd.DataFrame([record])
