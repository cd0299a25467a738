"""Each race's page in the race explorer."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from ballotbook.calendar import REPLAY_CYCLE
from ballotbook.display import odds, race_charts, tables, words
from ballotbook.display.drawing import Spec, as_spec
from ballotbook.display.race_charts import WITH_POLLS, epoch_days, lead
from ballotbook.display.tables import MISSING
from ballotbook.election.replay import replay
from ballotbook.explorers import explorer, race_names
from ballotbook.explorers.explorer import Block, Entry, Listing, rows_by
from ballotbook.history.folder.ratings import folder_ratings
from ballotbook.races.result import Forecast
from ballotbook.scorecard import verdict

POPULATIONS = {"lv": "likely voters", "rv": "registered voters", "a": "adults"}
RULES = {
    "runoff": "A runoff follows if nobody wins a majority, and the odds allow for it.",
    "first_round": "All parties meet in a first round, and the odds allow for a second.",
    "ranked_choice": "Voters rank the candidates, so shares are those of the final round.",
}


def write(forecasts: Mapping[int, Forecast]) -> None:
    charts = {
        "steps": race_charts.steps(),
        "odds": race_charts.odds_path(),
        "lead": race_charts.lead_path(),
    }
    races = pd.concat(forecast.races for forecast in forecasts.values())
    by_state = rows_by(races.sort_values("race_id"), "state")
    listings = [_listing(year, forecast, by_state) for year, forecast in forecasts.items()]
    explorer.write("races", listings, charts)


def _listing(year: int, forecast: Forecast, by_state: Mapping[str, list[Any]]) -> Listing:
    """Closest race first. `by_state` has the races of every year."""
    holders, winners = race_names.holders(year), race_names.winners(year)
    steps = rows_by(forecast.steps)
    polls = forecast.polls.assign(day=epoch_days(forecast.polls["field_date"]))
    its_polls = rows_by(polls.sort_values(["end_date", "weight"], ascending=False))
    ratings = folder_ratings(year)
    known = ratings[ratings["known_on"] <= pd.Timestamp(forecast.as_of)].sort_values("known_on")
    latest = rows_by(known.drop_duplicates(["race_id", "rater"], keep="last"))
    series, blind, results = {}, {}, {}
    if is_replay := year == REPLAY_CYCLE:
        series = _series(race_charts.replayed(replay(), forecast)["races"])
        blind = rows_by(odds.with_favourite(verdict.released("races")))
        results = {r.race_id: r for r in verdict.blind().results.itertuples() if r.winner_party}

    entries = []
    for race in odds.with_favourite(forecast.races).sort_values(["chance", "race_id"]).itertuples():
        key, blocks = race.race_id, []
        result = results.get(key)
        if race.contested:
            standing = _standing(race)
            if is_replay:
                blocks.append(_compared(race, blind[key][0], result))
                standing |= {"title": "The replay, made after the election", "text": summary(race)}
            blocks += [standing, steps_block(race, steps[key])]
            blocks += _path_blocks(race, series[key], its_polls[key]) if key in series else []
            blocks += [_polls(race, its_polls[key])] if its_polls[key] else []
        blocks += [_ratings(latest[key])] if latest[key] else []
        entries.append(
            Entry(
                id=key,
                state=race.state,
                group=race.office,
                band=race.band,
                **_row(race, result, is_replay),
                names=dict.fromkeys(race_names.names(race, holders.get(key, "")), 0),
                keywords=race_names.keywords(race),
                summary=_outcome(race, result, winners.get(key)) if is_replay else summary(race),
                related=_related(race, by_state[race.state]),
                blocks=blocks,
                signals={"dem_side": race.dem_side, "rep_side": race.rep_side},
            )
        )
    columns = ["Race", "Candidates", "Replay’s odds", "Lead", "Result"]
    if not is_replay:
        columns = ["Race", "At stake", "Favourite’s odds", "Lead"]
    return Listing(columns, entries, str(year))


def summary(race: Any) -> str:
    if not race.contested:
        return f"Only one party can win this seat: {odds.nominees(race)}."
    name = _side_name(race, "dem" if race.favourite == race.dem_side else "rep")
    opening = f"A toss-up: {name.replace('The ', 'the ')}" if race.band == "toss-up" else name
    sentences = [f"{opening} wins {words.in_100(race.chance)} simulations."]
    if race.office == "president":
        sentences.append(f"It is worth {words.counted(race.electors, 'elector')}.")
    if (runs := getattr(race, "holder_runs", 1)) < 1:
        again = f"such holders run again {words.in_100(runs)} times"
        sentences.append(f"{race.incumbent or 'A sitting member'} holds the seat, and {again}.")
    if not race.dem_candidate + race.rep_candidate:
        sentences.append("There are no nominees yet.")
    sentences.append(
        f"Its own polls carry {words.percent(race.poll_weight)} of the weight."
        if race.polls
        else "It has no recent poll, so it moves with the nation and with races like it."
    )
    return " ".join([*sentences, RULES.get(race.rule, "")]).strip()


def _outcome(race: Any, result: Any, winner: str | None) -> str:
    """`winner` is needed where the winning party ran several candidates."""
    sentences = ["We hold no final result for this race."]
    if result:
        party = result.winner_party
        names = {side: names for names, side in odds.ballot(race)}.get(party, "")
        several = ";" in (race.dem_candidate if party == race.dem_side else race.rep_candidate)
        name = winner or (names if names and not several else odds.UNNAMED[party])
        sentences = [f"{odds.named(name, party)} won."]
        if result.provisional:
            sentences.append("The result is provisional.")
    if not race.contested:
        sentences.append(summary(race))
    return " ".join(sentences)


def _counted(race: Any, result: Any) -> str:
    is_fit = race.contested and not result.unfit and pd.notna(result.actual_share)
    return _margin(race, result.actual_share, 1) if is_fit else MISSING


def _compared(race: Any, blind: Any, result: Any) -> Block:
    rows = [
        [name, odds.label(row), *tables.leads(row)]
        for name, row in ((explorer.BLIND, blind), (explorer.REPLAY, race))
    ]
    if result:
        name = "Result" + "\nprovisional" * result.provisional
        rows.insert(0, [name, f"{result.winner_party} won", _counted(race, result), MISSING])
    note = (
        "The count gives no fair lead between these two sides." if result and result.unfit else ""
    )
    heading = "First-round lead" if odds.is_first_round(race) else "Lead"
    columns = ["Source", "Odds", heading, "80% interval"]
    return explorer.table(explorer.COMPARED, columns, rows, note)


def steps_block(race: Any, steps: Sequence[Any]) -> Block:
    rows, before = [], 0.0
    for step in steps:
        share = race.dem_share if step is steps[-1] else step.share
        after = round(lead(share), 2)
        is_bare = step.step.startswith("Polls") and not race.dem_candidate + race.rep_candidate
        rows.append({
            "step": "Allowing for doubt" if is_bare and not race.polls else step.step,
            "before": before, "after": after, "label": _margin(race, share, 1),
            "towards": odds.PARTY_COLOURS[race.dem_side if after > before else race.rep_side],
        })  # fmt: skip
        before = after
    start = "last time" if race.office == "president" else "for president"
    return explorer.chart(
        f"How {rows[0]['label']} {start} becomes {rows[-1]['label']}",
        "steps",
        "The lead after each step. " + "; ".join(f"{r['step']}: {r['label']}" for r in rows),
        {"steps": rows},
        "Each bar starts where the one above ended.",
    )


def filled(chart: alt.LayerChart, block: Block, race: Any) -> Spec:
    """One of the explorer's charts with a race's data in it, for the printed page."""
    sides = [{"name": name, "value": getattr(race, name)} for name in ("dem_side", "rep_side")]
    return as_spec(chart) | {
        "datasets": as_spec(chart).get("datasets", {}) | block["data"],
        "params": sides,
    }


def _series(paths: pd.DataFrame) -> dict[str, list[Block]]:
    """By race: for each model, a list of days and a list for each figure."""
    paths = paths.sort_values("as_of")
    figures = {
        "day": epoch_days(paths["as_of"]),
        "chance": 100 * paths["dem_win_prob"],
        "lead": lead(paths["dem_share"]),
        "low": lead(paths["share_lo80"]),
        "high": lead(paths["share_hi80"]),
    }
    columns = {name: values.astype(float).round(1).to_numpy() for name, values in figures.items()}
    series = defaultdict(list)
    for (race_id, model), rows in paths.groupby(["race_id", "model"]).indices.items():
        lists = {name: values[rows].tolist() for name, values in columns.items()}
        series[race_id].append({"model": model, **lists})
    return series


def _margin(race: Any, share: float, digits: int = 0) -> str:
    return words.margin(share, race.dem_side, race.rep_side, digits)


def _side_name(race: Any, side: str) -> str:
    names, party = getattr(race, f"{side}_candidate"), getattr(race, f"{side}_side")
    return odds.named(names.replace("; ", " or ") or odds.UNNAMED[party], party)


def _related(race: Any, in_its_state: Sequence[Any]) -> list[tuple[str, str]]:
    """The other races of the same state or district, in any year."""
    return [
        (other.race_id, f"{other.race_id[:4]} {race_names.title(other)}")
        for other in in_its_state
        if other.district == race.district and other.race_id != race.race_id
    ]


def _row(race: Any, result: Any, is_replay: bool) -> dict[str, Any]:
    """Its `cells` in the list, and the `order` that each sorts by."""
    cells = [race_names.title(race), odds.contest(race), odds.label(race)]
    cells.append(tables.leads(race)[0])
    order = [
        f"{words.STATES[race.state]} {race.district:02} {race.office}",
        f"{race.electors:02}" if race.office == "president" else odds.nominees(race),
        round(race.chance + (not race.contested), 4),
        round(race.dem_share if race.contested else race.dem_win_prob, 4),
    ]
    if is_replay:
        cells.append(f"{result.winner_party} won" + "*" * result.provisional if result else MISSING)
        order.append(cells[-1])
    return {"cells": cells, "order": order}


def _standing(race: Any) -> Block:
    dem = (race.dem_share, race.share_lo80, race.share_hi80)
    rep = (1 - race.dem_share, 1 - race.share_hi80, 1 - race.share_lo80)
    is_named = not getattr(race, "holder_runs", 1) < 1
    sides = [("dem", race.dem_win_prob, dem, 1), ("rep", race.rep_win_prob, rep, -1)]
    rows = [
        [
            _side_name(race, side) + ", incumbent" * (is_named and race.incumbency == sign),
            words.in_100(chance),
            words.percent(share),
            words.interval(low, high, words.percent),
        ]
        for side, chance, (share, low, high), sign in sorted(sides, key=lambda side: -side[1])
    ]
    bar = [[race.dem_side, race.dem_win_prob], [race.rep_side, race.rep_win_prob]]
    if race.third_candidate:
        rest = 1 - race.dem_win_prob - race.rep_win_prob
        rows.append([f"{race.third_candidate} (D)", words.in_100(rest), *[MISSING] * 2])
        bar.insert(0, ["D", rest])
    heading, note = "Share", "Shares are of the vote for the two main sides."
    if odds.is_first_round(race):
        heading = "First-round share"
        note += " A second round can go the other way, so a safe lead in the first is no safe win."
    columns = ["Candidate", "Wins", heading, "80% interval"]
    return explorer.table("", columns, rows, note) | {"bar": bar}


def _path_blocks(race: Any, path: list[Block], polls: Sequence[Any]) -> list[Block]:
    polled = next(model for model in path if model["model"] == WITH_POLLS)
    dots = [
        {
            "day": poll.day,
            "lead": round(lead(poll.adjusted_share), 1),
            "tip": f"{poll.pollster}: {_margin(race, poll.adjusted_share, 1)}",
        }
        for poll in polls
        if poll.day >= polled["day"][0]
    ]
    return [
        explorer.chart(
            f"The odds for {_side_name(race, 'dem')}, day by day",
            "odds",
            f"A line that ends at {words.in_100(race.dem_win_prob)}.",
            {"path": [{key: model[key] for key in ("model", "day", "chance")} for model in path]},
            "The replay, with the polls and ratings that were known on each day.",
        ),
        explorer.chart(
            "The expected lead, day by day",
            "lead",
            f"The expected lead, which ends at {_margin(race, race.dem_share)}.",
            {"path": path, "polls": dots},
            "The band is the 80% interval." + " Dots are polls, after adjustment." * bool(dots),
        ),
    ]


def _described(race: Any, poll: Any) -> str:
    sponsor = {1: race.dem_side, -1: race.rep_side}.get(poll.partisan)
    size = words.count(poll.sample_size) if pd.notna(poll.sample_size) else ""
    sample = f"{size} {POPULATIONS.get(poll.population, '')}".strip()
    facts = [words.day(poll.end_date), sample, sponsor and f"{sponsor} sponsor"]
    return f"{poll.pollster or 'Unnamed pollster'}\n{', '.join(filter(None, facts))}"


def _polls(race: Any, polls: Sequence[Any]) -> Block:
    rows = [
        [
            _described(race, poll),
            _margin(race, poll.share, 1),
            _margin(race, poll.adjusted_share, 1),
            words.percent(poll.weight, 1),
        ]
        for poll in polls
    ]
    return explorer.table(
        "The polls, newest first",
        ["Poll", "Lead", "Adjusted", "Weight"],
        rows,
        "Older polls count for less. Leads leave out undecided voters. The "
        "adjustment takes off the lean of the pollster, of its sponsor and of its kind of sample. "
        "A weight can fall below zero where a poll serves mainly to measure its pollster’s lean.",
    )


def _ratings(ratings: Sequence[Any]) -> Block:
    rows = sorted([row.rater, row.rating, words.day(row.known_on)] for row in ratings)
    note = "Ratings move the odds only where they differ from what polls and fundamentals suggest."
    return explorer.table("What the experts said", ["Rater", "Rating", "As of"], rows, note)
