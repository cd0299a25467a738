"""The votes in a race, and what each side needs in each county, for races' and counties' pages."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from ballotbook.display import maps, odds, words
from ballotbook.display.race_charts import lead
from ballotbook.explorers import explorer
from ballotbook.explorers.explorer import Block, Cell, about
from ballotbook.races.result import Forecast

HOW_TO_READ = (
    "A side “needs” what it would get there if the state were tied, in votes and as a share of the "
    "two sides’ votes. One that beats its share in the counties that have finished counting is "
    "probably ahead, though any one county can stray. Go by shares if turnout is not as expected, "
    "and never by a partial count: early and late ballots differ. "
    "Under each forecast lead is its 80% interval."
)


def county_rows(forecast: Forecast) -> pd.DataFrame:
    """Its `county_votes`, with each county's `name`, largest first."""
    rows = forecast.county_votes.dropna(subset="tie_share")
    rows = rows.merge(forecast.counties[["fips", "name"]], on="fips", validate="many_to_one")
    return rows.sort_values("votes", ascending=False)


def totals(race: Any) -> Block:
    interval = words.interval(race.votes_lo80, race.votes_hi80, about)
    note = (
        f"Votes are for {'the two sides together' if race.contested else 'the one party'}. The win "
        "number is a majority of them, at a turnout that should be passed one time in twenty."
    )
    columns = ["Expected votes", "Win number"]
    rows = [[f"{about(race.votes)}\n80% interval: {interval}", words.count(race.win_number)]]
    return explorer.table("How many votes it takes", columns, rows, note)


def county_map(race: Any, counties: Sequence[Any]) -> Block:
    shapes, height = maps.upright(race.state, tuple(sorted(row.fips for row in counties)))
    most = max(row.votes for row in counties)
    features = [
        shapes[row.fips]
        | {"lead": round(lead(row.dem_share), 1), "tie": round(lead(row.tie_share), 1)}
        | {"size": round(row.votes / most, 4), "tip": _tip(race, row)}
        for row in counties
    ]
    ahead = sum(row.dem_share > 0.5 for row in counties)
    block = explorer.chart(
        "The race in each county",
        "counties",
        f"A map. {odds.UNNAMED[race.dem_side]} is expected to lead in {ahead} of {len(counties)} "
        "counties. The table below has every figure.",
        {"counties": features},
        "Colour is the lead, as forecast or in a tie. Any circles are sized by votes.",
    )
    return block | {"views": maps.VIEWS, "height": height}


def _tip(race: Any, row: Any) -> str:
    forecast, tie = odds.margin(race, row.dem_share), odds.margin(race, row.tie_share)
    return f"{row.name}: {forecast} forecast, {tie} in a tie, {about(row.votes)} votes"


def needs(title: str, heading: str, rows: Iterable[tuple[str, str, Any, Any]]) -> Block:
    """The table for election night. Each row is a name, its address, a race and one county."""
    cells: list[list[Cell]] = []
    sides: list[set[str]] = [set(), set()]
    for name, address, race, county in rows:
        low, high = odds.margin(race, county.share_lo80), odds.margin(race, county.share_hi80)
        shares = county.tie_share, 1 - county.tie_share
        cells.append([
            (f"{name}\n{about(county.votes)} votes", address),
            f"{odds.margin(race, county.dem_share)}\n{low} to {high}",
            *(f"{about(share * county.votes)}\n{words.percent(share, 1)}" for share in shares),
        ])  # fmt: skip
        sides[0].add(race.dem_side)
        sides[1].add(race.rep_side)
    columns = [heading, "Forecast", *(f"{' or '.join(sorted(side))} needs" for side in sides)]
    return explorer.table(title, columns, cells, HOW_TO_READ) | {"sheet": True}
