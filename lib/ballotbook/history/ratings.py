"""Past expert ratings, each dated by the day on which it was public."""

import pandas as pd

from ballotbook.history.days import election_dates
from ballotbook.history.races import races
from ballotbook.history.schema import TEXT, WHOLE, between, checked
from ballotbook.sources.expert_ratings import read_dated_ratings
from ballotbook.sources.race_returns import PLACE, SEAT
from ballotbook.sources.upshot_senate import read_cook_senate
from ballotbook.store import cached


@cached
def ratings() -> pd.DataFrame:
    """`step` runs from +3, safe for the Democratic side, to -3. Unlisted seats have no row."""
    # A rating names a party, so it says nothing of a race that an independent leads for the right.
    ballot = races().query("rep_side == 'R'")
    ballot = ballot.drop(columns="known_on").assign(shared=ballot.duplicated(PLACE, keep=False))
    dated = read_dated_ratings().merge(ballot, on=PLACE, suffixes=("_rated", ""))
    # Raters can be relied on to call a race special only where its state has another.
    dated = dated[~dated["shared"] | (dated["special_rated"] == dated["special"])]
    dated = dated[~dated["for_independent"] | (dated["dem_side"] == "I")]
    cook = read_cook_senate().merge(ballot[[*SEAT, "race_id"]].dropna(), validate="many_to_one")
    table = pd.concat([cook, dated])
    table = table[table["known_on"] < election_dates(table["cycle"])]
    key = ["race_id", "rater", "known_on"]
    table = table.drop_duplicates(key)
    return checked(table, key, race_id=TEXT, cycle=WHOLE, rater=TEXT, step=between(-3, 3))
