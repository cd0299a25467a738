"""Who published each input, and on what terms."""

import pandas as pd

from ballotbook.calendar import CYCLE
from ballotbook.paths import DATA
from ballotbook.sources.catalogue import catalogue


def inputs_2026() -> pd.DataFrame:
    rows = pd.read_csv(DATA / str(CYCLE) / "credits.csv")
    rows["file"] = rows["file"].str.removesuffix(".csv").str.replace("_", " ").str.capitalize()
    return rows[["file", "publisher", "licence"]].rename(columns=str.capitalize)


def pinned() -> pd.DataFrame:
    rows = pd.DataFrame(
        {"Publisher": source.publisher, "Licence": source.licence, "Files": len(source.files)}
        for source in catalogue().values()
    )
    return rows.groupby(["Publisher", "Licence"], as_index=False)["Files"].sum()
