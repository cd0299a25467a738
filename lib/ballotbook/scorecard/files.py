"""Score a folder of forecast tables against a user's files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ballotbook.calendar import has_results
from ballotbook.errors import BallotBookError
from ballotbook.history.ballot_table import read_ballots
from ballotbook.scorecard import held
from ballotbook.scorecard.against import league_table
from ballotbook.scorecard.card import ACCOUNTS, Scorecard, make_scorecard
from ballotbook.scorecard.chambers import compare_chambers
from ballotbook.scorecard.expected import with_expectations
from ballotbook.scorecard.folders import Folder, election_year, forecast_folders
from ballotbook.scorecard.returns import votes
from ballotbook.scorecard.returns.lines import named
from ballotbook.scorecard.returns.results import published_results
from ballotbook.uploads import results as typed
from ballotbook.uploads.reading import read_table
from ballotbook.uploads.table import FATES, UserTable, fate_lines

NAMED, PARTIAL_NAMED = 5, 10
# In two-party share. A result this far from its forecast is scored, but named as a possible slip.
SURPRISE = 0.15
NO_ACCOUNTS = pd.DataFrame(columns=ACCOUNTS)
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
        expected = with_expectations(races, folder.states())
        outcomes, accounts = _outcomes(tables[0], expected, places[places["level"] == "county"])
    else:
        outcomes, accounts = held.past_results(year, races), NO_ACCOUNTS
    if ballots:
        counted, table = read_ballots(ballots, places)
        tables.append(table)
    elif not results and len(places):
        counted = held.past_ballots(year, places)
    if provisional:
        outcomes, counted = outcomes.assign(provisional=True), counted.assign(provisional=True)
        accounts = accounts.replace({"status": {"final": "provisional"}})
    card = make_scorecard(races, outcomes, accounts, places, counted)
    if card.by_race.empty:
        stop = f"No contested race in {results or year} has a winner or a share to score."
        lines = [stop, *_partial_lines(accounts), *fate_lines(_fates(tables))]
        raise BallotBookError("\n".join(lines))
    league, skipped = None, list[str]()
    if against:
        league, table, skipped = league_table(against, folders, outcomes)
        tables.append(table)
    won = races.merge(outcomes[outcomes["winner_party"] != ""], on="race_id")
    seats = pd.crosstab(won["office"], won["winner_party"])
    chambers = compare_chambers(folder.chambers(), races, outcomes)
    return Scored(folder, card, chambers, outcomes, _fates(tables), seats, league, skipped)


def _read_results(path: Path) -> UserTable:
    return read_table(path, typed.LAYOUTS, typed.ALIASES, votes.LAYOUTS)


def _of_one_election(folders: list[Folder], results: list[UserTable]) -> list[Folder]:
    """A release may forecast several: take the one in the results, or the last that is over."""
    cycles = [election_year(folder.races()) for folder in folders] if folders[1:] else []
    if len(set(cycles)) < 2:
        return folders
    if results:
        given = results[0].text("race_id", "year").unique()
        text = pd.Series([*given, named(results[0], "year")], dtype=str)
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


def _outcomes(
    table: UserTable, races: pd.DataFrame, counties: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The results and, of returns, their accounts."""
    if any(table.has(*layout.split()) for layout in typed.LAYOUTS):
        rows, accounts = typed.typed_results(table, races), NO_ACCOUNTS
        runoff = (table.text("winner_party") + table.text("status")).str.contains("(?i)runoff")
        rows["awaits"] = runoff.map({True: "a runoff", False: ""})
    else:
        rows, accounts = published_results(table, races, counties)
    share = rows["actual_share"]
    forecast = rows["race_id"].map(races.set_index("race_id")["dem_share"])
    detail = rows["race_id"] + share.map(": {:.0%}".format) + forecast.map(" against {:.0%}".format)
    far = ((share - forecast).abs() > SURPRISE) & (rows["unfit"] == "")
    table.remark(far, "check it, as it is far from the forecast", detail)
    return rows, accounts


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
    lines += [*scored.skipped, *fate_lines(scored.fates), *_partial_lines(card.accounts)]
    if scored.provisional:
        lines.append(f"PROVISIONAL: {scored.provisional} of these results are not final.")
    for reason, rows in card.left_out.groupby("reason"):
        lines.append(f"In left_out.csv ({reason}): {_some(rows['id'])}")
    trailing = card.by_race.loc[card.by_race["winner_trails"], "race_id"]
    if len(trailing):
        lines.append(f"Check, unless a runoff decided it (the winner trails): {_some(trailing)}")
    return lines


def _partial_lines(accounts: pd.DataFrame) -> list[str]:
    partial, lines = accounts[accounts["status"] == "partial"], []
    for race in partial.head(PARTIAL_NAMED).itertuples():
        share = f", at {race.actual_share:.1%} Democratic" if pd.notna(race.actual_share) else ""
        count = "runoff" if race.runoff else "count"
        lines.append(f"PARTIAL {count} of {race.race_id}{share}: {race.reason}.")
    if len(partial) > PARTIAL_NAMED:
        lines.append(f"{len(partial) - PARTIAL_NAMED:,} more are partial: see accounts.csv.")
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
