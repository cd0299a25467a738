"""Each state's potential voters and its votes for president, from 1980."""

import pandas as pd
import pandera.pandas as pa

from ballotbook.history.president_results import counted_on, results
from ballotbook.sources.cache import cached
from ballotbook.sources.president_electorates import read_electorates

COUNTS = ["citizens", "eligible", "votes"]
ELECTORATES = pa.DataFrameSchema(
    {count: pa.Column(float) for count in COUNTS},
    checks=pa.Check(lambda table: (table["votes"] / table["eligible"]).between(0.3, 0.85)),
    unique=["cycle", "state"],
)


@cached
def electorates() -> pd.DataFrame:
    counted = results().rename(columns={"place": "state"})[["cycle", "state", "votes"]]
    table = read_electorates().merge(counted, how="left", validate="one_to_one")
    table = table.assign(
        votes=table["votes"].fillna(table["highest_office"]), known_on=counted_on(table["cycle"])
    )
    table = table.sort_values(["cycle", "state"], ignore_index=True)
    return ELECTORATES(table[["cycle", "state", *COUNTS, "known_on"]])
