"""The input table of Kayla Manning's binomial model."""

import numpy as np
import pandas as pd

from ballotbook.history.days import election_dates
from ballotbook.history.president_context import electorates, first_quarters, population_changes
from ballotbook.history.president_results import contests, nominees, results
from ballotbook.history.view import View
from ballotbook.intake.averages import averages
from ballotbook.intake.pinned import past_polls
from ballotbook.sources.download import fetch

FIRST_CYCLE = 1992
# As she drew them in 2020. The other 19 states are red, and DC is not modelled.
BATTLEGROUNDS = "AZ FL GA IA ME MI MN NC NE NH NM NV OH PA TX WI"
BLUE_STATES = "CA CO CT DE HI IL MA MD NJ NY OR RI VA VT WA"
GROUPS = dict.fromkeys(BATTLEGROUNDS.split(), "battleground") | dict.fromkeys(
    BLUE_STATES.split(), "blue"
)
GRADE_WEIGHTS = {"A": 40, "B": 20, "C": 10, "D": 1}
FIRST_GRADED_CYCLE = 2020
GRADE_YEARS = (2020, 2021)
POLL_WINDOW = pd.Timedelta(weeks=4)
FIGURES = ["dem_pct", "rep_pct"]


def binomial_history(view: View) -> pd.DataFrame:
    """A row for each state and election from 1992, with outcomes for those that are over.

    `eligible_sd`, `dem_sd` and `rep_sd` are the spreads that her simulation uses.
    """
    places = view(contests).query(f"cycle >= {FIRST_CYCLE} and state != 'DC'")
    table = places.groupby(["cycle", "state"])[["electors"]].sum()
    table = table.join(_outcomes(view)).join(_polls(view)).reset_index()

    sides = view(nominees).set_index("cycle")
    for side, party in (("dem", 1), ("rep", -1)):
        running = sides["incumbent"] & (sides["party"] == party)
        table[f"{side}_incumbent"] = table["cycle"].map(running).astype(float)
    table = pd.merge_asof(
        table, view(population_changes).drop(columns="known_on"),
        left_on="cycle", right_on="year", by="state",
    )  # fmt: skip
    table = table.assign(
        race_id=table["cycle"].astype(str) + "-president-" + table["state"],
        party=table["cycle"].map(sides["party"]),
        group=table["state"].map(GROUPS).fillna("red"),
        growth=table["cycle"].map(view(first_quarters).set_index("year")["growth"]),
    )
    # She had polls everywhere. Where we have none for the year to forecast, the last result serves.
    ahead = table["cycle"] == view.cycle
    for side in ("dem", "rep"):
        table.loc[ahead & table[f"{side}_pct"].isna(), f"{side}_pct"] = 100 * table[f"last_{side}"]
    return table.dropna(subset=FIGURES).drop(columns="year").set_index("race_id")


def _outcomes(view: View) -> pd.DataFrame:
    counts = view(electorates).merge(
        view(results).drop(columns=["votes", "known_on"]).rename(columns={"place": "state"}),
        on=["cycle", "state"],
        validate="one_to_one",
    )
    two_parties = 1 - counts["other_share"]
    counts["dem"] = counts["dem_share"] * two_parties
    counts["rep"] = (1 - counts["dem_share"]) * two_parties
    wide = counts.pivot(index="cycle", columns="state")
    wide = wide.reindex(range(wide.index.min(), view.cycle + 1, 4))
    columns = {
        "eligible": wide["eligible"],
        "actual_share": wide["dem_share"],
        "last_margin": 100 * (wide["dem"] - wide["rep"]).shift(),
        "last_eligible": wide["eligible"].shift(),
        "eligible_sd": 1.25 * wide["eligible"].expanding().std().shift(),
    }
    for side in ("dem", "rep"):
        columns[f"{side}_votes"] = (wide[side] * wide["votes"]).round()
        columns[f"last_{side}"] = wide[side].shift()
        columns[f"{side}_sd"] = wide[side].rolling(3).std().shift()
    return pd.DataFrame({name: values.stack() for name, values in columns.items()})


def grades() -> pd.DataFrame:
    """FiveThirtyEight's, by their first letter. Each edition was out by the end of May."""
    editions = [
        pd.read_csv(fetch(f"fte_pollster_ratings_{year}")).assign(
            known_on=pd.Timestamp(year, 5, 31)
        )
        for year in GRADE_YEARS
    ]
    table = pd.concat(editions, ignore_index=True)
    return table[["known_on"]].assign(pollster=table["Pollster"], grade=table["538 Grade"].str[0])


def _polls(view: View) -> pd.DataFrame:
    """The mean of the last four weeks: of graded polls from 2020, and of averages before."""
    singles = view(past_polls).query(f"office == 'president' and cycle >= {FIRST_GRADED_CYCLE}")
    grade = view(grades).drop_duplicates("pollster", keep="last").set_index("pollster")["grade"]
    singles = singles.assign(weight=singles["listed_as"].map(grade).map(GRADE_WEIGHTS))
    smoothed = view(averages).query(f"cycle < {FIRST_GRADED_CYCLE}").assign(weight=1.0)
    polls = pd.concat([smoothed, singles.dropna(subset="weight")], ignore_index=True)
    polls = polls[polls["race_id"].str[-2:] == polls["state"]]  # not districts

    ahead = polls["cycle"] == view.cycle
    last_day = election_dates(polls["cycle"]).mask(ahead, pd.Timestamp(view.as_of))
    # In the year to forecast, a state with nothing so recent keeps its latest reading.
    latest = ahead & (polls["end_date"] == polls.groupby("race_id")["end_date"].transform("max"))
    polls = polls[(polls["end_date"] >= last_day - POLL_WINDOW) | latest]
    return polls.groupby(["cycle", "state"]).apply(
        lambda rows: pd.Series(np.average(rows[FIGURES], axis=0, weights=rows["weight"]), FIGURES)
    )
