"""Two real voting histories without names, each as a row a voter and a column an election."""

from datetime import date

import pandas as pd

from ballotbook.calendar import election_day
from ballotbook.sources.download import fetch

# Neither source has a codebook. These dates are inferred, and only the season of a primary matters.
STATE_FILE_DATE = date(2014, 3, 4)
STATE_ELECTIONS = {
    **{f"VG_{year % 100:02}": election_day(year) for year in range(2004, 2013, 2)},
    **{f"VPR_{year % 100:02}": date(year, 9, 10) for year in (2008, 2010, 2012)},
    **{f"VPP_{year % 100:02}": date(year, 3, 1) for year in (2008, 2012)},
}
# Census figures, whose combinations mark out areas that stand in for districts.
STATE_AREA = ["MED_HH_INC", "MED_AGE", "NH_WHITE"]
TOWN_YEARS = range(2010, 2022)


def read_state_sample() -> pd.DataFrame:
    """The file's other columns either give the answer away or date from after the elections."""
    wanted = ["AGE", "REG_DAYS", *STATE_AREA, *STATE_ELECTIONS]
    rows = pd.read_csv(fetch("voters_state_sample_2004_2012"), usecols=wanted)
    # Zero marks an old registration of unknown date.
    tenure = pd.to_timedelta(rows["REG_DAYS"].where(rows["REG_DAYS"] > 0), unit="D")
    return pd.DataFrame(
        {
            "birth_year": STATE_FILE_DATE.year - rows["AGE"],
            "registered": pd.Timestamp(STATE_FILE_DATE) - tenure,
            "area": rows.groupby(STATE_AREA).ngroup(),
            **{str(day): rows[column] == 1 for column, day in STATE_ELECTIONS.items()},
        }
    )


def read_town() -> pd.DataFrame:
    """Only age, precinct and votes are read: the other columns could single people out."""
    columns = {f"voted {year}": year for year in TOWN_YEARS}
    rows = pd.read_csv(
        fetch("voters_town_local_2010_2021"), sep="\t", usecols=["age", "precinct", *columns]
    )
    votes = rows[list(columns)].rename(columns=columns)
    # Blanks come before registration, so those listed in the first year joined at an unknown date.
    joined = TOWN_YEARS[0] + votes.isna().cummin(axis="columns").sum(axis="columns")
    registered = pd.to_datetime(joined.astype(str), format="%Y").where(joined > TOWN_YEARS[0])
    return pd.DataFrame(
        {
            "birth_year": TOWN_YEARS[-1] - rows["age"],
            "registered": registered,
            "area": rows["precinct"],
            **{str(date(year, 6, 1)): votes[year].eq(True) for year in TOWN_YEARS},
        }
    )
