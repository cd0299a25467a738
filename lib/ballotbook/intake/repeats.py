"""The one repeat rule: each poll counts once in each race, whatever the order of its rows."""

from collections import defaultdict
from typing import Any

import pandas as pd

from ballotbook.history.names import name_words
from ballotbook.intake.layout import POPULATION_RANK

# Of a poll's questions these take the one with the fewest candidates, and the rest the fullest.
PREFER_HEAD_TO_HEAD = {"office": ["president"], "rule": ["ranked_choice"]}
# Two questions of one poll, put to the same people, are no further apart in share than this.
SAME_PEOPLE = 0.03
# Lists differ by up to this many days on when a poll ended.
DATING_DAYS = 2
COMMON_WORDS = {
    "the", "and", "of", "for", "poll", "polls", "polling", "research", "group", "university",
    "college", "strategies", "associates", "insights", "analytics", "news", "public", "opinion",
}  # fmt: skip
FIGURES = ["dem_pct", "rep_pct", "third_pct"]


def surveys(questions: pd.DataFrame) -> pd.Series:
    """A number for the questions that one firm put about one race on the same days."""
    own_id = questions["poll"].where(questions["poll"] != "", "#" + questions.index.astype(str))
    firm = questions["pollster"].where(questions["pollster"] != "", own_id)
    keys = ["rank", "race_id", "firm", "start_date", "field_date", "end_date"]
    return questions.assign(firm=firm).groupby(keys, dropna=False).ngroup()


def lesser_questions(questions: pd.DataFrame) -> pd.Series:
    """For each that gives way to another of its survey, that other.

    Likely voters come first. Then, for each match-up: a ranked choice's last round, the ballot
    that the office prefers, and the larger sample. Questions that tie are all kept.
    """
    head_to_head = questions[list(PREFER_HEAD_TO_HEAD)].isin(PREFER_HEAD_TO_HEAD).any(axis=1)
    merits = pd.DataFrame(
        {
            "voters": questions["population"].map(POPULATION_RANK),
            "early_round": -questions["round"].fillna(0),
            "ballot": questions["answers"].where(head_to_head, -questions["answers"]),
            "smallness": -questions["sample_size"].fillna(0),
        }
    )
    table = questions[["survey", "matchup", *FIGURES]].join(merits).assign(own=questions.index)
    table = table.sort_values(list(merits), kind="stable")
    of_survey = table.groupby("survey")[["voters", "own"]].transform("first")
    of_matchup = table.groupby(["survey", "matchup"])[[*merits, "own"]].transform("first")
    better = of_matchup["own"].where(
        (table[merits.columns] != of_matchup[merits.columns]).any(axis="columns")
        | table.duplicated(["survey", "matchup", *FIGURES])
    )
    return better.mask(table["voters"] > of_survey["voters"], of_survey["own"]).dropna()


def at_odds(questions: pd.DataFrame) -> pd.Series:
    """Rows that give one match-up other figures, with no publisher's id to vouch for them."""
    groups = questions.groupby(["survey", "matchup"])["share"]
    apart = groups.transform("max") - groups.transform("min") > SAME_PEOPLE
    return apart & (questions["poll"] == "")


def pooled(questions: pd.DataFrame) -> pd.DataFrame:
    """A row for each survey, at the mean of its match-ups, under the index of one of them."""
    means = questions.groupby(["survey", "matchup"])[FIGURES].mean().groupby("survey").mean()
    order = ["sample_size", "partisan", "known_on"]
    first = questions.sort_values(order, ascending=[False, True, True], kind="stable")
    return first.drop_duplicates("survey").drop(columns=FIGURES).join(means.round(6), on="survey")


def overlapping_waves(polls: pd.DataFrame) -> pd.Series:
    """Of a tracking poll, from its first wave on, so that a later one displaces none before it."""
    waves = polls[polls["tracking"]].dropna(subset="start_date")
    waves = waves.sort_values(["end_date", "start_date"])
    last_end: dict[tuple, pd.Timestamp] = {}
    overlaps = []
    for wave in waves[["rank", "race_id", "pollster", "start_date", "end_date"]].itertuples():
        tracker = wave.rank, wave.race_id, wave.pollster
        if tracker in last_end and wave.start_date <= last_end[tracker]:
            overlaps.append(wave.Index)
        else:
            last_end[tracker] = wave.end_date
    return pd.Series(polls.index.isin(overlaps), polls.index)


def in_a_complete_list(polls: pd.DataFrame) -> pd.Series:
    """Those of another list, in the last days of a race for which one list has every poll."""
    days = polls.groupby("race_id")["complete_days"].transform("max")
    days_left = (polls["election_date"] - polls["field_date"]).dt.days
    return (days_left < days) & (polls["complete_days"] == 0)


def copies(polls: pd.DataFrame) -> pd.Series:
    """For each poll that is listed again under other dates, names or figures, its first listing."""
    table = polls.assign(
        voters=polls["population"].map(POPULATION_RANK),
        smallness=-polls["sample_size"],
        day=_day_numbers(polls["end_date"]),
        start=_day_numbers(polls["start_date"]),
        figures=1000 * (polls["dem_pct"] + 0.5).astype(int) + (polls["rep_pct"] + 0.5).astype(int),
    ).sort_values(["rank", "voters", "smallness", "day", "start", "figures", "pollster"])
    columns = ["race_id", "poll", "pollster", "day", "start", "sample_size", "figures"]
    kept: dict[tuple, list] = defaultdict(list)
    firsts = {}
    for poll in table[columns].astype(object).itertuples():
        # Only polls that share a mark are compared, so the work grows in step with the polls.
        marks = _marks(poll)
        sought = [*marks, (poll.figures, "unnamed" if poll.pollster else "any")]
        days = range(int(poll.day) - DATING_DAYS, int(poll.day) + DATING_DAYS + 1)
        near = (one for m in sought for day in days for one in kept.get((poll.race_id, m, day), ()))
        if first := next((other for other in near if _same(poll, other)), None):
            firsts[poll.Index] = first.Index
            continue
        marks.append((poll.figures, "any"))
        if not poll.pollster:
            marks.append((poll.figures, "unnamed"))
        for mark in marks:
            kept[poll.race_id, mark, poll.day].append(poll)
    return pd.Series(firsts, dtype=int)


def _day_numbers(days: pd.Series) -> pd.Series:
    return (days - pd.Timestamp(0)).dt.days


def _marks(poll: Any) -> list[object]:
    marks: list[object] = [name for name in (poll.pollster, poll.poll) if name]
    if _has_telling_size(poll):
        return [*marks, (poll.figures, poll.sample_size)]
    return [*marks, *((poll.figures, poll.sample_size, word) for word in _own_words(poll))]


def _has_telling_size(poll: Any) -> bool:
    """Two firms may well both ask 600 people, but hardly 613."""
    return poll.sample_size % 50 > 0


def _own_words(poll: Any) -> set[str]:
    return {*name_words(poll.pollster)} - COMMON_WORDS


def _same(poll: Any, other: Any) -> bool:
    """Whether two polls of a race that ended at about the same time are one."""
    same_day, same_figures = poll.day == other.day, poll.figures == other.figures
    same_size = poll.sample_size == other.sample_size
    telling_size = same_size and _has_telling_size(poll)
    if poll.poll and poll.poll == other.poll:
        return True
    if poll.start > other.day or other.start > poll.day:
        return False
    if not (poll.pollster and other.pollster):
        return same_figures and (same_day or same_size)
    if poll.pollster != other.pollster:
        alike = same_day and same_size and bool(_own_words(poll) & _own_words(other))
        return same_figures and (telling_size or alike)
    # A figure that either lacks is no difference.
    other_start = abs(poll.start - other.start) > 0
    other_size = abs(poll.sample_size - other.sample_size) > 0
    same_dates = same_day and not other_start
    return same_dates or telling_size or (same_figures and (same_day or not other_size))
