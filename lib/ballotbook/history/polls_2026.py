"""The polls of 2026, read from data/2026/ alone."""

import pandas as pd

from ballotbook.calendar import CYCLE
from ballotbook.history.poll_layout import in_layout, likely_release, middle
from ballotbook.paths import DATA

GENERIC_ID = f"{CYCLE}-generic-US"
# Every poll in the files was public by the day on which they were put together.
COMPILED = pd.Timestamp(CYCLE, 11, 1)


def polls_2026() -> pd.DataFrame:
    """Senate, governor, House and generic-ballot polls in the one layout."""
    return in_layout(screened_2026().query("dropped == ''"))


def screened_2026() -> pd.DataFrame:
    """Every row of the three files, and in `dropped` the reason for leaving it out, if any."""
    generic = _read("generic_ballot_polls")
    generic = generic.assign(
        race_id=GENERIC_ID,
        office="generic",
        state="US",
        listed_date=pd.to_datetime(generic["listed_date"]),
    )
    rows = pd.concat(
        [_read("race_polls"), _read("house_polls").assign(office="house"), generic],
        ignore_index=True,
    )
    independent = rows["ind_pct"].notna()
    rows = rows.assign(
        cycle=CYCLE,
        field_date=middle(rows["start_date"], rows["end_date"]),
        population=rows["population"].fillna(""),
        partisan=rows["partisan"].map({"D": 1, "R": -1}).fillna(0),
        dem_pct=rows["ind_pct"].where(independent, rows["dem_pct"]),
        third_pct=rows["dem_pct"].where(independent),
        known_imputed=rows["listed_date"].isna(),
    )
    return rows.assign(
        known_on=rows["listed_date"].fillna(likely_release(rows).clip(upper=COMPILED)),
        dropped=_reasons(rows),
    )


def _reasons(rows: pd.DataFrame) -> pd.Series:
    """Of two likely-voter screens on one sample, the wider is kept."""
    usable = rows[rows["drop_reason"].isna()].sort_values("sample_size", ascending=False)
    again = usable.duplicated(["race_id", "pollster", "sponsor", "start_date", "end_date"])
    return pd.Series("", index=rows.index).case_when(
        [
            (rows["drop_reason"].notna(), "flagged as a repeat, garbled or not of the nominees"),
            (rows["matchup"].isin(["D_v_D", "R_v_R"]), "two candidates of one party"),
            (again.reindex(rows.index, fill_value=False), "another question of the same poll"),
        ]
    )


def _read(name: str) -> pd.DataFrame:
    path = DATA / str(CYCLE) / f"{name}.csv"
    return pd.read_csv(path, parse_dates=["start_date", "end_date"]).assign(source=name)
