"""The input tables of the two-step House model, from what was known on one day."""

import pandas as pd

from ballotbook.calendar import election_eve, is_midterm
from ballotbook.history.leans import leans
from ballotbook.history.national import national_vote, presidents
from ballotbook.history.poll_layout import likely_release
from ballotbook.history.polls import past_polls
from ballotbook.history.races import races, results
from ballotbook.history.ratings import ratings
from ballotbook.history.two_step_campaign import with_generic_lead, with_polls_and_ratings
from ballotbook.history.view import View
from ballotbook.sources.cache import cached
from ballotbook.sources.two_step import read_generic_history, read_outlet_ratings

FIRST_RATED_MIDTERM = 2010
TRAINING_MIDTERMS = 2
# The outlets' file gives no dates. It was saved on this day, and its earlier years are final calls.
OUTLETS_SAVED = pd.Timestamp("2022-10-01")


@cached
def generic_polls() -> pd.DataFrame:
    """The original's file as far as it goes, and our own table of polls after that."""
    early = read_generic_history()
    early = early.assign(
        race_id=early["cycle"].map("{}-generic-US".format),
        known_on=likely_release(early.assign(partisan=0)),
    )
    late = past_polls().query(f"office == 'generic' and cycle > {early['cycle'].max()}")
    return pd.concat([early, late.assign(swapped=False)[early.columns]], ignore_index=True)


@cached
def house_ratings() -> pd.DataFrame:
    outlets = read_outlet_ratings()
    outlets["known_on"] = pd.to_datetime(outlets["cycle"].map(election_eve)).clip(
        upper=OUTLETS_SAVED
    )
    dated = ratings()[outlets.columns].query("race_id.str.contains('-house-')")
    table = pd.concat([outlets, dated], ignore_index=True)
    return table.drop_duplicates(["race_id", "rater", "known_on"])


def national_table(view: View) -> pd.DataFrame:
    """A row for each cycle. `vote` is the two-party percentage of the president's party."""
    table = view(presidents).set_index("cycle")[["party"]]
    dem_share = view(national_vote).set_index("cycle")["raw_share"]
    table = table.assign(
        midterm=is_midterm(table.index) * 1.0, vote=50 + 100 * table["party"] * (dem_share - 0.5)
    )
    return with_generic_lead(table, view(generic_polls))


def district_table(view: View) -> pd.DataFrame:
    """The seats of the view's cycle and of the last two midterms, by race id.

    `ratio` is the Democratic share over the nation's, with a one-party seat's share as 0 or 1.
    """
    midterms = range(FIRST_RATED_MIDTERM, view.cycle, 4)[-TRAINING_MIDTERMS:]
    seats = view(races).set_index("race_id")
    seats = seats[(seats["office"] == "house") & seats["cycle"].isin([*midterms, view.cycle])]
    votes = view(leans).sort_values("election")
    votes = votes[votes["election"] < votes["race_id"].map(seats["cycle"])]
    last = votes.groupby("race_id").last()
    share = view(results).set_index("race_id")["dem_share"].reindex(seats.index)
    share = share.where(seats["contested"], (seats["certain_party"] == "D") * 1.0)
    nation = seats["cycle"].map(view(national_vote).set_index("cycle")["raw_share"])
    facts = ["cycle", "state", "district", "contested", "certain_party", "dem_side", "incumbency"]
    table = seats[facts].assign(
        presidential=100 * last["dem_share"],
        lean=last["dem_share"] - last["national_share"],
        ratio=share / nation,
    )
    return with_polls_and_ratings(table, view(past_polls), view(house_ratings))
