"""The one nominee match: from answers that name candidates to the two sides of our races."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from ballotbook.calendar import election_day
from ballotbook.history.folder.files import places_of
from ballotbook.history.names import name_likeness, name_words, same_person, surname

PLACE = ["office", "state", "district"]
NAMES = ["dem_candidate", "rep_candidate", "third_candidate", "incumbent", "retired"]
FACTS = ["race_id", *PLACE, "election_date", "contested", "rule", "dem_side", "rep_side", *NAMES]
# A larger share for a nominee's party colleague means that the question was not about November's
# final count: an early field, or first choices that would later be transferred.
LARGEST_COLLEAGUE_PCT = 5.0
# Two shares with this total are a last round, so one candidate can stand for a side of several.
NO_ROOM_FOR_OTHERS = 95.0
# With no names to go by, a smaller total shows that some of a side's candidates are missing.
USUAL_TOTAL = 75.0

NO_RACE = "it is of no race in the forecast"
OTHER_ELECTION = "it is of an election in another year, or on another day"
NO_CONTEST = "only one party can win the race, or it is over"
STRANGERS = "its candidates are not the nominees"
RETIRED = "it offers a holder who is not running"
PART_OF_A_SIDE = "it gives only some of a side's candidates: add them up"
CROWDED = "it offers rivals of one party, so it is not of November's final count"
EITHER_RACE = "it could be of either of two races: give its race_id"


def pollable(races: pd.DataFrame, cycle: int, others: Iterable[str] = ()) -> pd.DataFrame:
    """A cycle's races, with the national ones that only polls have. `others` are ids that a poll
    may name, but that are not on the day's ballot."""
    table = races.reindex(columns=FACTS)
    nation = places_of(pd.Series([f"{cycle}-generic-US"])).assign(contested=True)
    ticket = table[table["office"] == "president"].head(1)
    ticket = ticket.assign(race_id=f"{cycle}-president-US", state="US", district=0)
    off_the_ballot = places_of(pd.Series(list(others), dtype=str)).assign(contested=False)
    table = pd.concat([table, nation, ticket, off_the_ballot]).drop_duplicates("race_id")
    usual = {"rule": "plurality", "dem_side": "D", "rep_side": "R"} | dict.fromkeys(NAMES, "")
    table = table.astype(dict.fromkeys(usual, str)).fillna(usual)
    day = pd.to_datetime(table["election_date"]).fillna(pd.Timestamp(election_day(cycle)))
    unnamed = (table["dem_candidate"] == "") | (table["rep_candidate"] == "")
    return table.assign(
        cycle=cycle,
        election_date=day,
        contested=table["contested"].astype(bool),
        trial_heat=unnamed & (table["office"] != "generic"),
    ).reset_index(drop=True)


def side_shares(answers: pd.DataFrame, races: pd.DataFrame) -> pd.DataFrame:
    """By question: its `race_id`, the sides' shares, and in `cause` why it is of no use, if so.

    Candidates are matched by name within their own state or district, which also tells a state's
    two Senate races apart. Where an answer or a nominee has no name, the party decides, and the
    names that stand in for nominees are the question's `matchup`.
    """
    pairs = answers.merge(races.astype({"district": float}), on=PLACE, suffixes=("_given", ""))
    pairs = pairs[(pairs["race_id_given"] == "") | (pairs["race_id_given"] == pairs["race_id"])]
    keys = [pairs["question"], pairs["race_id"]]
    likeness = {side: _likeness(pairs, side) for side in ("dem", "rep")}
    dem = _one_side(pairs, "dem", likeness["dem"].where(likeness["dem"] > likeness["rep"], 0))
    rep = _one_side(pairs, "rep", likeness["rep"].where(likeness["rep"] > likeness["dem"], 0))
    day, given = pairs["election_date"], pairs["election_date_given"]
    parts = pd.DataFrame(
        {
            "answers": 1,
            "elsewhen": (pairs["year"].fillna(day.dt.year) != day.dt.year)
            | (given.fillna(day) != day),
            "retired": _each(same_person, pairs["candidate"], pairs["retired"]),
            "holder": _each(name_likeness, pairs["candidate"], pairs["incumbent"]),
            "third_pct": pairs["pct"].where(pairs["party"] == "D", 0),
        }
    )
    sums = parts.groupby(keys).sum()
    race = races.set_index("race_id").loc[sums.index.get_level_values(1)].set_axis(sums.index)
    sides = pd.concat({"dem": dem, "rep": rep}, axis="columns").swaplevel(axis="columns")
    total = sides["pct"].sum(axis="columns")
    enough = total >= np.where(sides["nameless"].any(axis=1), USUAL_TOTAL, NO_ROOM_FOR_OTHERS)
    crowded = sides["colleagues"].max(axis="columns") > LARGEST_COLLEAGUE_PCT
    named_sides = (race[["dem_candidate", "rep_candidate"]] != "").sum(axis="columns")
    faults = {
        OTHER_ELECTION: sums["elsewhen"] > 0,
        NO_CONTEST: ~race["contested"],
        STRANGERS: (sides["found"] == 0).any(axis="columns"),
        RETIRED: (sums["retired"] > 0) & race["trial_heat"],
        PART_OF_A_SIDE: (sides["found"] < sides["listed"]).any(axis="columns") & ~enough,
        CROWDED: crowded & (race["rule"] != "first_round"),
    }
    table = pd.DataFrame(
        {
            "answers": sums["answers"],
            "dem_pct": dem["pct"],
            "rep_pct": rep["pct"],
            "third_pct": sums["third_pct"].where(
                (race["third_candidate"] != "") & (sums["third_pct"] > 0)
            ),
            "matchup": dem["stand_in"] + " v " + rep["stand_in"],
            "cause": np.select(list(faults.values()), list(faults), ""),
            "fit": sides["likeness"].sum(axis="columns") + sums["holder"] + named_sides,
        }
    )
    return _best_race(table.reset_index("race_id"))


def _likeness(pairs: pd.DataFrame, side: str) -> pd.Series:
    nominee, party = pairs[f"{side}_candidate"], pairs[f"{side}_side"]
    opposed = (pairs["party"] == {"dem": "R", "rep": "D"}[side]) & (party != "I")
    by_name = _each(name_likeness, pairs["candidate"], nominee).mask(opposed, 0)
    nameless = (pairs["candidate"] == "") | (nominee == "")
    return by_name.mask(nameless, (pairs["party"] == party).astype(int))


def _one_side(pairs: pd.DataFrame, side: str, likeness: pd.Series) -> pd.DataFrame:
    """By question and race. In an all-party round, a side is the whole of its party."""
    keys, names = [pairs["question"], pairs["race_id"]], pairs[f"{side}_candidate"]
    listed = names.str.count(";") + 1
    # Of several answers that are equally like the nominee, the strongest is taken.
    strength = (100 * likeness + pairs["pct"].fillna(0)).where(likeness > 0)
    is_best = strength.groupby(keys).rank(method="first", ascending=False) == 1
    nominee = (likeness > 0) & (is_best | (listed > 1))
    colleague = ~nominee & (pairs["party"] == pairs[f"{side}_side"]) & (pairs["party"] != "I")
    counted = nominee | colleague & (pairs["rule"] == "first_round")
    parts = pd.DataFrame(
        {
            "pct": pairs["pct"].where(counted, 0),
            "colleagues": pairs["pct"].where(colleague, 0),
            "likeness": likeness.where(nominee, 0),
            "found": _each(_nominees_named, pairs["candidate"], names).where(nominee, 0),
            "nameless": nominee & (pairs["candidate"] == ""),
        }
    )
    stand_in = pairs["candidate"].str.casefold().where(nominee & (names == ""))
    return (
        parts.groupby(keys)
        .sum()
        .assign(
            listed=listed.groupby(keys).first(), stand_in=stand_in.groupby(keys).first().fillna("")
        )
    )


def _nominees_named(answer: str, nominees: str) -> int:
    """One answer may add up several of a side's candidates."""
    return max(1, sum(surname(name) in name_words(answer) for name in nominees.split(";")))


def _each(compare: Callable[[str, str], int], names: pd.Series, others: pd.Series) -> pd.Series:
    """With one call for each distinct pair."""
    codes, distinct = (names + "\t" + others).factorize()
    values = np.array([compare(*pair.split("\t")) for pair in distinct], dtype=int)
    return pd.Series(values[codes], names.index)


def _best_race(table: pd.DataFrame) -> pd.DataFrame:
    """A race that cannot be polled today still has a claim on a question that may be about it."""
    table = table.assign(fit=table["fit"].where(table["cause"].isin(["", NO_CONTEST]), -1))
    table = table[table["fit"] == table.groupby("question")["fit"].transform("max")]
    torn = table.index.duplicated(keep=False) & (table["cause"] == "")
    table = table.assign(cause=table["cause"].mask(torn, EITHER_RACE))
    return table[~table.index.duplicated()].drop(columns="fit")
