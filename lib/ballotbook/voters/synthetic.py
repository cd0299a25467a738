"""Made-up voters, for the sample file, the tests and the benchmark. No real person is in them."""

from collections.abc import Sequence
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from ballotbook.calendar import election_day
from ballotbook.paths import DATA
from ballotbook.voters.elections import Kind, kind_of
from ballotbook.voters.roll import YEAR, day_number

SAMPLE = DATA / "voters" / "synthetic-sample.csv"
FILE_DATE = date(2026, 8, 1)
LOG_ODDS = {Kind.PRESIDENTIAL: 1.5, Kind.MIDTERM: 0.1, Kind.EVEN_LOCAL: -1.7, Kind.ODD_LOCAL: -1.3}


def election_dates(first_year: int) -> list[date]:
    """Every November, and a May primary in even years."""
    novembers = [election_day(year) for year in range(first_year, FILE_DATE.year + 1)]
    primaries = [day - timedelta(weeks=26) for day in novembers if day.year % 2 == 0]
    return sorted(day for day in novembers + primaries if day < FILE_DATE)


def make_voters(
    size: int, elections: Sequence[date], wards: int = 6, seed: int = 0, first_id: int = 0
) -> pd.DataFrame:
    """Each has a lasting habit of voting. Every election and ward has a shock of its own."""
    shocks, rng = np.random.default_rng(seed), np.random.default_rng([seed, first_id, 1])
    age = 18 + 72 * rng.beta(1.4, 1.9, size)
    born = day_number(FILE_DATE) - (age * YEAR).astype(int)
    tenure = np.minimum(rng.exponential(18, size), age - 18)
    registered = day_number(FILE_DATE) - (tenure * YEAR).astype(int)
    precinct = rng.integers(2 * wards, size=size)
    ward = precinct // 2
    habit = rng.normal(0, 1.8, size) + shocks.normal(0, 0.4, wards)[ward]
    columns = {
        "voter_id": pd.Series(np.arange(size) + first_id + 1).astype(str).str.zfill(8),
        "birth_date": born.astype("datetime64[D]").astype(str),
        "registration_date": registered.astype("datetime64[D]").astype(str),
        "ward": pd.Series(ward + 1).astype(str).str.zfill(2),
        "precinct": pd.Series(precinct + 1).astype(str).str.zfill(4),
    }
    for day in elections:
        shock = shocks.normal(0, 0.3) + shocks.normal(0, 0.15, wards)[ward]
        maturity = (np.minimum((day_number(day) - born) / YEAR, 72) - 48) / 25
        chance = expit(LOG_ODDS[kind_of(day)] + habit + maturity + shock)
        columns[str(day)] = (registered <= day_number(day)) & (rng.random(size) < chance)
    return pd.DataFrame(columns)


def write_sample(path: Path = SAMPLE) -> None:
    voters = make_voters(4000, election_dates(2010))
    table = voters.astype(dict.fromkeys(voters.select_dtypes(bool), int))
    title = "SYNTHETIC: made-up voters for trying out ballotbook win-number\n"
    path.write_text(title + table.to_csv(index=False, lineterminator="\n"), "utf-8", newline="\n")
