"""A folder's results: as news in an odd year, and as history afterwards, with its nominees."""

from datetime import date

import numpy as np
import pandas as pd

from ballotbook.history.days import year_end
from ballotbook.history.folder.files import own_days, party_codes, read_file
from ballotbook.history.folder.races import every_race, folder_races
from ballotbook.history.incumbents import caucuses
from ballotbook.history.names import surname
from ballotbook.history.people import identify
from ballotbook.history.schema import in_results_layout
from ballotbook.reads import data_file
from ballotbook.sources.race_returns import ELECTION
from ballotbook.uploads.places import race_ids
from ballotbook.uploads.reading import read_table
from ballotbook.uploads.results import ALIASES, MARKED_UNFIT, typed_results
from ballotbook.uploads.values import known_races

FORECAST, AWAITING, DECIDED = "forecast", "awaiting result", "decided"


def folder_results(cycle: int) -> pd.DataFrame:
    """The called races of results.csv. As in past years, votes that are not known are 0."""
    ballot = folder_races(cycle)
    rows = ballot.merge(_called(cycle).drop(columns="known_on"), validate="one_to_one")
    fit = rows["unfit"] == ""
    share = rows["actual_share"].where(fit & rows["contested"])
    nominees = rows["dem_candidate"] + rows["rep_candidate"]
    two_nominees = ~nominees.str.contains(";") & (rows["third_candidate"] == "")
    # An impossible count is no count, but one that the file only marks unfit was really cast.
    votes = rows[["dem_votes", "rep_votes"]].where(fit | (rows["unfit"] == MARKED_UNFIT), axis=0)
    caucus = rows["race_id"].map(caucuses()).fillna("O")
    return in_results_layout(
        rows.assign(
            **votes.fillna(0.0),
            dem_share=share,
            other_share=1 - votes.sum(axis="columns", skipna=False) / rows["total_votes"],
            clean=share.notna() & two_nominees & (rows["dem_side"] + rows["rep_side"] == "DR"),
            dem_won=rows["winner_party"] == rows["dem_side"],
            winner_caucus=rows["winner_party"].mask(rows["winner_party"] == "I", caucus),
            runoff_share=np.nan,
            known_on=year_end(rows["cycle"]),
        )
    )


def with_outcomes(ballot: pd.DataFrame, cycle: int, day: date) -> pd.DataFrame:
    """Each race's `status`. One whose day has come is decided, or is awaiting its result."""
    is_over = ballot["election_date"] <= pd.Timestamp(day)
    ballot = ballot.assign(status=np.where(is_over, AWAITING, FORECAST), result_share=np.nan)
    ballot["provisional"] = False
    if not is_over.any() or not data_file(f"{cycle}/results.csv").exists():
        return ballot
    called = _called(cycle).set_index("race_id")
    called = called[called["known_on"] <= pd.Timestamp(day)].reindex(ballot["race_id"])
    called = called.set_axis(ballot.index)
    decided = called["winner_party"].notna()
    a_side_won = ballot[["dem_side", "rep_side"]].eq(called["winner_party"], axis=0).any(axis=1)
    return ballot.assign(
        status=ballot["status"].mask(decided, DECIDED),
        contested=ballot["contested"] & ~decided,
        certain_party=called["winner_party"].fillna(ballot["certain_party"]),
        provisional=called["provisional"].eq(True),
        result_share=called["actual_share"].where((called["unfit"] == "") & a_side_won),
    )


def _called(cycle: int) -> pd.DataFrame:
    """A result with no `known_on` is known on its election day."""
    ballot = folder_races(cycle)
    path = data_file(f"{cycle}/results.csv")
    table = read_table(path, ["race_id winner_party"], ALIASES, may_be_empty=True)
    ids = race_ids(table.text("race_id"), every_race(cycle))
    is_off_the_ballot = ids.notna() & ~ids.isin(ballot["race_id"])
    if is_off_the_ballot.all():
        columns = ["race_id", "winner_party", "actual_share", "unfit", "provisional", "known_on"]
        return pd.DataFrame(columns=columns).astype({"known_on": "datetime64[ns]"})
    rows = typed_results(table, ballot).dropna(subset="winner_party")
    table.remarks = {row: r for row, r in table.remarks.items() if MARKED_UNFIT not in r[1]}
    table.log_remarks()
    held_on = rows["race_id"].map(ballot.set_index("race_id")["election_date"])
    known_on = own_days(table, "known_on")[rows.index].fillna(held_on)
    table.refuse(known_on < held_on, "known_on", "is before that election")
    return rows.assign(known_on=known_on)[rows["winner_party"] != ""]


def with_identities(table: pd.DataFrame, earlier_returns: pd.DataFrame) -> pd.DataFrame:
    """A folder's races, with the id by which history knows each nominee."""
    table = table.copy()
    for side, sign in (("dem", 1), ("rep", -1)):
        stands_in = (table["incumbency"] == sign) & (table[f"{side}_candidate"] == "")
        names = table[f"{side}_candidate"].mask(stands_in, table["incumbent"]).str.split("; ")
        sitting = table["incumbent"].map(surname).where(table["incumbency"] == sign)
        # Of several candidates, only a sitting member speaks for the side.
        name = [
            listed[0] if len(listed) == 1 else next((n for n in listed if surname(n) == held), "")
            for listed, held in zip(names, sitting, strict=True)
        ]
        people = table.assign(name=name, party=table[f"{side}_side"]).query("name != ''")
        table[f"{side}_id"] = identify(people, earlier_returns).reindex(table.index).fillna("")
    return table


def with_winners_named(ballot: pd.DataFrame, cycle: int) -> pd.DataFrame:
    """Where the winning side ran several candidates, winners.csv may say which of them won."""
    if not data_file(f"{cycle}/winners.csv").exists():
        return ballot
    table = read_file(cycle, "winners.csv", "race_id winner party")
    ids, party = known_races(table, ballot["race_id"]), party_codes(table, "party")
    ballot = ballot.copy()
    for side in ("dem", "rep"):
        names = table.text("winner").set_axis(ids)[(party == side[0].upper()).to_numpy()]
        column = f"{side}_candidate"
        ballot[column] = ballot["race_id"].map(names).fillna(ballot[column])
    return ballot


def as_returns(ballot: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """The nominees of `with_identities` as earlier candidates, for the cycles that follow."""
    table = ballot.merge(results[["race_id", "winner_party"]], validate="one_to_one")
    sides = []
    for side in ("dem", "rep"):
        names, party = table[f"{side}_candidate"], table[f"{side}_side"]
        # Of several, only a sitting member has an id. With no winner named, the win is theirs.
        name = names.mask(names.str.contains(";"), table["incumbent"])
        won = table["winner_party"] == party
        sides.append(table.assign(person=table[f"{side}_id"], name=name, party=party, won=won))
    rows = pd.concat(sides).query("person != ''").rename(columns={"election_date": "date"})
    rows = rows.assign(seat=rows["district"], stage="general", votes=np.nan)
    return rows[[*ELECTION, "person", "name", "party", "won", "votes"]]
