"""A folder is checked as a whole, so that a slip gets one sentence and no forecast."""

import difflib
import re
from collections.abc import Iterable
from typing import NoReturn

import pandas as pd

from ballotbook.calendar import described_cycles, election_eve, president_party
from ballotbook.errors import BallotBookError
from ballotbook.history.folder.files import folder_electors
from ballotbook.history.folder.races import folder_seats_not_up, whole_ballot
from ballotbook.reads import data_files, setting_names
from ballotbook.settings import KEYS, cycle_setting
from ballotbook.uploads.places import STATES

FILES = (
    "approval", "ballots", "credits", "electors", "expert_ratings", "generic_ballot_polls",
    "house_districts", "house_polls", "maps_at_risk", "news", "peer_forecasts",
    "peer_state_turnout", "race_polls", "races", "results", "seats_not_up", "special_elections",
    "winners",
)  # fmt: skip
THE_FIFTY = sorted(STATES.keys() - {"DC", "US"})
DISTRICTS, ELECTORS = 435, 538
SEATS_IN_A_STATE = {"senate": 2, "governor": 1}


def check_folder(cycle: int) -> None:
    """After all its news, so that a slip is found on the day that it is typed."""
    _check_settings(cycle)
    _check_files(cycle)
    races, offices = whole_ballot(cycle), cycle_setting(cycle, "offices")
    seats = pd.concat([races, folder_seats_not_up(cycle)])
    for office in sorted(SEATS_IN_A_STATE.keys() & offices):
        _check_seats(cycle, office, seats.loc[seats["office"] == office, "state"])
    delegations = _delegations(races)
    if "house" in offices:
        _check_districts(cycle, races, delegations)
    if "president" in offices:
        _check_electors(cycle, delegations if "house" in offices else pd.Series())


def _stop(cycle: int, sentence: str) -> NoReturn:
    raise BallotBookError(f"In data/{cycle}/, {sentence}.")


def _nearest(typed: str, known: Iterable[str]) -> str:
    return "".join(f" (nearest: {near})" for near in difflib.get_close_matches(typed, known, n=1))


def _check_settings(cycle: int) -> None:
    for key in setting_names(f"{cycle}/cycle.toml"):
        if key not in KEYS:
            _stop(cycle, f"cycle.toml has the unknown key `{key}`{_nearest(key, KEYS)}")
        cycle_setting(cycle, key)
    if cycle_setting(cycle, "president_party") != {1: "D", -1: "R"}[president_party(cycle)]:
        _stop(cycle, "president_party is not that of the midterm before")
    first = cycle_setting(cycle, "first_day")
    if not first <= cycle_setting(cycle, "as_of") <= election_eve(cycle):
        _stop(cycle, f"as_of should be a day from {first} to {election_eve(cycle)}")


def _check_files(cycle: int) -> None:
    """A table under a name that we do not read would be ignored without a word."""
    known = [f"{name}.csv" for name in FILES]
    for path in data_files(f"{cycle}/*"):
        name = path.split("/")[1]
        is_table = re.fullmatch(r"(?i)\w.*\.(csv|tsv|xlsx)", name)
        if is_table and name not in known and not re.fullmatch(r"redrawn_pres\d+\.csv", name):
            hint = _nearest(name.lower(), known)
            _stop(cycle, f"{name} is not a file that is read{hint}; a list of polls goes in polls/")


def _check_seats(cycle: int, office: str, states: pd.Series) -> None:
    usual = pd.Series(SEATS_IN_A_STATE[office], THE_FIFTY)
    counts = states.value_counts()
    for state in counts.sub(usual, fill_value=0).loc[lambda gap: gap != 0].index:
        _stop(
            cycle,
            f"races.csv and seats_not_up.csv give {STATES[state]} {counts.get(state, 0)} {office} "
            f"seats between them, which makes {len(states)} in all and not {usual.sum()}",
        )


def _delegations(races: pd.DataFrame) -> pd.Series:
    return races.loc[races["office"] == "house", "state"].value_counts()


def _check_districts(cycle: int, races: pd.DataFrame, delegations: pd.Series) -> None:
    # Seats move between states only after a census.
    is_as_before = cycle % 10 != 2 and cycle - 2 in described_cycles()
    counts = _delegations(whole_ballot(cycle - 2)) if is_as_before else delegations
    expected = {
        f"{cycle}-house-{state}-{number:02}"
        for state in THE_FIFTY
        for number in range(1, counts.get(state, 1) + 1)
    }
    listed = {*races.loc[races["office"] == "house", "race_id"]}
    faults = [f"has {race}, which is no district" for race in sorted(listed - expected)[:1]]
    faults += [f"lacks {race}" for race in sorted(expected - listed)[:1]]
    if faults:
        _stop(cycle, f"house_districts.csv {', and '.join(faults)}")
    if len(listed) != DISTRICTS:
        _stop(cycle, f"house_districts.csv has {len(listed)} districts and not {DISTRICTS}")


def _check_electors(cycle: int, delegations: pd.Series) -> None:
    places = folder_electors(cycle)
    for state in sorted({*THE_FIFTY, "DC"} - {*places.loc[places["district"] == 0, "state"]}):
        _stop(cycle, f"electors.csv lacks {cycle}-president-{state}")
    electors = places.groupby("state")["electors"].sum()
    for state, due in (delegations + 2).items():
        if electors[state] != due:
            _stop(
                cycle,
                f"electors.csv gives {STATES[state]} {electors[state]} electors, though it has "
                f"{due} members of Congress",
            )
    if electors.sum() != ELECTORS:
        _stop(cycle, f"electors.csv has {electors.sum()} electors and not {ELECTORS}")
