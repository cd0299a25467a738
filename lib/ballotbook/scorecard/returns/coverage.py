"""Each count against the ballots that we expect: in its race, its state and each county."""

import numpy as np
import pandas as pd

from ballotbook.history.county_units import name_keys
from ballotbook.scorecard.expected import LEAST_PRESIDENTIAL, MOST
from ballotbook.scorecard.returns.lines import counted, doubt, group_numbers
from ballotbook.uploads.table import converted

# A county's count is suspect outside these parts of what the other counties lead us to expect.
COUNTY_RANGE = (0.6, 1.6)
# Few whole counties or districts are further than this part from what is expected.
WIDE_GAP = 0.25
# Of a state's ballots: those that no county may claim, such as overseas voters'.
MOST_OUTSIDE_COUNTIES = 0.05
# When a count is short, the whole may be this many times the ballots expected, and is taken to
# lack at least this part of them.
LARGEST_WHOLE, LEAST_LACKING = 1.25, 0.05
NAMED = 3


def room(contests: pd.DataFrame) -> pd.Series:
    """The votes that may be missing from a count that is short."""
    expected = contests["expected"]
    missing = (LARGEST_WHOLE * expected - contests["counted"]).clip(LEAST_LACKING * expected)
    return missing.fillna(contests["counted"])


def by_county(
    lines: pd.DataFrame, ballot: pd.DataFrame, counties: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The lines, in doubt where their county has too many votes; and each pool's `missing` votes,
    with an `example` of the counties that lack them."""
    rows = counted(lines)[["contest", "state", "county", "fips", "votes"]]
    pool = converted(rows["contest"], ballot["pool"].get, "category")
    rows = rows.assign(pool=pool, place=_places(rows, counties))
    given = rows.groupby(["pool", "place"], as_index=False)["votes"].sum()
    given = given.astype({"pool": str, "place": str})
    table = _suspect_counties(given[given["place"] != ""], ballot, counties)

    # Votes that we cannot place, such as a city's with its own board, may be the lacking ones.
    pools = table.groupby("pool")[["usual", "lacks"]].sum()
    unplaced = given[given["place"] == ""].set_index("pool")["votes"]
    unplaced = unplaced.reindex(pools.index, fill_value=0)
    spare = unplaced - MOST * pools["lacks"]
    outside = (spare / unplaced)[spare > MOST_OUTSIDE_COUNTIES * pools["usual"]]
    excess = pd.concat([table, outside.rename("excess").reset_index().assign(place="")])
    excess = excess[excess["excess"] > 0].set_index(["pool", "place"])["excess"]
    if len(excess):
        part = rows.join(excess, on=["pool", "place"])["excess"]
        lines = doubt(lines, part > 0, "a county has far too many votes", part * rows["votes"])

    short = table[table["lacks"] > 0].sort_values("lacks", ascending=False)
    return lines, pools.assign(
        missing=pools["lacks"] - unplaced / LEAST_PRESIDENTIAL,
        example=short.groupby("pool")["name"].agg(_some),
    )


def _suspect_counties(
    given: pd.DataFrame, ballot: pd.DataFrame, counties: pd.DataFrame
) -> pd.DataFrame:
    """Every county of each pool, with the votes that it `lacks`, or the part that is `excess`,
    beside what is `usual` to judge by the pool's other counties."""
    pools = ballot.loc[ballot["pool"].isin(given["pool"]), ["pool", "state", "least_in_pool"]]
    table = pools.drop_duplicates().merge(counties, on="state").merge(given, how="left")
    pool, votes = table["pool"], table["votes"].fillna(0)
    expected = table["cvap"] * table["turnout"]
    # The forecast counts as two more counties, so that a state with few has a steady median.
    ratios = (votes / expected)[votes > 0].groupby(pool)
    level = pool.map(ratios.agg(lambda ratio: np.median([*ratio, 1, 1]))).astype(float)
    usual = expected * level.clip(table["least_in_pool"], MOST)
    gap = votes - usual
    short = -gap.where((votes > 0) & (votes < COUNTY_RANGE[0] * usual), 0)
    over = gap.where(votes > COUNTY_RANGE[1] * usual, 0)
    # Votes filed under the wrong county leave the total as it is, so opposite gaps may cancel.
    net = gap.where((votes > 0) & (gap.abs() > WIDE_GAP * usual), 0).groupby(pool).transform("sum")
    short = short.where(-net > short.groupby(pool).transform("sum") / 2, 0)
    over = over.where(net > over.groupby(pool).transform("sum") / 2, 0)
    return table.assign(usual=usual, lacks=short.mask(votes == 0, usual), excess=over / votes)


def shortfalls(contests: pd.DataFrame, ballot: pd.DataFrame, pools: pd.DataFrame) -> pd.DataFrame:
    """By contest, the plainest way in which its total is implausible: its `cause`, an `example` and
    the votes `at_stake`. `ballot` has every contest that a file could hold."""
    votes, expected, pool = contests["counted"], contests["expected"], contests["pool"]
    # A seat that is not in the file, or that one party left alone, explains its own lack of votes.
    in_file = votes.reindex(ballot.index, fill_value=0)
    is_excused = (in_file == 0) | ballot["dem_share"].isna()
    explained = in_file.mask(is_excused & (in_file < ballot["expected"]), ballot["expected"])
    sums = ballot[["expected"]].assign(explained=explained, excused=explained - in_file)
    state = sums.groupby(ballot["pool"]).sum().reindex(pool).set_axis(contests.index)
    counties = pools.reindex(pool).set_axis(contests.index)
    # Nor need such a seat's counties hold just an equal part of the state's ballots.
    has_uncounted = (in_file <= 1).groupby(ballot["pool"]).any().reindex(pool).to_numpy()
    allowance = (WIDE_GAP * expected).where(has_uncounted & (state["expected"] > expected), 0)
    in_counties = counties["missing"] - state["excused"] - allowance
    # A district's missing votes cannot be told from its neighbours'.
    is_district = state["expected"] > expected
    in_counties = in_counties.mask(is_district, in_counties.clip(upper=room(contests)))
    figures = votes.map("{:,.0f} counted".format) + expected.map(", {:,.0f} expected".format)
    is_state_short = is_district & (
        state["explained"] < contests["least_in_pool"] * state["expected"]
    )
    faults = {
        "the state has missing or short counties": (
            in_counties > 0,
            in_counties,
            counties["example"],
        ),
        "too few votes": (votes < contests["least"] * expected, room(contests), figures),
        "too few votes in the state’s districts together": (is_state_short, room(contests), ""),
        "too many votes": (votes > contests["most"] * expected, votes - expected, figures),
    }
    found = pd.concat(
        pd.DataFrame({"cause": cause, "at_stake": at_stake, "example": example})[applies]
        for cause, (applies, at_stake, example) in faults.items()
    )
    return found.groupby(level=0).agg({"cause": "first", "at_stake": "max", "example": "first"})


def _places(rows: pd.DataFrame, counties: pd.DataFrame) -> pd.Series:
    """The FIPS code of each line's county, or blank if it is not surely one of ours."""
    number = group_numbers(rows, "state", "county", "fips")
    given = rows.loc[~number.duplicated(), ["state", "county", "fips"]].astype(str)
    keys = name_keys(counties["state"], counties["name"]).set_axis(counties["place"])
    key = name_keys(given["state"], given["county"])
    # A county may share its name with an independent city, which then only a code tells apart.
    is_shared = (keys + "city").isin(keys) | keys.duplicated(keep=False)
    by_name = key.map(dict(zip(keys[~is_shared], keys.index[~is_shared], strict=True)))
    code = given["fips"].str.replace(r"[.,]0+$", "", regex=True).str.zfill(5)
    # Kansas City is filed under a county's code, so a code must agree with any name.
    agrees = [str(ours).startswith(its) for ours, its in zip(code.map(keys), key, strict=True)]
    place = code.where(agrees, by_name).fillna("").astype("category")
    return place.iloc[number].set_axis(rows.index)


def _some(names: pd.Series) -> str:
    more = f" and {len(names) - NAMED} more" if len(names) > NAMED else ""
    return ", ".join(names.head(NAMED)) + more
