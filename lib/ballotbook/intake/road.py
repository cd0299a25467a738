"""The road itself: from lists of answers to one table of polls, and the fate of every row."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import pandas as pd

from ballotbook.calendar import cycle_of, election_day
from ballotbook.intake import repeats
from ballotbook.intake.dating import with_dates
from ballotbook.intake.layout import POLLS, PollList
from ballotbook.intake.nominees import NO_RACE, side_shares
from ballotbook.intake.pollsters import one_name_each
from ballotbook.uploads.table import FATES, LEFT_OUT, USED

# Lists of this rank and beyond are a user's additions to what the forecast holds.
USER_RANK = 100
# Rounding can take a poll's shares a little over 100.
LARGEST_TOTAL = 101.5
# In two-party share. Nearer outliers are the model's to discount.
SLIP = 0.25

MISDATED = "it is dated after the cycle's last election"
AFTER_ELECTION = "it was taken after its race's election day"
LIKELY_SLIP = (
    f"it is a likely slip, over {100 * SLIP:.0f} points of share from what is usual there; "
    "--keep-outliers would use it"
)
AT_ODDS = "another row gives other figures for the same poll: keep the right one"
HELD = "the forecast already holds it"
SAME_POLL = "it is the same poll as another row"
POOLED = "it is one of a poll's match-ups or questions, which count once, at their mean"


@dataclass(frozen=True)
class Intake:
    polls: pd.DataFrame
    fates: pd.DataFrame  # each row's `file`, `row`, `fate`, `cause` and `detail`


class _Questions:
    """Those that still stand, and why the others fell."""

    def __init__(self, every: pd.DataFrame) -> None:
        self.every = self.standing = every
        self.fallen: list[pd.DataFrame] = []

    def leave_out(self, fall: pd.Series, cause: str | pd.Series, detail: object = "") -> None:
        fall = fall.reindex(self.standing.index, fill_value=False)
        if fall.any():
            why = pd.DataFrame({"cause": cause, "detail": detail}, fall.index[fall])
            self.fallen.append(why)
            self.standing = self.standing[~fall]

    def leave_out_repeats(self, firsts: pd.Series) -> None:
        """`firsts` gives, for each repeat, the question that it repeats."""
        own = self.every.loc[firsts.index]
        first = self.every.loc[firsts.astype(int)].set_axis(firsts.index)
        is_held = (first["rank"] < USER_RANK) & (own["rank"] >= USER_RANK)
        elsewhere = (" of " + first["source"]).where(first["source"] != own["source"], "")
        self.leave_out(is_held, HELD)
        self.leave_out(~is_held, SAME_POLL, "row " + first["row"].astype(str) + elsewhere)


def intake(
    lists: Sequence[PollList], races: pd.DataFrame, day: date, expected: pd.Series | None = None
) -> Intake:
    """The polls that were public by the end of `day`, of the `pollable` races as they then stood.

    Shares are checked against those `expected`, by race, if there are any.
    """
    answers = pd.concat(map(_labelled, lists), keys=range(len(lists)), names=["list"])
    answers = answers.reset_index("list").reset_index(drop=True)
    answers["question"] = answers.groupby(["list", "question"]).ngroup()
    spoilt = answers["question"].isin(answers.loc[answers["cause"] != "", "question"])
    sound = answers[~spoilt]
    questions = _Questions(sound.drop_duplicates("question").set_index("question"))
    _match(questions, sound, races)
    _check(questions, day)
    if expected is not None:
        _leave_out_slips(questions, expected)
    together = _count_once(questions)
    polls = questions.standing.sort_values(["race_id", "end_date", "pollster", "dem_pct"])
    return Intake(polls[POLLS].reset_index(drop=True), _fates(answers, spoilt, questions, together))


def slips(fates: pd.DataFrame) -> list[str]:
    """A line for each row that was left out as a likely slip, or as at odds with another."""
    rows = fates[fates["cause"].isin([LIKELY_SLIP, AT_ODDS])]
    return [
        f"{r.file}, row {r.row} was left out: {r.cause} ({r.detail})." for r in rows.itertuples()
    ]


def _labelled(polls: PollList) -> pd.DataFrame:
    compiled = pd.Timestamp(min(polls.compiled, date(2200, 1, 1))).as_unit("ns")
    return polls.answers.assign(
        source=polls.name, rank=polls.rank, compiled=compiled, complete_days=polls.complete_days
    )


def _match(questions: _Questions, answers: pd.DataFrame, races: pd.DataFrame) -> None:
    found = side_shares(answers, races)
    questions.leave_out(pd.Series(True, questions.every.index.difference(found.index)), NO_RACE)
    questions.leave_out(found["cause"] != "", found["cause"], found["race_id"])
    facts = ["cycle", "election_date", "rule", "dem_side", "rep_side", "trial_heat"]
    table = questions.standing.drop(columns=["race_id", "election_date", "cause"]).join(found)
    table = table.join(races.set_index("race_id")[facts], on="race_id")
    for_dem = (table["sponsor"] == "D") | (table["sponsor"] == table["dem_side"])
    for_rep = (table["sponsor"] == "R") | (table["sponsor"] == table["rep_side"])
    questions.standing = with_dates(
        table.assign(
            partisan=for_dem.astype(int) - for_rep.astype(int),
            share=table["dem_pct"] / (table["dem_pct"] + table["rep_pct"]),
            listed_as=table["pollster"],
            pollster=one_name_each(table.sort_values("rank", kind="stable")["pollster"]),
        )
    )


def _check(questions: _Questions, day: date) -> None:
    table, today = questions.standing, pd.Timestamp(day)
    shares = table[["dem_pct", "rep_pct"]]
    possible = (shares >= 1).all(axis="columns") & (shares.sum(axis="columns") <= LARGEST_TOTAL)
    last_election = pd.Timestamp(election_day(cycle_of(day) - 2))
    faults = {
        "its shares or dates are blank or impossible": ~possible | table["end_date"].isna(),
        MISDATED: table["field_date"] > pd.Timestamp(election_day(cycle_of(day))),
        AFTER_ELECTION: table["field_date"] >= table["election_date"],
        f"it ended after the as-of date, {day}": table["end_date"] > today,
        f"it was listed after the as-of date, {day}": table["known_on"] > today,
        "it is too old: it ended before the last election": table["end_date"] < last_election,
    }
    for cause, wrong in faults.items():
        questions.leave_out(wrong, cause)


def _leave_out_slips(questions: _Questions, expected: pd.Series) -> None:
    """The share that is `expected` counts as two polls, so that several may overrule it."""
    table = questions.standing
    shares = pd.concat([table.set_index("race_id")["share"], expected, expected])
    usual = table["race_id"].map(shares.groupby(level=0).median()).astype(float)
    slips = table.assign(usual=usual)[(table["share"] - usual).abs() > SLIP]
    detail = [f"{s.race_id}: {s.share:.0%} against {s.usual:.0%}" for s in slips.itertuples()]
    questions.leave_out(pd.Series(True, slips.index), LIKELY_SLIP, pd.Series(detail, slips.index))


def _count_once(questions: _Questions) -> pd.Series:
    """Returns, for each question that shares a poll with others, the one that stands for them."""
    questions.standing = questions.standing.assign(survey=repeats.surveys(questions.standing))
    questions.leave_out_repeats(repeats.lesser_questions(questions.standing))
    at_odds = repeats.at_odds(questions.standing)
    questions.leave_out(at_odds, AT_ODDS, questions.standing["race_id"])
    survey = questions.standing["survey"]
    questions.standing = polls = repeats.pooled(questions.standing)
    cause = "it overlaps an earlier wave of a tracking poll"
    questions.leave_out(repeats.overlapping_waves(polls), cause)
    cause = "a list that has every poll of the race's last weeks is used for them"
    questions.leave_out(repeats.in_a_complete_list(questions.standing), cause)
    questions.leave_out_repeats(repeats.copies(questions.standing))
    return survey[survey.duplicated(keep=False)].map(pd.Series(polls.index, polls["survey"]))


def _fates(
    answers: pd.DataFrame, spoilt: pd.Series, questions: _Questions, together: pd.Series
) -> pd.DataFrame:
    none = pd.DataFrame(columns=["cause", "detail"], dtype=str)
    question = answers["question"].map(together).fillna(answers["question"])
    why = pd.concat([none, *questions.fallen]).reindex(question).set_axis(answers.index)
    cause = answers["cause"].replace("", "another row of its question is wrong")
    cause = cause.where(spoilt, why["cause"])
    remark = answers["question"].isin(together.index).map({True: POOLED, False: ""})
    table = answers.assign(
        file=answers["source"],
        fate=cause.isna().map({True: USED, False: LEFT_OUT}),
        cause=cause.fillna(remark),
        detail=answers["detail"].where(spoilt, why["detail"]).fillna(""),
    )
    table = table.drop_duplicates(["list", "row"]).sort_values(["list", "row"])
    return table[FATES].reset_index(drop=True)
