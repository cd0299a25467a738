"""Who could vote in each county unit, as best it was known before each election."""

from itertools import combinations

import numpy as np
import pandas as pd

from ballotbook.calendar import fitting_day, forecast_cycles
from ballotbook.history.county_ballots import county_ballots
from ballotbook.history.county_units import unit_codes, units
from ballotbook.history.schema import FLAG, NUMBER, POSITIVE, TEXT, WHOLE, checked, share
from ballotbook.sources.census import (
    ESTIMATES_PUBLISHED,
    PUBLISHED,
    REBASED,
    county_cvap,
    read_county_survey,
    read_land_area,
    read_residents,
)
from ballotbook.sources.state_turnout import read_state_turnout
from ballotbook.store import cached

# No survey of citizens existed before the 2010 election. The first one serves it, and every
# earlier year too: an exception to the as-of rule.
FIRST_ELECTION, FIRST_VINTAGE = 2010, 2009
YEARS_TO_PUBLISH = 2
SURVEY_YEARS = 5
# A vintage's middle is in July two years before its name; an election is in November.
JULY_TO_NOVEMBER = 4 / 12
MIDDLE_TO_NOVEMBER = SURVEY_YEARS // 2 + JULY_TO_NOVEMBER
# A county of this size gets half its own growth, and half that of its state's middle county.
HALF_TRUSTED = 5000
FASTEST_GROWTH = 0.05
# Surveys of tiny counties can find fewer citizens than have just voted.
HIGHEST_TURNOUT = 0.95


@cached
def populations() -> pd.DataFrame:
    """By election: citizens of voting age as `surveyed` in the latest vintage, and as carried
    forward to election day (`cvap`). They follow the yearly estimates of residents, once those are
    out, and from there go on at a steady yearly `growth`.
    """
    surveys, places, residents = _surveys(), units(), _residents()
    vintages = surveys.index.unique("vintage")
    ballots = county_ballots().pivot(index="fips", columns="year", values="ballots")
    tables = []
    for year in range(2000, forecast_cycles()[-1] + 1, 2):
        vintage = max(vintages[vintages <= year - YEARS_TO_PUBLISH], default=FIRST_VINTAGE)
        survey, known_on = surveys.loc[vintage].reindex(places.index), _published(vintage)
        start, years_on = survey["cvap"], year - vintage + MIDDLE_TO_NOVEMBER
        if ESTIMATES_PUBLISHED.date() <= fitting_day(year):
            latest = residents.columns[-1]
            start = _following(survey["cvap"], vintage, residents)[latest]
            years_on = year - latest + JULY_TO_NOVEMBER
            # The middle year's, so that a shock such as the pandemic is not repeated.
            growth = np.log(residents).diff(axis="columns").median(axis="columns")
            known_on = max(known_on, ESTIMATES_PUBLISHED)
        elif vintage > REBASED[0]:
            growth = _growth_on_one_base(surveys.loc[:vintage, "cvap"].unstack("vintage"))
        else:
            growth = _growth_of_the_vote(ballots, places["state"])
        usual = growth.groupby(places["state"]).transform("median")
        trust = survey["cvap"] / (survey["cvap"] + HALF_TRUSTED)
        growth = (usual + trust * (growth - usual).fillna(0)).clip(-FASTEST_GROWTH, FASTEST_GROWTH)
        carried = start * np.exp(growth * years_on)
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
            "known_on": max(known_on, pd.Timestamp(presidential + 1, 1, 1)),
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
    that joins them, and at later ones that the yearly estimates cover. Carrying a survey forward
    goes astray after a shock, such as a hurricane."""
    surveys = _surveys()["cvap"].unstack("vintage").reindex(units().index)
    middles = surveys.columns.to_numpy() - MIDDLE_TO_NOVEMBER
    tables = []
    for year in range(2000, int(middles[-1]) + 1, 2):
        if after := np.searchsorted(middles, year):
            pair = slice(after - 1, after + 1)
            part = np.interp(year, middles[pair], [0, 1])
            cvap = (surveys.iloc[:, pair] @ [1 - part, part]).reset_index(name="cvap")
            tables.append(cvap.assign(year=year, known_on=_published(surveys.columns[after])))
    vintage = surveys.columns[-1]
    julys = _following(surveys[vintage], vintage, _residents())
    known_on = max(_published(vintage), ESTIMATES_PUBLISHED)
    for year in julys.columns[:-1]:
        if year % 2 == 0 and year > middles[-1]:
            cvap = julys[[year, year + 1]] @ [1 - JULY_TO_NOVEMBER, JULY_TO_NOVEMBER]
            tables.append(cvap.reset_index(name="cvap").assign(year=year, known_on=known_on))
    table = pd.concat(tables, ignore_index=True)
    return checked(table, ["year", "fips"], year=WHOLE, fips=TEXT, cvap=POSITIVE)


def _growth_on_one_base(surveys: pd.DataFrame) -> pd.Series:
    """Between the latest two vintages that rest on the same census, two to four years apart.

    The step from one census to the next corrects ten years of estimates, and is not growth.
    """
    pairs = [
        (older, newer)
        for older, newer in combinations(surveys.columns, 2)
        if 2 <= newer - older <= 4 and not any(older < first <= newer for first in REBASED)
    ]
    older, newer = max(pairs, key=lambda pair: (pair[1], -pair[0]))
    return np.log(surveys[newer] / surveys[older]) / (newer - older)


def _following(citizens: pd.Series, vintage: int, residents: pd.DataFrame) -> pd.DataFrame:
    """Citizens in each July, if they stay the part of all residents that they were in the survey.

    The first estimate stands in for any of the survey's years that came before it.
    """
    years = np.clip(range(vintage - SURVEY_YEARS + 1, vintage + 1), *residents.columns[[0, -1]])
    return residents.mul(citizens / residents[years].mean(axis="columns"), axis="index")


def _residents() -> pd.DataFrame:
    rows = read_residents()
    return rows.groupby(unit_codes(rows.index.to_series())).sum().reindex(units().index)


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
