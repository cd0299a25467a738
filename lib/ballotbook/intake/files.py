"""The lists of polls in a cycle's folder, and those that a user adds to them."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

import pandas as pd

from ballotbook.calendar import LAST_SOURCED_CYCLE, election_eve
from ballotbook.errors import BallotBookError
from ballotbook.history.folder.races import every_race, folder_races
from ballotbook.intake.averages import weekly_averages
from ballotbook.intake.layout import PollList
from ballotbook.intake.nominees import pollable
from ballotbook.intake.pinned import pinned_lists, special_elections
from ballotbook.intake.readers.table import is_published, open_polls, read_answers
from ballotbook.intake.road import MISDATED, USER_RANK, Intake, intake
from ballotbook.reads import data_file, data_files
from ballotbook.settings import cycle_setting
from ballotbook.store import remembered

# Each with the office of any poll that names none.
FOLDER_FILES = {"race_polls.csv": "", "house_polls.csv": "", "generic_ballot_polls.csv": "generic"}


def cycle_polls(
    cycle: int,
    ballot: pd.DataFrame,
    day: date,
    expected: pd.Series | None = None,
    added: Sequence[Path] = (),
    office: str = "",
) -> Intake:
    """What the project holds for a cycle, and any files `added`, against the day's `ballot`."""
    has_folder = cycle > LAST_SOURCED_CYCLE
    races = pollable(ballot, cycle, every_race(cycle) if has_folder else special_elections(cycle))
    held = _folder_lists(cycle) if has_folder else pinned_lists(cycle)
    taken = intake([*held, *_user_lists(added, races, day, office)], races, day, expected)
    typed = [polls.name for polls in held if has_folder and polls.rank == 0]
    for slip in taken.fates[taken.fates["cause"] == MISDATED].itertuples():
        if slip.file in typed:
            raise BallotBookError(f"{slip.file}, row {slip.row}: {slip.cause}.")
    if has_folder:
        return taken
    averages = weekly_averages().query("cycle == @cycle and known_on <= @day")
    return replace(taken, polls=pd.concat([averages, taken.polls], ignore_index=True))


def folder_polls(cycle: int) -> pd.DataFrame:
    """As the folder's election eve knows them."""
    return cycle_polls(cycle, folder_races(cycle), election_eve(cycle)).polls


@remembered
def _folder_lists(cycle: int) -> list[PollList]:
    """Read against the ballot after all its news, so that a list opens on any day. However long a
    typed table is, a wrong row in the project's own data stops the run."""
    races = pollable(folder_races(cycle), cycle, every_race(cycle))
    names = {f"{cycle}/{name}": office for name, office in FOLDER_FILES.items()}
    saved = [name for name in data_files(f"{cycle}/polls/*") if Path(name).name[0] not in ".~"]
    lists = []
    for name, office in (names | dict.fromkeys(saved, "")).items():
        table = open_polls(data_file(name), office, may_be_empty=True)
        if not is_published(table):
            table.insist()
        answers, compiled = read_answers(table, races, office), cycle_setting(cycle, "compiled")
        lists.append(PollList(name, answers, int(is_published(table)), compiled))
    return lists


def _user_lists(
    paths: Sequence[Path], races: pd.DataFrame, day: date, office: str
) -> list[PollList]:
    """A user who holds a poll on the day shows that it is public. As in a folder, a typed row
    comes before a published one."""
    tables = [open_polls(path) for path in dict.fromkeys(paths)]
    return [
        PollList(str(t.path), read_answers(t, races, office), USER_RANK + is_published(t), day)
        for t in tables
    ]
