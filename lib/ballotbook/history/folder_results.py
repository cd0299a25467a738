"""A cycle's folder as history: its results, and its nominees as earlier candidates."""

import numpy as np
import pandas as pd

from ballotbook.history.folder_races import folder_races
from ballotbook.history.incumbents import caucuses
from ballotbook.history.people import identify, surname
from ballotbook.history.schema import in_results_layout
from ballotbook.reads import data_file
from ballotbook.sources.race_returns import ELECTION
from ballotbook.uploads.results import MARKED_UNFIT, read_results


def folder_results(cycle: int) -> pd.DataFrame:
    """The called races of results.csv. As in past years, votes that are not known are 0."""
    ballot = folder_races(cycle)
    rows, table = read_results(data_file(f"{cycle}/results.csv"), ballot)
    table.remarks = {row: r for row, r in table.remarks.items() if MARKED_UNFIT not in r[1]}
    table.log_remarks()
    rows = ballot.merge(rows[rows["winner_party"] != ""], on="race_id", validate="one_to_one")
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
            known_on=pd.Timestamp(cycle, 12, 31),
        )
    )


def with_identities(table: pd.DataFrame, earlier_returns: pd.DataFrame) -> pd.DataFrame:
    """A folder's races, with the id by which history knows each nominee."""
    table = table.copy()
    for side, sign in (("dem", 1), ("rep", -1)):
        stands_in = table["holder_undecided"] & (table["incumbency"] == sign)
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


def as_returns(ballot: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """The nominees of `with_identities` as earlier candidates, for the cycles that follow."""
    table = ballot.merge(results[["race_id", "winner_party"]], validate="one_to_one")
    sides = []
    for side in ("dem", "rep"):
        names, party = table[f"{side}_candidate"], table[f"{side}_side"]
        # Of several, only a sitting member has an id. No winner is named, so the win is theirs.
        name = names.mask(names.str.contains(";"), table["incumbent"])
        won = table["winner_party"] == party
        sides.append(table.assign(person=table[f"{side}_id"], name=name, party=party, won=won))
    rows = pd.concat(sides).query("person != ''").rename(columns={"election_date": "date"})
    rows = rows.assign(seat=rows["district"], stage="general", votes=np.nan)
    return rows[[*ELECTION, "person", "name", "party", "won", "votes"]]
