"""The votes cast for the two sides: in each race, in each county, and in each House district."""

import pandas as pd

from ballotbook.history import president_results
from ballotbook.history.county_ballots import county_ballots
from ballotbook.history.county_units import unit_codes, units
from ballotbook.history.days import year_end
from ballotbook.history.races import races, results
from ballotbook.history.schema import FLAG, NUMBER, POSITIVE, TEXT, WHOLE, Column, checked, share
from ballotbook.sources.county_counts import county_returns
from ballotbook.sources.party_votes import read_district_votes, read_later_senate
from ballotbook.store import cached

FIRST_YEAR = 2000
# How near a race's counties must come to its result: in share, and as a part of its votes.
SHARE_TOLERANCE, VOTES_TOLERANCE = 0.01, 0.03
MAJORITY_RULES = ["runoff", "first_round"]


@cached
def race_votes() -> pd.DataFrame:
    """Every finished race. A side that passes `to_beat` has won: that is half the two sides'
    `votes`, or half of all votes where the rule asks for a majority."""
    counts = results().drop(columns=["cycle", "known_on"])
    table = races().merge(counts, how="left", validate="one_to_one")
    table = table[table["cycle"] <= results()["cycle"].max()]
    # Where an unopposed winner is not on the ballot, the sources give one vote or none.
    votes = (table["dem_votes"] + table["rep_votes"]).where(lambda votes: votes > 1)
    others = table["other_share"].where(table["rule"].isin(MAJORITY_RULES)).fillna(0)
    table = table.assign(
        votes=votes,
        to_beat=votes / (1 - others) / 2,
        independent=(table["dem_side"] == "I") | (table["rep_side"] == "I"),
    )
    table = pd.concat([table, _presidency(), _odd_years()]).drop_duplicates("race_id")
    table["year"] = table["race_id"].str[:4].astype(int)
    table = table.query("year >= @FIRST_YEAR")
    count = Column(float, POSITIVE.allows, nullable=True)
    return checked(
        table.assign(known_on=year_end(table["year"])), ["race_id"],
        race_id=TEXT, year=WHOLE, office=TEXT, state=TEXT, district=WHOLE, contested=FLAG,
        independent=FLAG, votes=count, dem_share=share(nullable=True), to_beat=count,
    )  # fmt: skip


def _presidency() -> pd.DataFrame:
    places = president_results.contests()[["race_id", "state", "district"]]
    table = places.merge(president_results.results(), validate="one_to_one")
    votes = table["votes"] * (1 - table["other_share"])
    return table.assign(
        office="president", contested=True, independent=False, votes=votes, to_beat=votes / 2
    )


def _odd_years() -> pd.DataFrame:
    """For races that the results lack. All the votes of the last round
    stand in for the two sides'."""
    table = county_returns("governor").groupby(["year", "state"])["count"].sum()
    table = table.reset_index(name="votes")
    table = table[table["year"] % 2 == 1]
    return table.assign(
        race_id=table["year"].astype(str) + "-governor-" + table["state"],
        office="governor",
        district=0,
        contested=True,
        independent=False,
        to_beat=table["votes"] / 2,
    )


@cached
def county_results() -> pd.DataFrame:
    """Statewide races by county. For president, `votes` are the county's ballots."""
    ballots = county_ballots().dropna(subset="dem_share")
    president = ballots.assign(
        race_id=ballots["year"].astype(str) + "-president-" + ballots["state"],
        votes=ballots["ballots"],
    )
    table = pd.concat([president, _senators_and_governors()], ignore_index=True)
    return checked(
        table.assign(known_on=year_end(table["year"])), ["race_id", "fips"],
        race_id=TEXT, year=WHOLE, fips=TEXT, votes=POSITIVE, dem_share=share(),
    )  # fmt: skip


def _senators_and_governors() -> pd.DataFrame:
    """Only races whose counties add up to their result. Others lack a city, or are a runoff."""
    senate = pd.concat([county_returns("senate"), read_later_senate()]).assign(office="senate")
    governor = county_returns("governor").assign(office="governor", special=False)
    rows = pd.concat([senate, governor], ignore_index=True).query("dem > 0 and rep > 0")
    race = rows["year"].astype(str) + "-" + rows["office"] + "-" + rows["state"]
    rows = rows.assign(
        race_id=race.mask(rows["special"], race + "-special"),
        fips=unit_codes(rows["code"]),
        votes=rows["dem"] + rows["rep"],
    )
    rows = rows[rows["fips"].isin(units().index)]
    table = rows.groupby(["race_id", "year", "fips"], as_index=False)[["dem", "votes"]].sum()
    sums = table.groupby("race_id")[["dem", "votes"]].sum()
    result = race_votes().set_index("race_id").reindex(sums.index)
    same_share = (sums["dem"] / sums["votes"] - result["dem_share"]).abs() < SHARE_TOLERANCE
    same_votes = (sums["votes"] / result["votes"] - 1).abs() < VOTES_TOLERANCE
    table["dem_share"] = table["dem"] / table["votes"]
    return table[table["race_id"].map(same_share & same_votes)]


@cached
def district_sizes() -> pd.DataFrame:
    """Each district's votes at an `election` over those of its state's average district, on the
    `lines` of a House cycle. They are votes for president, or for the House once the pinned
    sources end. A row is dated by its votes, and says nothing of when its lines were drawn."""
    president = read_district_votes()
    house = race_votes().query("office == 'house' and contested and votes.notna()")
    house = house[house["year"] > president["lines"].max()]
    later = house.assign(lines=house["year"], election=house["year"])
    table = pd.concat([president, later], ignore_index=True)
    average = table.groupby(["lines", "election", "state"])["votes"].transform("mean")
    table = table.assign(size=table["votes"] / average, known_on=year_end(table["election"]))
    return checked(
        table, ["lines", "election", "state", "district"],
        lines=WHOLE, election=WHOLE, state=TEXT, district=WHOLE, size=NUMBER,
    )  # fmt: skip
