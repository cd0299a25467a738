"""The pinned lists of past polls. A new one costs a reader, and a row of `SOURCES`."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import pandas as pd

from ballotbook.calendar import LAST_SOURCED_CYCLE, election_eve
from ballotbook.history import president_results
from ballotbook.history.holders import unnamed_races
from ballotbook.history.names import surname
from ballotbook.history.races import races
from ballotbook.intake.layout import PollList
from ballotbook.intake.nominees import pollable
from ballotbook.intake.readers import archives, president, ratings_archive
from ballotbook.intake.readers.table import open_polls, read_answers
from ballotbook.intake.road import Intake, intake
from ballotbook.sources.download import fetch
from ballotbook.store import cached, remembered

CYCLES = range(1990, LAST_SOURCED_CYCLE + 1, 2)


def read_published(source: str, office: str = "") -> pd.DataFrame:
    """As a user's file would be read."""
    path, no_races = fetch(source), pollable(pd.DataFrame(), LAST_SOURCED_CYCLE)
    with tempfile.TemporaryDirectory() as folder:
        if path.suffix == ".parquet":
            table, path = pd.read_parquet(path), Path(folder) / "polls.csv"
            table.to_csv(path, index=False)
        return read_answers(open_polls(path), no_races, office)


def read_presidential(source: str) -> pd.DataFrame:
    """The 2020 list gives no parties, which are all that there is to go by before nominees."""
    answers = read_published(source, "president")
    parties = answers["candidate"].map(surname).map({"biden": "D", "trump": "R"})
    return answers.assign(party=parties.fillna(answers["party"]))


@dataclass(frozen=True)
class Source:
    pin: str
    read: Callable[[str], pd.DataFrame]
    first: int  # the years of election for which it is used
    last: int
    compiled: date = date.max
    complete_days: int = 0
    every_matchup: bool = False  # or else little but those of the eventual nominees


# Where two hold a poll, the earlier row gives it: it names the pollster and the sponsor better.
SOURCES = (
    Source("fte_senate_polls_2018_2022", read_published, 2018, 2022, every_matchup=True),
    Source("fte_senate_polls_2024", read_published, 2023, 2024, every_matchup=True),
    Source("fte_governor_polls_2018_2024", read_published, 2018, 2024, every_matchup=True),
    Source("fte_house_polls_2018_2024", read_published, 2018, 2024, every_matchup=True),
    Source("fte_generic_polls_2016_2024", read_published, 2018, 2024),
    Source("pres_polls_2024_all", read_published, 2024, 2024, every_matchup=True),
    Source("pres_polls_2024_final", read_presidential, 2024, 2024),
    Source("pres_polls_2020", read_presidential, 2020, 2020, compiled=date(2020, 11, 2)),
    *(Source(f"pres_polls_{y}", president.read_economist, y, y) for y in (2008, 2012, 2016)),
    Source(
        "fte_polls_last_61_days_1998_2022", ratings_archive.read_closing, 1998, 2017,
        complete_days=61,
    ),
    Source("upshot_senate_polls_1990_2012", archives.read_upshot, 1990, 2012),
    Source("upshot_senate_polls_2010", archives.read_upshot, 2010, 2010, every_matchup=True),
    Source(ratings_archive.FINAL_FILE, ratings_archive.read_final, 1998, 2017),
    Source(ratings_archive.NAMELESS_FILE, archives.read_nameless, 2014, 2016),
    Source("state_polls_2004_2012", archives.read_state_polls, 2004, 2012),
    Source("generic_polls_1942_2020", archives.read_generic, 1990, 2016),
)  # fmt: skip


def special_elections(cycle: int) -> list[str]:
    """Their polls must not pass for a regular race's on a day before they join the ballot."""
    return races().query("cycle == @cycle and special and office == 'senate'")["race_id"].tolist()


def pinned_lists(cycle: int) -> list[PollList]:
    """The answers about a cycle's elections, those of its odd year included."""
    lists = []
    for rank, source in enumerate(SOURCES):
        first, last = max(source.first, cycle - 1), min(source.last, cycle)
        if first <= last:
            answers = _answers(source.pin)
            # A row that could not be read has no year, and is counted in the file's last cycle.
            its = answers[answers["year"].fillna(source.last).between(first, last)]
            lists.append(PollList(source.pin, its, rank, source.compiled, source.complete_days))
    return lists


@cached
def _answers(pin: str) -> pd.DataFrame:
    return next(source for source in SOURCES if source.pin == pin).read(pin)


@cached
def past_polls() -> pd.DataFrame:
    """The nominees' polls from 1990, as each cycle's election eve knew them."""
    return pd.concat([on_the_eve(cycle).polls for cycle in CYCLES], ignore_index=True)


@cached
def trial_heats() -> pd.DataFrame:
    """Polls from before 1 July, read with no nominees, in the lists that have every match-up."""
    places = president_results.contests().assign(office="president", contested=True)
    ballots = pd.concat([unnamed_races(), places]).drop_duplicates("race_id", keep="last")
    tables = []
    whole = [source.pin for source in SOURCES if source.every_matchup]
    for cycle in CYCLES:
        if lists := [polls for polls in pinned_lists(cycle) if polls.name in whole]:
            ballot = pollable(ballots[ballots["cycle"] == cycle], cycle)
            tables.append(intake(lists, ballot, date(cycle, 7, 1)).polls.query("trial_heat"))
    return pd.concat(tables, ignore_index=True)


@remembered
def on_the_eve(cycle: int) -> Intake:
    tickets = president_results.nominees()[["cycle", "dem_candidate", "rep_candidate"]]
    places = president_results.contests().merge(tickets).assign(office="president", contested=True)
    ballot = pd.concat([races(), places]).query(f"{cycle - 1} <= cycle <= {cycle}")
    return intake(pinned_lists(cycle), pollable(ballot, cycle), election_eve(cycle))
