"""Snapshots of the Federal Election Commission's totals, taken before October."""

import pandas as pd

from ballotbook.sources.download import fetch

# Each file's cycle, separator and the day on which it was saved.
SNAPSHOTS = {
    "fec_2020_midyear": (2020, ",", "2020-09-15"),
    "fec_2024_midyear": (2024, "|", "2024-09-30"),
}


def read_receipts() -> pd.DataFrame:
    """A row for each candidate for Congress, primary losers included."""
    return pd.concat((_snapshot(id, *facts) for id, facts in SNAPSHOTS.items()), ignore_index=True)


def _snapshot(source: str, cycle: int, separator: str, saved: str) -> pd.DataFrame:
    rows = pd.read_csv(fetch(source), sep=separator, header=None)
    office = rows[0].str[0].map({"S": "senate", "H": "house"})
    district = pd.to_numeric(rows[19], errors="coerce").fillna(1).clip(lower=1).astype(int)
    table = pd.DataFrame(
        {
            "office": office,
            "cycle": cycle,
            "state": rows[18],
            "district": district.where(office == "house", 0),
            "name": rows[1],
            "receipts": rows[5].astype(float),
            "known_on": pd.Timestamp(saved),
        }
    )
    return table.dropna(subset="office")
