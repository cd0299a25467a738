"""The input tables of the two-step House model, from what was known on one day."""

import pandas as pd

from ballotbook.calendar import election_eve, is_midterm
from ballotbook.history.days import election_dates
from ballotbook.history.leans import leans
from ballotbook.history.national import national_vote, presidents
from ballotbook.history.races import races, results
from ballotbook.history.ratings import ratings
from ballotbook.history.view import View
from ballotbook.intake.dating import likely_release
from ballotbook.intake.pinned import past_polls
from ballotbook.intake.readers.archives import read_generic_file
from ballotbook.sources.expert_ratings import OUTLETS_SAVED, read_outlet_ratings
from ballotbook.store import cached

FIRST_RATED_MIDTERM = 2010
TRAINING_MIDTERMS = 2
SAFE_DEMOCRATIC, TOSS_UP, SAFE_REPUBLICAN = 1.0, 4.0, 7.0


@cached
def generic_polls() -> pd.DataFrame:
    """The original's file as far as it goes, and our own table of polls after that."""
    early = read_generic_file()[["cycle", "end_date", "dem_pct", "rep_pct", "swapped"]]
    early = early.dropna().drop_duplicates()  # a poll can be listed under two names
    early = early.assign(
        race_id=early["cycle"].map("{}-generic-US".format),
        known_on=likely_release(
            early.assign(partisan=0, election_date=election_dates(early["cycle"]))
        ),
    )
    late = past_polls().query(f"office == 'generic' and cycle > {early['cycle'].max()}")
    return pd.concat([early, late.assign(swapped=False)[early.columns]], ignore_index=True)


@cached
def house_ratings() -> pd.DataFrame:
    outlets = read_outlet_ratings()
    seat = outlets["state"] + outlets["district"].map("-{:02}".format)
    outlets["race_id"] = outlets["cycle"].astype(str) + "-house-" + seat
    eve = pd.to_datetime(outlets["cycle"].map(election_eve))
    dated = ratings().query("race_id.str.contains('-house-')")
    outlets = outlets.assign(known_on=eve.clip(upper=OUTLETS_SAVED))[dated.columns]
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


def poll_leads(polls: pd.DataFrame) -> pd.Series:
    """The Democratic lead in points, by race id, over the polls of the election's own year."""
    days_left = (election_dates(polls["cycle"]) - polls["end_date"]).dt.days
    usable = (polls["end_date"].dt.year == polls["cycle"]) & (days_left > 0)
    weight, race = (365 - days_left)[usable], polls.loc[usable, "race_id"]
    lead = (polls["dem_pct"] - polls["rep_pct"])[usable]
    return (weight * lead).groupby(race).sum() / weight.groupby(race).sum()


def with_generic_lead(nation: pd.DataFrame, polls: pd.DataFrame) -> pd.DataFrame:
    """Adds the `lead` of the president's party to a table by cycle."""
    leads = poll_leads(polls).reindex(nation.index.map("{}-generic-US".format))
    return nation.assign(lead=nation["party"] * leads.to_numpy())


def with_polls_and_ratings(
    districts: pd.DataFrame, polls: pd.DataFrame, ratings: pd.DataFrame
) -> pd.DataFrame:
    """A seat that nobody rated counts as safe for the party that its presidential lean favours."""
    latest = ratings.sort_values("known_on").drop_duplicates(["race_id", "rater"], keep="last")
    rating = (TOSS_UP - latest.groupby("race_id")["step"].mean()).reindex(districts.index)
    from_lean = (districts["lean"] > 0).map({True: SAFE_DEMOCRATIC, False: SAFE_REPUBLICAN})
    return districts.assign(
        poll_lead=poll_leads(polls), rated=rating.notna(), rating=rating.fillna(from_lean)
    )
