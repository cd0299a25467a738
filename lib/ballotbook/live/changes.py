"""What moved the odds: from the last update's inputs to today's, one cause at a time.

Each step is a forecast with the same seed, so the parts add up to the whole change. A cause's
part depends a little on its turn: news comes first, then ratings, then polls.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ballotbook import SEED, SIMS
from ballotbook.display import words
from ballotbook.election.run import shared_turnout
from ballotbook.history.folder.results import DECIDED
from ballotbook.live.record import odds_of
from ballotbook.races.cycle import Cycle
from ballotbook.races.simulate import simulate
from ballotbook.store import Tables

# Of each kind, this many causes get a step of their own, and the rest share one.
OWN_STEPS = {"news": 2, "polls": 3}
FACTS = [
    "dem_candidate", "rep_candidate", "third_candidate", "incumbent", "holder_runs", "contested",
    "rule", "presidential_share", "home", "election_date", "certain_party", "result_share",
    "provisional",
]  # fmt: skip
POLL = ["race_id", "pollster", "end_date"]
POLL_FIGURES = ["field_date", "sample_size", "population", "partisan", "dem_pct", "rep_pct"]
RATING = ["race_id", "rater", "step", "known_on"]
MODEL, EDITS = "A change of model", "Other edits"

type Step = tuple[str, Cycle]


def parts_of_change(
    said: pd.Series, last: Tables, now: Cycle, odds: pd.Series, is_new_model: bool
) -> pd.DataFrame:
    """A column for each cause of the change from the odds last `said` to today's `odds`.

    `last` holds the tables from which the last were worked out.
    """
    races = last["races"].reindex(columns=now.races.columns)
    races = races.assign(**{name: now.races[name] for name in races if name not in last["races"]})
    start = replace(now, **last | {"races": races})
    steps = [(MODEL, start)] if is_new_model else []
    steps += _steps(start, now)
    turnout = shared_turnout(now, SIMS) if len(steps) > 1 else None
    stages = [odds_of(simulate(c, turnout, SIMS, SEED))["dem_win_prob"] for _, c in steps[:-1]]
    table = pd.concat([said, *stages, odds], axis="columns").reindex(odds.index)
    parts = table.diff(axis="columns").iloc[:, 1:].fillna(0.0)
    if steps:
        return parts.set_axis([cause for cause, _ in steps], axis="columns")
    return parts.set_axis([EDITS], axis="columns").loc[:, parts.any().to_numpy()]


def _steps(cycle: Cycle, now: Cycle) -> Iterator[Step]:
    for cause, ids in _in_turns(_news(cycle.races, now.races), "news", "News of"):
        races = pd.concat([cycle.races.drop(ids, errors="ignore"), now.races.filter(ids, axis=0)])
        # A vacancy takes its seat from those not up, and a nominee decides which polls count.
        has_vacancy = not races.index.isin(cycle.races.index).all()
        seats = now.seats_not_up if has_vacancy else cycle.seats_not_up
        still_counted = now.polls.merge(cycle.polls[POLL].drop_duplicates())
        cycle = replace(cycle, races=races.sort_index(), seats_not_up=seats)
        cycle = _with_polls(cycle, still_counted, ids)
        yield cause, cycle
    is_edited = not all(
        _alike(getattr(cycle, n), getattr(now, n)) for n in ("races", "seats_not_up")
    )
    cycle = replace(cycle, races=now.races, seats_not_up=now.seats_not_up)
    if is_edited:
        yield EDITS, cycle
    if rated := _differing(cycle.ratings, now.ratings, RATING)["race_id"].nunique():
        cycle = replace(cycle, ratings=now.ratings)
        yield f"Expert ratings of {words.counted(rated, 'race')}", cycle
    for cause, ids in _in_turns(_polls(cycle.polls, now), "polls", "Polls of"):
        cycle = _with_polls(cycle, now.polls, ids)
        yield cause, cycle


def _alike(old: pd.DataFrame, new: pd.DataFrame) -> bool:
    """In their numbers, which are all that a forecast goes by."""
    numbers = new.select_dtypes("number")
    return np.allclose(old.reindex_like(numbers).astype(float), numbers, equal_nan=True)


def _in_turns(causes: dict[str, list[str]], kind: str, others: str) -> list[tuple[str, list[str]]]:
    turns, own = list(causes.items()), OWN_STEPS[kind]
    if len(turns) <= own + 1:
        return turns
    rest = [race for _, ids in turns[own:] for race in ids]
    return [*turns[:own], (f"{others} {words.counted(len(rest), 'other race')}", rest)]


def _with_polls(cycle: Cycle, new: pd.DataFrame, ids: list[str]) -> Cycle:
    old = cycle.polls
    polls = pd.concat([old[~old["race_id"].isin(ids)], new[new["race_id"].isin(ids)]])
    return replace(cycle, polls=polls)


def _differing(old: pd.DataFrame, new: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    """The rows that only one has, with `is_new`."""
    both = old[columns].drop_duplicates().merge(new[columns], how="outer", indicator=True)
    return both[both["_merge"] != "both"].assign(is_new=lambda rows: rows["_merge"] == "right_only")


def _news(old: pd.DataFrame, new: pd.DataFrame) -> dict[str, list[str]]:
    """The races that each piece of news has changed, those that it changed most first."""
    old, new = (races.round(dict.fromkeys(races.select_dtypes(float), 9)) for races in (old, new))
    was = old.reindex(new.index)
    differs = (was[FACTS] != new[FACTS]) & ~(was[FACTS].isna() & new[FACTS].isna())
    changed = differs.any(axis="columns")
    causes: dict[str, list[str]] = {}
    is_elector = new["office"] == "president"
    if changed[is_elector].any():
        places = new[is_elector]
        cause = f"The nominees for president: {_nominees(places.iloc[0])}".removesuffix(": none")
        causes[cause] = [*places.index, f"{places.index[0][:4]}-president-US"]
    for race in new[changed & ~is_elector].sort_values("lean", key=abs).index:
        causes.setdefault(_headline(race, was.loc[race], new.loc[race]), []).append(race)
    if gone := old.index.difference(new.index).tolist():
        causes[f"Off the ballot: {words.listed(map(words.race_name, gone))}"] = gone
    return causes


def _headline(race: str, was: pd.Series, now: pd.Series) -> str:
    name = words.race_name(race)
    if pd.isna(was["office"]):
        return f"{name}: a new race"
    if now["status"] == DECIDED:
        return f"{name}: the result"
    if now["presidential_share"] != was["presidential_share"]:
        return f"{words.STATES[now['state']]}: a new map"
    if _nominees(now) != _nominees(was):
        return f"{name}: {_nominees(now)} on the ballot"
    if was["incumbent"] and not now["incumbent"]:
        return f"{name}: {was['incumbent']} is not running"
    if now["holder_runs"] > was["holder_runs"] and now["incumbent"]:
        return f"{name}: {now['incumbent']} is running"
    return f"{name}: other news"


def _nominees(race: pd.Series) -> str:
    return words.listed(filter(None, race[["dem_candidate", "rep_candidate", "third_candidate"]]))


def _polls(old: pd.DataFrame, now: Cycle) -> dict[str, list[str]]:
    """Each race whose polls differ: the national ones first, and then the closest."""
    rows = _differing(old, now.polls, [*POLL, *POLL_FIGURES])
    is_corrected = rows.duplicated(POLL, keep=False)
    rows["change"] = rows["is_new"].map({True: "new", False: "withdrawn"})
    rows["change"] = rows["change"].mask(is_corrected, "corrected")
    rows = rows[rows["is_new"] | ~is_corrected]
    lead = now.belief.mean.abs().reindex(rows["race_id"].unique())
    is_national, is_house = lead.index.str.endswith("-US"), lead.index.str.contains("house")
    order = pd.DataFrame({"local": ~is_national, "house": is_house, "lead": lead})
    by_race = dict(list(rows.groupby("race_id")))
    return {_polls_of(race, by_race[race]): [race] for race in order.sort_values([*order]).index}


def _polls_of(race: str, rows: pd.DataFrame) -> str:
    counts = (words.counted(n, f"{how} poll") for how, n in rows["change"].value_counts().items())
    firms = sorted({*rows["pollster"]} - {""})
    by = f", by {words.listed(firms)}" if 0 < len(firms) <= 3 else ""
    return f"{words.race_name(race)}: {words.listed(counts)}{by}"
