"""Each county's page in the county look-up."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import altair as alt
import pandas as pd

from ballotbook.calendar import REPLAY_CYCLE, has_results, is_midterm, last_finished_cycle
from ballotbook.display import maps, theme, words
from ballotbook.display.tables import MISSING
from ballotbook.explorers import explorer, race_votes, results
from ballotbook.explorers.explorer import Block, Entry, Listing, about
from ballotbook.history.county_people import HIGHEST_TURNOUT
from ballotbook.races.result import Forecast
from ballotbook.scorecard import verdict
from ballotbook.turnout.fits import past_turnout

KINDS = {
    "Midterm": (theme.TURNOUT, "circle"),
    "Presidential": ("#6b737c", "square"),
    "Replay": (theme.CONTRAST, "diamond"),
    "Forecast": (theme.CATEGORIES[2], "triangle-up"),
}
MARKS = {
    "estimated": ("*", "Estimated, because the county’s own count is missing or faulty."),
    "doubtful": ("†", "Doubtful: the census finds hardly more citizens than voters, or fewer."),
    "provisional": (
        "‡",
        "Provisional, and perhaps the top race’s votes scaled to the state’s ballots.",
    ),
}
MERGED = {
    "02000": "Alaska counts votes by legislative district, not by borough, so it is kept whole.",
    "09000": "Connecticut counts votes by town, not by county, so it is kept whole.",
    "11001": "The District of Columbia has no counties, so it is kept whole.",
    "15009": "Kalawao County votes with Maui, and is counted in it.",
}
INITIALS = {"06037": "LA", "06059": "OC", "06075": "SF"}


def history_chart(last_year: int) -> alt.LayerChart:
    """Takes `turnout`: for each `kind`, lists of `year`, `turnout` and `marked`; and `ranges`."""
    x = alt.X("year:Q", title=None).scale(zero=False, nice=False, padding=12)
    x = x.axis(format="d", values=list(range(2002, last_year + 1, 4)), grid=False)
    y = alt.Y("turnout:Q", title=None).scale(zero=False).axis(format="%", tickCount=5)
    names, (colours, shapes) = list(KINDS), zip(*KINDS.values(), strict=True)
    legend = alt.Legend(title=None, symbolOpacity=1, columnPadding=6, labelOffset=2)
    colour = alt.Color("kind:N", legend=legend).scale(domain=names, range=colours)
    shape = alt.Shape("kind:N", legend=legend).scale(domain=names, range=shapes)
    past = alt.Chart(alt.NamedData("turnout")).transform_flatten(["year", "turnout", "marked"])
    past = past.encode(x, y, colour)
    hollows = past.transform_filter("datum.marked").mark_point(size=25, opacity=1)
    return alt.layer(
        alt.Chart(alt.NamedData("ranges"))
        .mark_bar(width=9, opacity=0.3)
        .encode(x, y, colour, y2="high:Q"),
        past.transform_filter(alt.datum.kind != "Replay").mark_line(strokeWidth=1.5),
        past.mark_point(size=80, opacity=1).encode(shape),
        hollows.encode(shape, color=alt.value("white")),
    ).properties(height=220)


def write(forecasts: Mapping[int, Forecast]) -> None:
    year, live = next(iter(forecasts.items()))
    ours = [
        forecast.counties.assign(
            year=its_year, kind="Replay" if has_results(its_year) else "Forecast"
        )
        for its_year, forecast in forecasts.items()
    ]
    blind = verdict.released("counties").assign(year=REPLAY_CYCLE, kind="Blind")
    places = pd.read_csv(maps.GEOGRAPHY / "places.csv", dtype={"fips": str}).fillna({"people": 0})
    votes = race_votes.county_rows(live).sort_values("race_id", key=_ballot_order)
    tables = pd.concat([*ours, blind]), _history(forecasts), places, votes
    rows = [explorer.rows_by(table, "fips") for table in tables]
    races = {race.race_id: race for race in live.races.itertuples()}
    counted = last_finished_cycle()
    entries = [
        _entry(live, races, counted, *(its[fips] for its in rows))
        for fips in live.counties.sort_values("ballots", ascending=False)["fips"]
    ]
    columns = ["County", explorer.cycle_name(year), f"{counted} result"]
    charts = {"history": history_chart(year)}
    explorer.write("counties", [Listing(columns, entries, via="Includes")], charts, digits=3)
    # In ten files, so that a search fetches only a tenth of them.
    zips = pd.read_csv(maps.GEOGRAPHY / "zips.csv", dtype=str).set_index("zip")["fips"]
    for digit, its in zips.groupby(zips.index.str[0]):
        explorer.write_json(explorer.SITE_DATA / f"counties/zips-{digit}.json", its.to_dict())


def _ballot_order(ids: pd.Series) -> pd.Series:
    """An odd year's races, and then the presidency, the Senate and governor."""
    return ids.replace({"president": "1", "senate": "2", "governor": "3"}, regex=True)


def _history(forecasts: Mapping[int, Forecast]) -> pd.DataFrame:
    """Each county's turnout by year, with its `MARKS`."""
    past = past_turnout().assign(provisional=False)
    # The replay's own figure for the midterm before it, so that the two compare.
    last = forecasts[REPLAY_CYCLE].counties.set_index("fips")["last_midterm_turnout"]
    past["turnout"] = past["turnout"].mask(past["year"] == REPLAY_CYCLE - 4, past["fips"].map(last))
    counts = [_counted(forecast).assign(year=year) for year, forecast in forecasts.items()]
    past = pd.concat([past, *counts]).dropna(subset="turnout")
    return past.drop_duplicates(["fips", "year"], keep="last").sort_values("year")


def _counted(forecast: Forecast) -> pd.DataFrame:
    """A state that is kept whole may be counted under its own name."""
    counties, counted = forecast.counties.set_index("fips"), results.of_places(forecast)
    is_whole = ~counties["state"].duplicated(keep=False) & ~counties.index.isin(counted.index)
    counted = counted.reindex(counties["state"].where(is_whole, counties.index))
    rate = counted["actual"]
    return counted[["provisional"]].assign(
        fips=counties.index,
        ballots=rate * counted["cvap"],
        turnout=rate.clip(upper=1),
        estimated=False,
        doubtful=rate > HIGHEST_TURNOUT,
    )


def _entry(
    live: Forecast,
    races: Mapping[str, Any],
    counted: int,
    said: list[Any],
    past: list[Any],
    places: list[Any],
    votes: list[Any],
) -> Entry:
    """`said` starts with the live forecast of the county. `counted` is the last election held."""
    county, state = said[0], words.STATES[said[0].state]
    name = f"{county.name}, {county.state}"
    result = next((row for row in past if row.year == counted), None)
    sizes = {name: county.cvap} | {place.name: place.people for place in places}
    its_races = [
        (words.race_name(row.race_id), f"races.html#{row.race_id}", races[row.race_id], row)
        for row in votes
    ]
    blocks = [_forecasts(said, past), _chart(said, past), _past(past)]
    if its_races:
        title = "For election night: what each side needs here"
        blocks.insert(0, race_votes.needs(title, "Race", its_races))
    house = urlencode({"year": county.year, "group": "house", "q": state})
    return Entry(
        id=county.fips,
        cells=[name, words.percent(county.turnout), _rate(result)],
        order=[name, round(county.turnout, 4), round(result.turnout, 4) if result else 0],
        names={called: round(people / 1000) for called, people in sizes.items()},
        keywords=" ".join([state, county.state, INITIALS.get(county.fips, "")]),
        dateline=f"{county.kind} as of {words.day(live.as_of)}",
        summary=_summary(county, counted, result),
        related=[] if county.state == "DC" else [(f"{state}’s House races", f"races.html?{house}")],
        blocks=blocks,
    )


def _summary(county: Any, counted: int, result: Any) -> str:
    expected = (
        f"Our {explorer.cycle_name(county.year)} expects about {about(county.ballots)} ballots, "
        f"from {words.percent(county.turnout)} of its adult citizens."
    )
    cast = f"We hold no count for {counted}."
    if result:
        cast = f"In {counted} it cast about {about(result.ballots)}"
        cast += ", by a provisional count." if result.provisional else "."
    return " ".join([expected, cast, MERGED.get(county.fips, "")]).strip()


def _marks(row: Any) -> str:
    return "".join(mark for name, (mark, _) in MARKS.items() if getattr(row, name))


def _rate(row: Any) -> str:
    return words.percent(row.turnout) + _marks(row) if row else MISSING


def _forecasts(said: list[Any], past: list[Any]) -> Block:
    """The latest year first, and in each its result."""
    rows = []
    for row in past:
        if row.year >= REPLAY_CYCLE:
            name = f"{row.year} result" + ("\nprovisional" if row.provisional else "")
            rows.append([name, words.percent(row.turnout), about(row.ballots)])
    for row in said:
        names = {"Blind": explorer.BLIND, "Replay": explorer.replay_label(row.year)}
        low, high = row.turnout_lo80, row.turnout_hi80
        rows.append([
            f"{row.year} {names.get(row.kind, row.kind).lower()}",
            f"{words.percent(row.turnout)}\n{words.interval(low, high, words.percent)}",
            f"{about(row.ballots)}\n{words.interval(row.cvap * low, row.cvap * high, about)}",
        ])  # fmt: skip
    rows.sort(key=lambda cells: cells[0][:4], reverse=True)
    columns = ["Election", "Turnout", "Ballots"]
    note = (
        "Under each forecast is its 80% interval. Our first forecast counted citizens another way, "
        "so judge it by its ballots."
    )
    return explorer.table("How many will vote, and how many did", columns, rows, note)


def _chart(said: list[Any], past: list[Any]) -> Block:
    live, kinds = [row for row in said if row.kind != "Blind"], dict[str, list[Any]]()
    for row in live:
        kinds.setdefault(row.kind, []).append(row)
    for row in past:
        kinds.setdefault("Midterm" if is_midterm(row.year) else "Presidential", []).append(row)
    series = [
        {
            "kind": kind,
            "year": [row.year for row in rows],
            "turnout": [round(row.turnout, 3) for row in rows],
            "marked": [int(row in past and _marks(row) != "") for row in rows],
        }
        for kind, rows in kinds.items()
    ]
    ranges = [
        {"kind": row.kind, "year": row.year}
        | {"turnout": round(row.turnout_lo80, 3), "high": round(row.turnout_hi80, 3)}
        for row in live
    ]
    hollow = (
        " Hollow points are provisional, estimated or doubtful." if any(map(_marks, past)) else ""
    )
    return explorer.chart(
        "Turnout at each election",
        "history",
        "Past turnout and our forecasts, as in the tables above and below.",
        {"turnout": series, "ranges": ranges},
        f"Bars are 80% intervals.{hollow}",
    )


def _past(past: list[Any]) -> Block:
    by_year = {row.year: row for row in past}
    rows = [
        [str(year), _rate(by_year.get(year)), _rate(by_year.get(year - 2))]
        for year in range(REPLAY_CYCLE, 2000, -4)
    ]
    used = "".join(map(_marks, past))
    note = " ".join(f"{mark} {text}" for mark, text in MARKS.values() if mark in used)
    return explorer.table("", ["Midterm", "Turnout", "Presidential, two years before"], rows, note)
