"""Each race's page in the race explorer."""

from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import altair as alt
import pandas as pd

from ballotbook.calendar import REPLAY_CYCLE, has_results
from ballotbook.display import maps, odds, race_charts, tables, words
from ballotbook.display.drawing import Spec, as_spec
from ballotbook.display.race_charts import epoch_days, lead
from ballotbook.display.tables import MISSING
from ballotbook.explorers import explorer, race_names, race_news, race_votes, race_words, results
from ballotbook.explorers.explorer import Block, Cell, Entry, Listing, rows_by
from ballotbook.explorers.race_trends import Trends
from ballotbook.history.folder.lines import redrawn_states
from ballotbook.history.folder.ratings import folder_ratings
from ballotbook.history.folder.results import DECIDED
from ballotbook.races.result import Forecast
from ballotbook.scorecard import verdict

POPULATIONS = {"lv": "likely voters", "rv": "registered voters", "a": "adults"}


def write(forecasts: Mapping[int, Forecast]) -> dict[int, "Pages"]:
    charts = {
        "steps": race_charts.steps(),
        "odds": race_charts.odds_path(),
        "lead": race_charts.lead_path(),
        "counties": maps.race_counties(),
    }
    races = pd.concat(forecast.races for forecast in forecasts.values())
    by_state = rows_by(races.sort_values("race_id"), "state")
    cycles = {year: Pages(year, forecast) for year, forecast in forecasts.items()}
    explorer.write("races", [pages.listing(by_state) for pages in cycles.values()], charts)
    return cycles


class Pages:
    """All that is known of one cycle's races, by race."""

    def __init__(self, year: int, forecast: Forecast) -> None:
        self.year, self.day, self.is_over = year, forecast.as_of, has_results(year)
        self.races = odds.with_favourite(forecast.races).sort_values(["chance", "race_id"])
        self.holders, self.winners = race_names.holders(year, self.day), race_names.winners(year)
        self.redrawn = redrawn_states(year, self.day)
        self.news = race_news.by_race(year, self.day, self.races)
        self.results, self.trends = results.of_races(forecast), Trends(forecast)
        self.steps, self.has_polls = rows_by(forecast.steps), not forecast.polls.empty
        self.counties = rows_by(race_votes.county_rows(forecast))
        polls = forecast.polls.assign(day=epoch_days(forecast.polls["field_date"]))
        self.polls = rows_by(polls.sort_values(["end_date", "weight"], ascending=False))
        ratings = folder_ratings(year).query("known_on <= @self.day").sort_values("known_on")
        self.ratings = rows_by(ratings.drop_duplicates(["race_id", "rater"], keep="last"))
        self.blind = {}
        if year == REPLAY_CYCLE:
            self.blind = rows_by(odds.with_favourite(verdict.released("races")))

    def listing(self, by_state: Mapping[str, list[Any]]) -> Listing:
        """Closest race first. `by_state` has the races of every year."""
        is_named = (self.races["dem_candidate"] + self.races["rep_candidate"]).any()
        columns = ["Race", "Candidates" if is_named else "At stake", "Favourite’s odds", "Lead"]
        if self.is_over:
            columns[2:] = ["Replay’s odds", "Lead", "Result"]
        entries = [self._entry(race, by_state[race.state]) for race in self.races.itertuples()]
        return Listing(columns, entries, str(self.year))

    def _entry(self, race: Any, in_its_state: Sequence[Any]) -> Entry:
        key, dateline = race.race_id, f"Election of {words.day(race.election_date)}"
        if race.status != DECIDED:
            dateline += f" · {'replay' if self.is_over else 'forecast'} as of {words.day(self.day)}"
        summary = self.summary(race)
        if self.is_over or key in self.results:
            summary = race_words.outcome(race, self.results.get(key), self.winners.get(key))
        return Entry(
            id=key,
            group=race.office,
            band=race.band,
            **self._row(race),
            names=dict.fromkeys(race_names.names(race, self.holders[key]), 0),
            keywords=race_names.keywords(race),
            dateline=dateline,
            summary=summary,
            related=_related(race, in_its_state),
            blocks=self._blocks(race),
            signals={
                "dem_side": race.dem_side,
                "rep_side": race.rep_side,
                "lines": self.trends.lines(key),
            },
        )

    def summary(self, race: Any) -> str:
        has_new_lines = race.office == "house" and race.state in self.redrawn
        trial_heats = any(poll.trial_heat for poll in self.polls[race.race_id])
        return race_words.summary(race, has_new_lines, trial_heats)

    def steps_block(self, race: Any) -> Block:
        is_bare = not (self.has_polls or self.ratings[race.race_id])
        return _steps(race, self.steps[race.race_id], is_bare)

    def _row(self, race: Any) -> dict[str, Any]:
        """Its `cells` in the list, and the `order` that each sorts by."""
        result = self.results.get(race.race_id)
        cells = [race_names.title(race), odds.contest(race), odds.label(race)]
        cells.append(_counted(race, result) if race.status == DECIDED else tables.leads(race)[0])
        order = [
            f"{words.STATES[race.state]} {race.district:02} {race.office}",
            f"{race.electors:02}" if race.office == "president" else odds.nominees(race),
            round(race.chance + (not race.contested), 4),
            round(race.dem_share if pd.notna(race.dem_share) else race.dem_win_prob, 4),
        ]
        won = MISSING
        if result:
            won = f"{result.winner_party} won{'*' if result.provisional else ''}"
        if self.is_over:
            cells.append(won)
            order.append(won)
        if race.status == DECIDED:
            cells[2] = MISSING if self.is_over else won
        return {"cells": cells, "order": order}

    def _blocks(self, race: Any) -> list[Block]:
        key, blocks = race.race_id, []
        if race.status == DECIDED or (race.contested and self.is_over):
            blocks.append(self._compared(race))
        if race.contested:
            blocks.append(_standing(race))
            if self.is_over:
                title = f"The replay, as of {words.day(self.day)}"
                blocks[-1] |= {"title": title, "text": self.summary(race)}
        blocks += self.trends.blocks(race, self.polls[key])
        if self.news[key]:
            blocks.append(race_news.block(self.news[key]))
        if race.contested:
            blocks.append(self.steps_block(race))
        if pd.notna(race.votes):
            blocks.append(race_votes.totals(race))
        if len(counties := self.counties[key]) > 1:
            rows = ((row.name, f"counties.html#{row.fips}", race, row) for row in counties)
            title = "For election night: what each side needs in each county"
            blocks += [race_votes.county_map(race, counties)]
            blocks += [race_votes.needs(title, "County", rows)]
        if self.polls[key]:
            blocks.append(_polls(race, self.polls[key]))
        if self.ratings[key]:
            blocks.append(_ratings(self.ratings[key]))
        return blocks

    def _compared(self, race: Any) -> Block:
        """The result, over whichever forecasts there are."""
        key, said = race.race_id, {}
        if self.blind:
            said[explorer.BLIND] = self.blind[key][0]
        if last := self.trends.last_published.get(key):
            said[f"Our last forecast\npublished {words.day(last.as_of)}"] = _as_race(last, race)
        if race.contested:
            said[explorer.replay_label(self.year)] = race
        rows = [[name, odds.label(row), *tables.leads(row)] for name, row in said.items()]
        note = ""
        if result := self.results.get(key):
            name = "Result\nprovisional" if result.provisional else "Result"
            rows.insert(0, [name, f"{result.winner_party} won", _counted(race, result), MISSING])
            if result.unfit:
                note = "The count gives no fair lead between these two sides."
        heading = "First-round lead" if odds.is_first_round(race) else "Lead"
        columns = ["Source", "Odds", heading, "80% interval"]
        return explorer.table(
            "The result, beside our forecasts" if said else "", columns, rows, note
        )


def _as_race(said: Any, race: Any) -> SimpleNamespace:
    """A row of the record, with what `odds.with_favourite` would add."""
    chances = {race.rep_side: said.rep_win_prob, race.dem_side: said.dem_win_prob}
    favourite = max(chances, key=chances.__getitem__)
    sides = {"dem_side": race.dem_side, "rep_side": race.rep_side, "contested": True}
    return SimpleNamespace(
        **said._asdict(), **sides, favourite=favourite, chance=chances[favourite]
    )


def _counted(race: Any, result: Any) -> str:
    return odds.margin(race, result.actual_share, 1) if pd.notna(result.actual_share) else MISSING


def _steps(race: Any, steps: Sequence[Any], is_bare: bool) -> Block:
    """With no poll of any race and no rating, the polls' step is only the mean of wide draws."""
    rows, before = [], 0.0
    for step in steps:
        share = race.dem_share if step is steps[-1] else step.share
        after = round(lead(share), 2)
        name = "Allowing for doubt" if is_bare and step.step.startswith("Polls") else step.step
        rows.append({
            "step": name,
            "before": before, "after": after, "label": odds.margin(race, share, 1),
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


def _related(race: Any, in_its_state: Sequence[Any]) -> list[Cell]:
    """The other races of the same state or district, in any year."""
    names = {
        other.race_id: race_names.title(other).removesuffix(f" ({other.race_id[:4]})")
        for other in in_its_state
        if other.district == race.district and other.race_id != race.race_id
    }
    return [(f"{key[:4]} {name}", f"#{key}") for key, name in names.items()]


def _standing(race: Any) -> Block:
    dem = (race.dem_share, race.share_lo80, race.share_hi80)
    rep = (1 - race.dem_share, 1 - race.share_hi80, 1 - race.share_lo80)
    may_retire = getattr(race, "holder_runs", 1) < 1
    sides = [("dem", race.dem_win_prob, dem, 1), ("rep", race.rep_win_prob, rep, -1)]
    rows = [
        [
            race_words.side_name(race, side)
            + (", incumbent" if race.incumbency == sign and not may_retire else ""),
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


def _described(race: Any, poll: Any) -> str:
    sponsor = {1: race.dem_side, -1: race.rep_side}.get(poll.partisan)
    size = words.count(poll.sample_size) if pd.notna(poll.sample_size) else ""
    sample = f"{size} {POPULATIONS.get(poll.population, '')}".strip()
    facts = [words.day(poll.end_date), sample, sponsor and f"{sponsor} sponsor"]
    if poll.trial_heat:
        facts.append("trial heat")
    return f"{poll.pollster or 'Unnamed pollster'}\n{', '.join(filter(None, facts))}"


def _polls(race: Any, polls: Sequence[Any]) -> Block:
    rows = [
        [
            _described(race, poll),
            odds.margin(race, poll.share, 1),
            odds.margin(race, poll.adjusted_share, 1),
            words.percent(poll.weight, 1),
        ]
        for poll in polls
    ]
    note = (
        "Older polls count for less. Leads leave out undecided voters. The "
        "adjustment takes off the lean of the pollster, of its sponsor and of its kind of sample. "
        "A weight can fall below zero where a poll serves mainly to measure its pollster’s lean."
    )
    return explorer.table(
        "The polls, newest first", ["Poll", "Lead", "Adjusted", "Weight"], rows, note
    )


def _ratings(ratings: Sequence[Any]) -> Block:
    rows = sorted([row.rater, row.rating, words.day(row.known_on)] for row in ratings)
    note = "Ratings move the odds only where they differ from what polls and fundamentals suggest."
    return explorer.table("The experts’ ratings", ["Rater", "Rating", "As of"], rows, note)
