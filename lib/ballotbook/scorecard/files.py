"""Score a folder of forecast tables against a user's files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ballotbook.calendar import has_results
from ballotbook.errors import BallotBookError
from ballotbook.history.ballot_table import read_ballots
from ballotbook.scorecard import held, returns
from ballotbook.scorecard.against import league_table
from ballotbook.scorecard.card import Scorecard, called, make_scorecard
from ballotbook.scorecard.chambers import compare_chambers
from ballotbook.scorecard.folders import Folder, election_year, forecast_folders
from ballotbook.uploads import results as typed
from ballotbook.uploads.reading import read_table
from ballotbook.uploads.table import FATES, UserTable, fate_lines

NAMED = 5
# In two-party share. A result this far from its forecast is scored, but named as a possible slip.
SURPRISE = 0.15
NO_BALLOTS = pd.DataFrame(columns=["place", "ballots", "provisional", "unfit"]).astype(
    {"ballots": float}
)


@dataclass(frozen=True)
class Scored:
    folder: Folder
    card: Scorecard
    chambers: pd.DataFrame
    results: pd.DataFrame  # as they were read, for every race
    fates: pd.DataFrame  # of every row in the user's files
    seats: pd.DataFrame  # called races, by office and winning party
    against: pd.DataFrame | None
    skipped: Sequence[str]  # why a rival has no score

    @property
    def provisional(self) -> int:
        return self.card.by_race["provisional"].sum() + self.card.by_place["provisional"].sum()


def score_files(
    forecast: Path,
    results: Path | None = None,
    ballots: Path | None = None,
    provisional: bool = False,
    against: Path | None = None,
) -> Scored:
    """With no `results`, the project's own are used, and its ballots too unless some are given.

    `provisional` marks every result as provisional, whatever the files say.
    """
    tables = [_read_results(results)] if results else []
    *_, folder = folders = _of_one_election(forecast_folders(forecast), tables)
    races, places = folder.races(), folder.places(needed=bool(ballots))
    year, counted = election_year(races), NO_BALLOTS
    if not results:
        results, own_ballots = held.held_files(year)
        tables = [_read_results(results)] if results else []
        ballots = ballots or (own_ballots if len(places) else None)
    if results:
        outcomes = _outcomes(tables[0], _with_electorates(races, places))
    else:
        outcomes = held.past_results(year, races)
    if ballots:
        counted, table = read_ballots(ballots, places)
        tables.append(table)
    elif not results and len(places):
        counted = held.past_ballots(year, places)
    if provisional:
        outcomes, counted = outcomes.assign(provisional=True), counted.assign(provisional=True)
    card = make_scorecard(races, outcomes, places, counted)
    if called(card.by_race).empty:
        stop = f"No contested race in {results or year} has a winner_party to score."
        raise BallotBookError("\n".join([stop, *fate_lines(_fates(tables))]))
    league, skipped = None, list[str]()
    if against:
        league, table, skipped = league_table(against, folders, outcomes)
        tables.append(table)
    won = races.merge(outcomes[outcomes["winner_party"] != ""], on="race_id")
    seats = pd.crosstab(won["office"], won["winner_party"])
    chambers = compare_chambers(folder.chambers(), races, outcomes)
    return Scored(folder, card, chambers, outcomes, _fates(tables), seats, league, skipped)


def _read_results(path: Path) -> UserTable:
    return read_table(path, typed.LAYOUTS, typed.ALIASES, returns.LAYOUTS)


def _of_one_election(folders: list[Folder], results: list[UserTable]) -> list[Folder]:
    """A release may forecast several: take the one in the results, or the last that is over."""
    cycles = [election_year(folder.races()) for folder in folders] if folders[1:] else []
    if len(set(cycles)) < 2:
        return folders
    if results:
        text = results[0].text("race_id") + " " + results[0].text("year")
        years = text.str.extract(r"(?<!\d)(20\d\d)(?!\d)")[0].dropna().astype(int)
        wanted = set(years + years % 2) & set(cycles)
    else:
        wanted = {max(filter(has_results, cycles), default=max(cycles))}
    if len(wanted) != 1:
        raise BallotBookError(
            f"{folders[0].path.parent} forecasts {' and '.join(map(str, sorted(set(cycles))))}, "
            "and the results do not say which they are of. Give --forecast one of its folders: "
            f"{', '.join(folder.path.name for folder in folders)}."
        )
    return [folder for folder, cycle in zip(folders, cycles, strict=True) if cycle in wanted]


def _fates(tables: list[UserTable]) -> pd.DataFrame:
    fates = [table.fates() for table in tables] or [pd.DataFrame(columns=FATES, dtype=str)]
    return pd.concat(fates, ignore_index=True)


def _with_electorates(races: pd.DataFrame, places: pd.DataFrame) -> pd.DataFrame:
    """A district is taken to have an equal part of its state's citizens."""
    cvap = places[places["level"] == "state"].set_index("state")["cvap"]
    counties = places.loc[places["level"] == "county", "state"].value_counts()
    house = races["office"] == "house"
    seats = house.groupby(races["state"]).transform("sum").where(house, 1)
    return races.assign(
        electorate=races["state"].map(cvap) / seats, counties=races["state"].map(counties)
    )


def _outcomes(table: UserTable, races: pd.DataFrame) -> pd.DataFrame:
    by_race = any(table.has(*layout.split()) for layout in typed.LAYOUTS)
    rows = (typed.typed_results if by_race else returns.published_results)(table, races)
    share = rows["actual_share"]
    forecast = rows["race_id"].map(races.set_index("race_id")["dem_share"])
    detail = rows["race_id"] + share.map(": {:.0%}".format) + forecast.map(" against {:.0%}".format)
    far = ((share - forecast).abs() > SURPRISE) & (rows["unfit"] == "")
    table.remark(far, "check it, as it is far from the forecast", detail)
    runoff = (table.text("winner_party") + table.text("status")).str.contains("(?i)runoff")
    return rows.assign(awaits_runoff=runoff & by_race)


def summary(scored: Scored) -> list[str]:
    """A few lines for the terminal."""
    card = scored.card
    tables = [card.scores.loc[:, :"coverage80"], card.turnout_scores.loc[:, :"coverage80"]]
    tables.append(scored.chambers.filter(regex="office|seats|uncalled"))
    lines = [f"Scored the forecast in {scored.folder.path}"]
    lines += [t.to_string(index=False, float_format="{:.3f}".format) for t in tables if len(t)]
    for office, won in scored.seats.iterrows():
        seats = ", ".join(f"{count} {party}" for party, count in won.items() if count)
        lines.append(f"Won ({office}): {seats}")
    if scored.against is not None and len(scored.against):
        lines += _league_lines(scored.against)
    lines += [*scored.skipped, *fate_lines(scored.fates)]
    if scored.provisional:
        lines.append(f"PROVISIONAL: {scored.provisional} of these results are not final.")
    for reason, rows in card.left_out.groupby("reason"):
        lines.append(f"In left_out.csv ({reason}): {_some(rows['id'])}")
    trailing = card.by_race.loc[card.by_race["winner_trails"], "race_id"]
    if len(trailing):
        lines.append(f"Check, unless a runoff decided it (the winner trails): {_some(trailing)}")
    return lines


def _league_lines(against: pd.DataFrame) -> list[str]:
    shown = against[against["office"] != "all"].sort_values(["office", "gap"], ascending=False)
    days = shown["days_apart"].map("{:.0f}".format).replace("nan", "undated")
    shown = shown.loc[:, :"gap_hi80"].assign(our_day=shown["our_as_of"], days_apart=days)
    return [
        "Against rivals, on the same races (a gap above 0 means that the rival did better):",
        shown.to_string(index=False, float_format="{:.4f}".format, max_colwidth=30),
    ]


def _some(names: pd.Series) -> str:
    more = f" and {len(names) - NAMED:,} more" if len(names) > NAMED else ""
    return ", ".join(repr(name[:40]) for name in names.head(NAMED)) + more
