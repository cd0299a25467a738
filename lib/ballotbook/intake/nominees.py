"""From answers that name candidates to questions about the two sides of our races."""

import numpy as np
import pandas as pd

from ballotbook.history.names import name_words
from ballotbook.sources.race_returns import PLACE

QUESTION = ["source", "question"]
# A larger share for a nominee's party colleague means that the question was not about November's
# final count: an early field, or first choices that would later be transferred.
LARGEST_COLLEAGUE_PCT = 5.0
# Two shares with this total are a last round, so one candidate can stand for a side of several.
NO_ROOM_FOR_OTHERS = 95.0


def side_shares(answers: pd.DataFrame, races: pd.DataFrame) -> pd.DataFrame:
    """One row for each question that offers both sides of a race, with `dem_pct` and `rep_pct`.

    Candidates are matched by name within their own state or district, which also tells a state's
    two Senate races apart. Where an answer or a nominee has no name, the party decides.
    """
    pairs = answers.merge(races[races["contested"]], on=PLACE, suffixes=("", "_of_race"))
    listed = pairs["fte_race_id"].isin(races["fte_race_id"].dropna())
    pairs = pairs[~listed | (pairs["fte_race_id"] == pairs["fte_race_id_of_race"])]
    likeness = {side: _likeness(pairs, side) for side in ("dem", "rep")}
    parts = pairs[[*QUESTION, "race_id", "rule", "dem_side", "rep_side"]].assign(answers=1)
    for side, other in (("dem", "rep"), ("rep", "dem")):
        parts["likeness"] = likeness[side].where(likeness[side] > likeness[other], 0)
        best = parts.groupby([*QUESTION, "race_id"])["likeness"].transform("max")
        several = pairs[f"{side}_candidate"].str.contains(";")
        nominee = (parts["likeness"] > 0) & ((parts["likeness"] == best) | several)
        colleague = ~nominee & (pairs["party"] == pairs[f"{side}_side"])
        parts[f"{side}_found"] = nominee
        parts[f"{side}_pct"] = pairs["pct"].where(
            nominee | colleague & (pairs["rule"] == "first_round"), 0
        )
        parts[f"{side}_colleagues"] = pairs["pct"].where(colleague, 0)
    sums = parts.groupby([*QUESTION, "race_id", "rule", "dem_side", "rep_side"]).sum().reset_index()
    crowded = sums[["dem_colleagues", "rep_colleagues"]].max(axis=1) > LARGEST_COLLEAGUE_PCT
    last_round = sums["dem_pct"] + sums["rep_pct"] >= NO_ROOM_FOR_OTHERS
    whole = ~crowded | (sums["rule"] == "first_round")
    for side in ("dem", "rep"):
        names = races.set_index("race_id")[f"{side}_candidate"]
        listed = sums["race_id"].map(names.str.count(";") + 1).astype(int)
        found = sums[f"{side}_found"]
        whole &= (found == listed) | found.between(1, listed) & last_round
    sums = sums[whole]
    columns = ["race_id", "rule", "dem_side", "rep_side", "answers", "dem_pct", "rep_pct"]
    return sums.drop_duplicates(QUESTION)[[*QUESTION, *columns]]


def _likeness(pairs: pd.DataFrame, side: str) -> pd.Series:
    nominees = zip(pairs["candidate"].fillna(""), pairs[f"{side}_candidate"], strict=True)
    shared = pd.Series([name_likeness(*names) for names in nominees], index=pairs.index, dtype=int)
    by_party = pairs["party"] == pairs[f"{side}_side"]
    opposed = pairs["party"] == {"dem": "R", "rep": "D"}[side]
    opposed &= pairs[f"{side}_side"] != "I"
    nameless = pairs["candidate"].isna() | (pairs[f"{side}_candidate"] == "")
    return pd.Series(np.select([nameless, opposed], [by_party, 0], shared), index=pairs.index)


def name_likeness(one: str, other: str) -> int:
    """How many words two names share, or 0 unless one's surname is among them. `other` may be
    a list, with semicolons."""
    if ";" in other:
        return max(name_likeness(one, listed) for listed in other.split(";"))
    first, second = name_words(one), name_words(other)
    shared = set(first) & set(second)
    return len(shared) if shared and {first[-1], second[-1]} & shared else 0
