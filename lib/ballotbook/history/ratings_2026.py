"""The expert ratings of 2026, in the layout of past ones."""

import pandas as pd

from ballotbook.calendar import CYCLE
from ballotbook.paths import DATA
from ballotbook.sources.rating_scale import rating_step


def ratings_2026() -> pd.DataFrame:
    rows = pd.read_csv(DATA / "2026" / "expert_ratings.csv")
    return rows[["race_id", "rater", "rating"]].assign(
        cycle=CYCLE, step=rating_step(rows["rating"]), known_on=pd.to_datetime(rows["as_of"])
    )
