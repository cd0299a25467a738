"""What a campaign adds to the two-step House model's tables: poll leads and expert ratings."""

import pandas as pd

from ballotbook.history.poll_layout import election_dates

SAFE_DEMOCRATIC, TOSS_UP, SAFE_REPUBLICAN = 1.0, 4.0, 7.0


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
