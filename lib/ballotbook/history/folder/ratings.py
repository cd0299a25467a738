"""The expert ratings in a cycle's folder, in the layout of past ones."""

import pandas as pd

from ballotbook.history.folder.files import own_days, read_file
from ballotbook.history.folder.races import every_race
from ballotbook.sources.expert_ratings import rating_step
from ballotbook.uploads.values import known_races


def folder_ratings(cycle: int) -> pd.DataFrame:
    table = read_file(cycle, "expert_ratings.csv", "race_id rater rating as_of")
    step, day = rating_step(table.text("rating")), own_days(table, "as_of")
    table.refuse(step.isna(), "rating", "is not a rating like Lean D or Toss-up")
    table.refuse(day.isna(), "as_of", "is blank")
    table.refuse(day.dt.year > cycle, "as_of", "is after the election")
    ids, rater = known_races(table, every_race(cycle)), table.text("rater")
    rater = rater.groupby(rater.str.casefold()).transform("first")
    at_odds = step.groupby([ids, rater, day]).transform("nunique") > 1
    table.refuse(at_odds, "rating", "is not that rater's only one for the race that day")
    return pd.DataFrame(
        {
            "race_id": ids,
            "rater": rater,
            "rating": table.text("rating"),
            "cycle": cycle,
            "step": step,
            "known_on": day.astype("datetime64[us]"),
        }
    ).reset_index(drop=True)
