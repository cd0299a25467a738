"""Readers of the economy, presidential approval and states' populations."""

import pandas as pd

from ballotbook.sources.download import fetch
from ballotbook.sources.president_returns import place_codes


def read_growth() -> pd.DataFrame:
    """Real GDP growth in each quarter, in percent and not annualised: first as known in autumn
    2020, and then as revised by 2024."""
    early = pd.read_csv(fetch("economy_quarterly_2020_vintage"))
    late = pd.read_csv(fetch("economy_quarterly_1947_2024"))
    early["growth"] = early["GDP_growth_qt"]
    late["growth"] = 100 * ((1 + late["GDP_growth_quarterly"] / 100) ** 0.25 - 1)
    return pd.concat([early, late])[["year", "quarter", "growth"]].dropna()


def read_approval() -> pd.DataFrame:
    """Gallup's readings. Its own file stops in 2022, so two lists of polls carry it on."""
    early = pd.read_csv(fetch("gallup_approval_1941_2022")).drop_duplicates()
    early["end_date"] = pd.to_datetime(early["poll_enddate"].str.removesuffix("Z"), format="mixed")
    late = pd.read_csv(fetch("fte_biden_approval_polls")).query("pollster == 'Gallup'")
    late = late.assign(
        end_date=pd.to_datetime(late["end_date"], format="%m/%d/%y"),
        published=pd.to_datetime(late["created_at"], format="%m/%d/%y %H:%M").dt.normalize(),
        approve=late["yes"],
        disapprove=late["no"],
    )
    late = late[late["end_date"] > early["end_date"].max()].drop_duplicates("poll_id")
    last = pd.read_csv(fetch("approval_polls_1937_2025"), parse_dates=["poll_end"]).rename(
        columns={"poll_end": "end_date", "approval": "approve", "disapproval": "disapprove"}
    )
    last = last[last["polling_institute"].str.startswith("Gallup")]
    last = last[last["end_date"] > late["end_date"].max()]
    return pd.concat([early, late, last])[["end_date", "published", "approve", "disapprove"]]


def read_census_lines() -> pd.DataFrame:
    """Shares by state in presidential years, on straight lines from one census to the next."""
    table = pd.read_csv(fetch("state_demographics_1972_2020"))
    degrees = table["bachelors"] + table["graduate"]
    return pd.DataFrame(
        {
            "year": table["year"],
            "state": place_codes(table["state"]),
            "graduates": degrees / 100,
            "adults": (degrees + table["less_than_college"]) / 100,
            "black": table["black"] / 100,
            "hispanic": table.filter(regex="^hispanic_").sum(axis="columns") / 100,
        }
    )


def read_yearly_population() -> pd.DataFrame:
    """Percentages of people over 14. Whatever the file's labels, young is 15-29 and old 75 up."""
    table = pd.read_csv(fetch("state_demographics_1990_2018")).query("state != 'KR'")
    table = table.rename(columns={"Black": "black", "age20": "young", "age65": "old"})
    return table[["year", "state", "black", "young", "old"]]
