"""Voters' chances summed into districts' ballots, for past elections and for the coming one."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np
import pandas as pd

from ballotbook.calendar import election_day
from ballotbook.errors import BallotBookError
from ballotbook.voters import stand_in
from ballotbook.voters.contest import LIKELY, SAFE, Contest
from ballotbook.voters.elections import History, kind_of, meant_day
from ballotbook.voters.field import precinct_goals
from ballotbook.voters.model import TooLittleHistory, TurnoutModel, fit, fit_and_test, fitting
from ballotbook.voters.roll import PARTIES, Roll, day_number, party_number
from ballotbook.voters.shocks import Shocks, size_shocks

MOST_REPLAYS = 6
MOST_YEARS_AHEAD = 4
# A district's share of newcomers is drawn towards the file's, as if by this many ballots.
NEWCOMER_PRIOR = 200
# The shares of a district's voters past which it gets no number.
MOST_UNRECORDED, MOST_UNTRIED = 0.1, 0.5
INSTEAD = "name an election with --like, or give --turnout"


@dataclass(frozen=True)
class Question:
    election: date
    contest: Contest = field(default_factory=Contest)
    party: str | None = None  # whose primary it is, or `all`
    like: date | None = None
    turnout: float | None = None

    def __post_init__(self) -> None:
        # A slip of a day would turn a general election into a local one.
        day, general = self.election, election_day(self.election.year)
        if meant_day(day) != day:
            raise BallotBookError(f"The general election of {day.year} is on {general}, not {day}.")
        if self.party is not None and not self.ballot and self.party.lower() != "all":
            raise BallotBookError(f"--party must be {', '.join(PARTIES.values())} or all.")
        if self.ballot and day == general:
            raise BallotBookError(f"{day} is a general election, so leave out --party.")
        if self.turnout is not None and not 0 < self.turnout < 1:
            raise BallotBookError("--turnout must be between 0 and 1: write 25% as 0.25.")
        if self.like and self.turnout:
            raise BallotBookError("Give either --like or --turnout, not both.")

    @property
    def ballot(self) -> int:
        """The party's number, or 0 for every ballot."""
        return party_number(self.party or "")


@dataclass(frozen=True)
class Projection:
    question: Question
    roll: Roll
    model: TurnoutModel | None  # None if the user said what turnout to expect
    shocks: Shocks
    districts: pd.DataFrame  # those with a number
    withheld: pd.DataFrame  # the rest, with the `reason`
    precincts: pd.DataFrame
    replays: pd.DataFrame  # as `districts`, with `election` and `actual`; it may be empty
    tested: pd.DataFrame  # the held-out voters
    chances: pd.Series  # by row of the roll
    notes: list[str]


@fitting()
def project(roll: Roll, question: Question, seed: int = 0) -> Projection:
    day, like = question.election, question.like
    if day.year - roll.as_of.year > MOST_YEARS_AHEAD:
        raise BallotBookError(
            f"The file dates from {roll.as_of}, over {MOST_YEARS_AHEAD} years before {day}: "
            "check --election, or get a newer file."
        )
    history = History(roll, max((day - roll.as_of).days, 0), question.ballot)
    if like:
        stand_in.check_like(history, day, like)
    past = [like] if like else history.comparable(day)
    rows = np.flatnonzero(history.on_roll(day, lead=0))
    _check_party(history, question, past)
    if question.turnout:
        past = []
    elif not past:
        raise BallotBookError(
            f"There is no comparable election: the file records no {kind_of(day)} election at "
            f"this time of year before {day.year}, so {INSTEAD}."
        )
    reasons = _reasons(history, past)
    model, tested, replays = None, pd.DataFrame(), list[pd.DataFrame]()
    if like or question.turnout:
        given = np.full(len(roll.districts), question.turnout or 0)
        turnout = stand_in.turnout_like(history, like) if like else given
        chances, newcomers = stand_in.chances_at(history, day, rows, turnout), 0 * given
    else:
        with ThreadPoolExecutor(1) as pool:
            fitted = pool.submit(fit_and_test, history, day, past, seed)
            replays = replay(history, past, seed)
        model, tested = fitted.result()
        past = model.elections
        chances, newcomers = model.chances(history, day, rows), newcomer_share(history, past)
    shocks = size_shocks(kind_of(day), replays, day.year - (past or [day])[-1].year)
    table = _summed(history, past, rows, chances, newcomers).assign(reason=reasons)
    districts = _with_range(table[reasons == ""], shocks, question.contest)
    if districts.empty:
        raise BallotBookError(f"Nobody in any district is eligible to vote on {day}.")
    by_row = pd.Series(chances, rows)
    return Projection(
        question, roll, model, shocks, districts,
        table.loc[reasons != "", ["district", "voters", "reason"]],
        precinct_goals(roll, by_row, districts),
        pd.concat(replays, ignore_index=True) if replays else pd.DataFrame(),
        tested, by_row, [*roll.notes, *_cautions(history, day, len(rows))],
    )  # fmt: skip


def _check_party(history: History, question: Question, past: list[date]) -> None:
    """Two parties' ballots are never added up unless the user says so."""
    primaries = history.roll.primaries
    pooled = [day for day in past if day in primaries]
    unlabelled = [day for day in past if day in history.roll.unlabelled]
    is_unsaid = not question.party and not question.contest.top_two
    if is_unsaid and pooled:
        raise BallotBookError(
            f"The comparable election of {pooled[-1]} was a party primary: add --party D or "
            "--party R, or --party all if your contest is on every ballot."
        )
    if is_unsaid and unlabelled and not question.turnout:
        verb = "may have been" if unlabelled[-1].year % 2 else "was probably"
        raise BallotBookError(
            f"The comparable election of {unlabelled[-1]} has no label, and by its date {verb} a "
            "party primary: add --party all if your contest is on every ballot, or else --party "
            "D or --party R, with a file that shows who took which."
        )
    if history.party and not any(map(primaries.get, past or primaries)):
        raise BallotBookError(
            "The file does not show who took which party's ballot in "
            f"{question.like or 'past primaries'}: add that, or give --party all with --turnout "
            "as the share of all voters who will take yours."
        )
    if history.party and past and not any(history.party in primaries[day] for day in pooled):
        raise BallotBookError(f"The file records no such {PARTIES[history.party]} primary.")


def _reasons(history: History, past: list[date]) -> np.ndarray:
    """For each district, why its number could not be trusted, if it could not."""
    roll, places = history.roll, history.roll.places
    voters = np.bincount(roll.place, minlength=len(places))
    reasons = np.full(len(roll.districts), "", object)

    def refuse(among: np.ndarray, share: float, reason: str) -> None:
        reasons[roll.pooled(voters * among) > share * roll.pooled(voters)] = reason

    if past:
        untried = ~np.any([history.held[day] for day in past], axis=0)
        refuse(untried, MOST_UNTRIED, f"most of it has no comparable election on record: {INSTEAD}")
        lacking = "much of its voting history is missing from the files: add it, or give --turnout"
        refuse(history.coverage.unrecorded, MOST_UNRECORDED, lacking)
    for doubt in filter(None, places["doubt"].unique()):
        refuse(places["doubt"] == doubt, 0, doubt)
    if all(reasons):
        raise BallotBookError(
            f"No district can be given a number. In {roll.districts[0]}, {reasons[0]}."
        )
    return reasons


def replay(
    history: History, elections: Sequence[date], seed: int = 0, levels: bool = True
) -> list[pd.DataFrame]:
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
        model = model if levels else replace(model, levels=None)
        rows = history.could_vote(day)
        chances = model.chances(history, day, rows)
        newcomers = newcomer_share(history, model.elections)
        table = _summed(history, model.elections, rows, chances, newcomers)
        table = table.assign(election=day, actual=history.roll.by_district(history.ballots(day)))
        shocks = size_shocks(kind_of(day), replays, day.year - past[-1].year)
        if table["voters"].any():
            replays.append(_with_range(table, shocks, Contest()))
    return replays


def _summed(
    history: History, past: list[date], rows: np.ndarray, chances: np.ndarray, newcomers: np.ndarray
) -> pd.DataFrame:
    roll, last = history.roll, np.full(len(newcomers), np.nan)
    if past:
        eligible = history.coverage.eligible[-1]
        lacking = roll.pooled(eligible * history.missing[past[-1]])
        is_whole = lacking <= MOST_UNRECORDED * roll.pooled(eligible)
        last[is_whole] = roll.by_district(history.ballots(past[-1]))[is_whole]
    return pd.DataFrame(
        {
            "district": roll.districts,
            "voters": roll.by_district(rows),
            "ballots": roll.by_district(rows, chances) * (1 + newcomers),
            "variance": roll.by_district(rows, chances * (1 - chances)),
            "newcomer_share": newcomers,
            "last_ballots": last,
        }
    )


def newcomer_share(history: History, elections: Sequence[date]) -> np.ndarray:
    """Ballots from those who registered too late for a file this old, for each from the rest."""
    roll = history.roll
    late = np.zeros(len(roll.districts))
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
    high = np.ceil(shocks.ballots_at(SAFE, districts)).astype(int)
    return districts.assign(
        ballots_lo80=np.floor(shocks.ballots_at(0.1, districts)).astype(int),
        ballots_hi80=np.ceil(shocks.ballots_at(0.9, districts)).astype(int),
        ballots_p95=high,
        win_number=contest.win_number(high),
        likely_win_number=contest.win_number(districts["ballots"].round(), LIKELY),
    )


def _cautions(history: History, day: date, eligible: int) -> list[str]:
    roll, notes = history.roll, history.coverage.notes()
    if late := len(roll) - eligible:
        notes.append(f"Voters under 18 or not yet registered on {day}, left out: {late:,}.")
    generals = (
        election_day(year) for year in range(min(roll.votes).year, day.year) if year % 2 == 0
    )
    if absent := [str(one) for one in generals if one < roll.as_of and one not in roll.votes]:
        notes.append(f"General elections with no ballots in the file: {', '.join(absent)}.")
    if thin := [past for past in roll.votes if past not in history.held]:
        notes.append(f"Dates with too few ballots to count as elections: {len(thin):,}.")
    if roll.as_of >= day:
        notes.append(f"The file is no older than the election. Votes from {day} on are not used.")
    else:
        notes.append(f"The file is taken to date from {roll.as_of}; --file-date corrects that.")
    return notes
