"""Who could vote in each county unit, as best it was known before each election."""

import numpy as np
import pandas as pd

from ballotbook.calendar import forecast_cycles
from ballotbook.history.county_ballots import county_ballots
from ballotbook.history.county_units import unit_codes, units
from ballotbook.history.schema import FLAG, NUMBER, POSITIVE, TEXT, WHOLE, checked, share
from ballotbook.sources.census import PUBLISHED, county_cvap, read_county_survey, read_land_area
from ballotbook.sources.state_turnout import read_state_turnout
from ballotbook.store import cached

# No survey of citizens existed before the 2010 election. The first one serves it, and every
# earlier year too: an exception to the as-of rule.
FIRST_ELECTION, FIRST_VINTAGE = 2010, 2009
YEARS_TO_PUBLISH = 2
# A vintage's middle is in July two years before its name; an election is in November.
MIDDLE_TO_NOVEMBER = 2 + 4 / 12
# A county of this size gets half its own growth, and half that of its state's middle county.
HALF_TRUSTED = 5000
FASTEST_GROWTH = 0.05
# Surveys of tiny counties can find fewer citizens than have just voted.
HIGHEST_TURNOUT = 0.95


@cached
def populations() -> pd.DataFrame:
    """By election: citizens of voting age as `surveyed` in the latest vintage, and as carried
    forward to election day (`cvap`) at the yearly `growth` between that vintage and an older one.
    """
    surveys, places = _surveys(), units()
    vintages = surveys.index.unique("vintage")
    ballots = county_ballots().pivot(index="fips", columns="year", values="ballots")
    tables = []
    for year in range(2000, forecast_cycles()[-1] + 1, 2):
        vintage = max(vintages[vintages <= year - YEARS_TO_PUBLISH], default=FIRST_VINTAGE)
        survey = surveys.loc[vintage].reindex(places.index)
        if older := max(vintages[vintages <= vintage - 3], default=0):
            growth = np.log(survey["cvap"] / surveys.loc[older, "cvap"]) / (vintage - older)
        else:
            growth = _growth_of_the_vote(ballots, places["state"])
        usual = growth.groupby(places["state"]).transform("median")
        trust = survey["cvap"] / (survey["cvap"] + HALF_TRUSTED)
        growth = (usual + trust * (growth - usual).fillna(0)).clip(-FASTEST_GROWTH, FASTEST_GROWTH)
        carried = survey["cvap"] * np.exp(growth * (year - vintage + MIDDLE_TO_NOVEMBER))
        presidential = max((y for y in ballots if y < year and y % 4 == 0), default=2000)
        fewest = ballots[presidential] / HIGHEST_TURNOUT
        columns = {
            "year": year,
            "vintage": vintage,
            "surveyed": np.fmax(survey["cvap"], fewest),
            "cvap": np.fmax(carried, fewest).round(),
            "raised": carried < fewest,
            "growth": growth,
            "black": survey["black"] / survey["cvap"],
            "hispanic": survey["hispanic"] / survey["cvap"],
            "known_on": max(_published(vintage), pd.Timestamp(presidential + 1, 1, 1)),
        }
        tables.append(places.assign(**columns).reset_index())
    return checked(
        pd.concat(tables, ignore_index=True), ["year", "fips"],
        year=WHOLE, fips=TEXT, state=TEXT, name=TEXT, vintage=WHOLE, surveyed=POSITIVE,
        cvap=POSITIVE, raised=FLAG, growth=NUMBER, black=share(), hispanic=share(),
    )  # fmt: skip


@cached
def populations_in_hindsight() -> pd.DataFrame:
    """Citizens at each election that lies between the middles of two surveys, read off the line
    that joins them. Carrying a survey forward goes astray after a shock, such as a hurricane."""
    surveys = _surveys()["cvap"].unstack("vintage").reindex(units().index)
    middles = surveys.columns.to_numpy() - MIDDLE_TO_NOVEMBER
    tables = []
    for year in range(2000, int(middles[-1]) + 1, 2):
        if after := np.searchsorted(middles, year):
            pair = slice(after - 1, after + 1)
            part = np.interp(year, middles[pair], [0, 1])
            cvap = (surveys.iloc[:, pair] @ [1 - part, part]).reset_index(name="cvap")
            tables.append(cvap.assign(year=year, known_on=_published(surveys.columns[after])))
    table = pd.concat(tables, ignore_index=True)
    return checked(table, ["year", "fips"], year=WHOLE, fips=TEXT, cvap=POSITIVE)


def _surveys() -> pd.DataFrame:
    rows = county_cvap()
    return rows.groupby(["vintage", unit_codes(rows["fips"])])[["cvap", "black", "hispanic"]].sum()


def _published(vintage: int) -> pd.Timestamp:
    year = FIRST_ELECTION if vintage == FIRST_VINTAGE else vintage + YEARS_TO_PUBLISH
    return pd.Timestamp(year, 4, 1)


@cached
def demographics() -> pd.DataFrame:
    """By `vintage`. A county that a file lacks is given its state's middle values."""
    places = units()
    area = read_land_area()
    area = area.groupby(unit_codes(area["code"]))["square_miles"].sum()
    tables = []
    for vintage, published in PUBLISHED.items():
        rows = read_county_survey(vintage)
        counts = rows.drop(columns="code").groupby(unit_codes(rows["code"])).sum()
        table = counts[["college", "over_65", "poverty"]].div(counts["residents"], axis="index")
        table = table.assign(density=np.log(counts["residents"] / area)).reindex(places.index)
        filled = table.fillna(table.groupby(places["state"]).transform("median"))
        tables.append(filled.assign(vintage=vintage, known_on=published).reset_index())
    return checked(
        pd.concat(tables, ignore_index=True), ["vintage", "fips"],
        vintage=WHOLE, fips=TEXT, college=share(), over_65=share(), poverty=share(),
        density=NUMBER,
    )  # fmt: skip


def _growth_of_the_vote(ballots: pd.DataFrame, states: pd.Series) -> pd.Series:
    """With no older vintage to go by: the growth in the state's eligible people from 2000 to
    2008, plus that in the county's share of its presidential ballots."""
    eligible = read_state_turnout().pivot(index="state", columns="year", values="eligible")
    shares = ballots / ballots.groupby(states).transform("sum")
    gain = shares[2008] / shares[2000] * states.map(eligible[2008] / eligible[2000])
    return np.log(gain) / 8
