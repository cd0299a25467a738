"""Voters' chances summed into districts' ballots, for past elections and for the coming one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from ballotbook.calendar import election_day
from ballotbook.errors import BallotBookError
from ballotbook.voters.contest import Contest
from ballotbook.voters.elections import WEEK, History, Kind, kind_of
from ballotbook.voters.model import TooLittleHistory, TurnoutModel, fit, fit_and_test
from ballotbook.voters.roll import Roll, day_number
from ballotbook.voters.shocks import Shocks, size_shocks

MOST_REPLAYS = 6
MOST_YEARS_AHEAD = 4
# A district's share of newcomers is drawn towards the file's, as if by this many ballots.
NEWCOMER_PRIOR = 200


@dataclass(frozen=True)
class Projection:
    election: date
    roll: Roll
    contest: Contest
    model: TurnoutModel
    shocks: Shocks
    districts: pd.DataFrame
    replays: (
        pd.DataFrame
    )  # as `districts`, with `election` and `actual`; empty if none was possible
    tested: pd.DataFrame  # the held-out voters
    chances: pd.Series  # by row of the roll
    notes: list[str]


def check_election(day: date) -> None:
    """A slip of a day would turn a general election into a local one."""
    general = election_day(day.year)
    if kind_of(day) == Kind.EVEN_LOCAL and abs((day - general).days) <= WEEK:
        raise BallotBookError(f"The general election of {day.year} is on {general}, not {day}.")


def project(roll: Roll, day: date, contest: Contest, seed: int = 0) -> Projection:
    if day.year - roll.as_of.year > MOST_YEARS_AHEAD:
        raise BallotBookError(
            f"The file dates from {roll.as_of}, over {MOST_YEARS_AHEAD} years before {day}: "
            "check --election, or get a newer file."
        )
    history = History(roll, lead=max((day - roll.as_of).days, 0))
    past = history.comparable(day)
    if not past:
        raise BallotBookError(
            f"There is no comparable election: the file records no {kind_of(day)} election at "
            f"this time of year before {day.year}."
        )
    model, tested = fit_and_test(history, day, past, seed)
    replays = replay(history, past, seed)
    shocks = size_shocks(kind_of(day), replays, day.year - past[-1].year)
    rows = np.flatnonzero(history.on_roll(day, lead=0))
    chances = model.chances(history, day, rows)
    districts = _with_range(_summed(history, model, rows, chances), shocks, contest)
    if districts.empty:
        raise BallotBookError(f"Nobody in any district is eligible to vote on {day}.")
    notes = [*roll.notes, *_cautions(history, day, len(rows))]
    replayed = pd.concat(replays, ignore_index=True) if replays else pd.DataFrame()
    return Projection(
        day,
        roll,
        contest,
        model,
        shocks,
        districts,
        replayed,
        tested,
        pd.Series(chances, rows),
        notes,
    )


def replay(history: History, elections: Sequence[date], seed: int = 0) -> list[pd.DataFrame]:
    """Each election as it would have been forecast: model and range see only earlier ones."""
    replays: list[pd.DataFrame] = []
    for day in elections[-MOST_REPLAYS:]:
        past = [election for election in elections if election <= history.last_known(day)]
        if not past:
            continue
        try:
            model = fit(history, day, past, seed)
        except TooLittleHistory:
            continue
        rows = history.could_vote(day)
        table = _summed(history, model, rows, model.chances(history, day, rows))
        table = table.assign(election=day, actual=history.roll.by_district(history.ballots(day)))
        shocks = size_shocks(kind_of(day), replays, day.year - past[-1].year)
        if table["voters"].any():
            replays.append(_with_range(table, shocks, Contest()))
    return replays


def _summed(
    history: History, model: TurnoutModel, rows: np.ndarray, chances: np.ndarray
) -> pd.DataFrame:
    roll, newcomers = history.roll, newcomer_share(history, model.elections)
    return pd.DataFrame(
        {
            "district": roll.district.categories,
            "voters": roll.by_district(rows),
            "ballots": roll.by_district(rows, chances) * (1 + newcomers),
            "variance": roll.by_district(rows, chances * (1 - chances)),
            "newcomer_share": newcomers,
            "last_ballots": roll.by_district(history.ballots(model.elections[-1])),
        }
    )


def newcomer_share(history: History, elections: Sequence[date]) -> np.ndarray:
    """Ballots from those who registered too late for a file this old, for each from the rest."""
    roll = history.roll
    late = np.zeros(len(roll.district.categories))
    listed = np.zeros_like(late)
    for day in elections:
        rows = history.ballots(day)
        known, registered = history.on_roll(day, history.lead)[rows], roll.registered[rows]
        in_between = (registered > day_number(day) - history.lead) & (registered <= day_number(day))
        late += roll.by_district(rows[~known & in_between])
        listed += roll.by_district(rows[known])
    overall = late.sum() / max(listed.sum(), 1)
    return (late + NEWCOMER_PRIOR * overall) / (listed + NEWCOMER_PRIOR)


def _with_range(districts: pd.DataFrame, shocks: Shocks, contest: Contest) -> pd.DataFrame:
    districts = districts[districts["voters"] > 0].reset_index(drop=True)
    high = np.ceil(shocks.ballots_at(0.95, districts)).astype(int)
    return districts.assign(
        ballots_lo80=np.floor(shocks.ballots_at(0.1, districts)).astype(int),
        ballots_hi80=np.ceil(shocks.ballots_at(0.9, districts)).astype(int),
        ballots_p95=high,
        win_number=contest.win_number(high),
    )


def _cautions(history: History, day: date, eligible: int) -> list[str]:
    roll, notes = history.roll, []
    if late := len(roll) - eligible:
        notes.append(f"Voters under 18 or not yet registered on {day}, left out: {late:,}.")
    if thin := [past for past in roll.votes if past not in history.held]:
        notes.append(f"Dates with too few ballots to count as elections: {len(thin):,}.")
    if roll.as_of >= day:
        notes.append(f"The file is no older than the election. Votes from {day} on are not used.")
    else:
        notes.append(f"The file is taken to date from {roll.as_of}; --file-date corrects that.")
    return notes
