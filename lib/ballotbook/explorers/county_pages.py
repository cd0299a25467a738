"""Each county's page in the county look-up."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import pandas as pd

from ballotbook.calendar import REPLAY_CYCLE, is_midterm
from ballotbook.display import maps, theme, words
from ballotbook.display.tables import MISSING
from ballotbook.explorers import explorer
from ballotbook.explorers.explorer import Block, Entry, Listing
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


def history_chart(years: list[int]) -> alt.LayerChart:
    """Takes `turnout`: for each `kind`, lists of `year`, `turnout` and `marked`; and `ranges`."""
    x = alt.X("year:Q", title=None).scale(zero=False, nice=False, padding=12)
    x = x.axis(format="d", values=list(range(2002, max(years) + 1, 4)), grid=False)
    y = alt.Y("turnout:Q", title=None).scale(zero=False).axis(format="%", tickCount=5)
    names = list(KINDS)[: 2 + len(years)]
    colours, shapes = zip(*(KINDS[name] for name in names), strict=True)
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
        past.mark_line(strokeWidth=1.5),
        past.mark_point(size=80, opacity=1).encode(shape),
        hollows.encode(shape, color=alt.value("white")),
    ).properties(height=220)


def write(forecasts: Mapping[int, Forecast]) -> None:
    counties = forecasts[REPLAY_CYCLE].counties.sort_values("ballots", ascending=False)
    blind = verdict.released("counties")
    said = [blind.assign(year=REPLAY_CYCLE, kind="")] + [
        forecast.counties.assign(year=year, kind="Replay" if year == REPLAY_CYCLE else "Forecast")
        for year, forecast in forecasts.items()
    ]
    places = pd.read_csv(maps.GEOGRAPHY / "places.csv", dtype={"fips": str}).fillna({"people": 0})
    tables = pd.concat(said), _history(forecasts[REPLAY_CYCLE]), places
    rows = [explorer.rows_by(table, "fips") for table in tables]
    entries = [_entry(c, *(its[c.fips] for its in rows)) for c in counties.itertuples()]
    columns = ["County", f"{REPLAY_CYCLE} result", *map(explorer.cycle_name, forecasts)]
    listing = Listing(columns, entries, via="Includes")
    explorer.write("counties", [listing], {"history": history_chart(list(forecasts))})
    # In ten files, so that a search fetches only a tenth of them.
    zips = pd.read_csv(maps.GEOGRAPHY / "zips.csv", dtype=str).set_index("zip")["fips"]
    for digit, its in zips.groupby(zips.index.str[0]):
        explorer.write_json(explorer.SITE_DATA / f"counties/zips-{digit}.json", its.to_dict())


def about(ballots: float) -> str:
    """Three significant figures, which is already more than a forecast can promise."""
    return words.count(float(f"{ballots:.3g}"))


def _history(forecast: Forecast) -> pd.DataFrame:
    """Each county's turnout by year, with its `MARKS`. The last midterm's is the forecast's own."""
    counties, past = forecast.counties.set_index("fips"), past_turnout().assign(provisional=False)
    last = past["fips"].map(counties["last_midterm_turnout"])
    past["turnout"] = past["turnout"].mask(past["year"] == REPLAY_CYCLE - 4, last)
    counted = verdict.blind().card.by_place.set_index("place")
    is_whole = ~counties["state"].duplicated(keep=False) & ~counties.index.isin(counted.index)
    counted = counted.reindex(counties["state"].where(is_whole, counties.index))
    rate = counted["actual"]
    latest = counted[["provisional"]].assign(
        year=REPLAY_CYCLE,
        ballots=rate * counted["cvap"],
        turnout=rate.clip(upper=1),
        estimated=False,
        doubtful=rate > HIGHEST_TURNOUT,
    )
    past = pd.concat([past, latest.set_axis(counties.index).reset_index()])
    return past.dropna(subset="turnout").sort_values("year")


def _entry(county: Any, said: list[Any], past: list[Any], places: list[Any]) -> Entry:
    name, live = f"{county.name}, {county.state}", said[1:]
    result = next((row for row in past if row.year == REPLAY_CYCLE), None)
    citizens = f"about {about(county.cvap)} adult citizens"
    summary = f"We hold no count for {REPLAY_CYCLE}. It has {citizens}."
    if result:
        cast = f"about {about(result.ballots)} ballots, from {words.percent(result.turnout)}"
        summary = f"In {REPLAY_CYCLE} it cast {cast} of {citizens}."
        summary += " The count is provisional." * result.provisional
    sizes = {name: county.cvap} | {place.name: place.people for place in places}
    return Entry(
        id=county.fips,
        state=county.state,
        cells=[name, _rate(result), *(words.percent(row.turnout) for row in live)],
        order=[name, *(round(row.turnout, 4) if row else 0 for row in (result, *live))],
        names={called: round(people / 1000) for called, people in sizes.items()},
        keywords=" ".join(
            [words.STATES[county.state], county.state, INITIALS.get(county.fips, "")]
        ),
        summary=f"{summary} {MERGED.get(county.fips, '')}".strip(),
        blocks=[_forecasts(said, result), _chart(live, past), _past(past)],
    )


def _marks(row: Any) -> str:
    return "".join(mark for name, (mark, _) in MARKS.items() if getattr(row, name))


def _rate(row: Any) -> str:
    return words.percent(row.turnout) + _marks(row) if row else MISSING


def _forecasts(said: list[Any], result: Any) -> Block:
    names = {"": explorer.BLIND, "Replay": explorer.REPLAY}
    rows = []
    for row in said:
        low, high = row.turnout_lo80, row.turnout_hi80
        rows.append([
            f"{row.year} {names.get(row.kind, row.kind).lower()}",
            f"{words.percent(row.turnout)}\n{words.interval(low, high, words.percent)}",
            f"{about(row.ballots)}\n{words.interval(row.cvap * low, row.cvap * high, about)}",
        ])  # fmt: skip
    if result:
        name = f"{result.year} result" + "\nprovisional" * result.provisional
        rows.insert(0, [name, words.percent(result.turnout), about(result.ballots)])
    columns, note = ["Source", "Turnout", "Ballots"], "Under each forecast is its 80% interval."
    return explorer.table(explorer.COMPARED, columns, rows, note)


def _chart(live: list[Any], past: list[Any]) -> Block:
    kinds = {row.kind: [row] for row in live}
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
    return explorer.chart(
        "Turnout at each election",
        "history",
        "Past turnout and our forecasts, as in the tables above and below.",
        {"turnout": series, "ranges": ranges},
        "Bars are 80% intervals."
        + " Hollow points are those marked below." * any(map(_marks, past)),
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
