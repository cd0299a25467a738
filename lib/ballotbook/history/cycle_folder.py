"""A cycle's folder in data/, read into the layouts of past races, results, polls and ratings."""

import numpy as np
import pandas as pd

from ballotbook.calendar import cycle_setting, election_day
from ballotbook.errors import BallotBookError
from ballotbook.history import poll_table
from ballotbook.history.incumbents import caucuses
from ballotbook.history.people import identify, surname
from ballotbook.history.poll_layout import in_layout, likely_release
from ballotbook.history.schema import in_results_layout
from ballotbook.reads import data_file, data_files, states
from ballotbook.sources.expert_ratings import rating_step
from ballotbook.sources.race_returns import ELECTION
from ballotbook.store import remembered
from ballotbook.uploads.places import spelt_id, state_codes
from ballotbook.uploads.reading import read_table
from ballotbook.uploads.results import MARKED_UNFIT, read_results
from ballotbook.uploads.table import UserTable
from ballotbook.uploads.values import counts, dates, decimals, fieldwork, known_races, parties

# Vermont's legislature chooses if nobody has a majority, and has chosen the leader since 1853.
# So it keeps its name, and the leader wins.
RULES = {
    "plurality": "plurality",
    "majority_legislature": "legislature",
    "top_two": "plurality",
    "majority_runoff": "runoff",
    "top4_rcv": "ranked_choice",
    "rcv": "ranked_choice",
    "all_party_first_round": "first_round",
}
CONTESTS = {"dem_v_rep": True, "one_party": False, "party_v_other": False}
BALLOT_FILES = ("cycle.toml", "races.csv", "house_districts.csv", "electors.csv")
POLL_FILES = {
    "race_polls": "race_id end_date dem_pct rep_pct",
    "house_polls": "race_id end_date dem_pct rep_pct",
    "generic_ballot_polls": "end_date dem_pct rep_pct",
}


def folder_races(cycle: int) -> pd.DataFrame:
    table = _whole_ballot(cycle)
    return table[table["office"].isin(cycle_setting(cycle, "offices"))].reset_index(drop=True)


def _whole_ballot(cycle: int) -> pd.DataFrame:
    """Read again only once one of its files has been edited."""
    hashes = states(f"{cycle}/{name}" for name in BALLOT_FILES)
    return _read_ballot(cycle, *hashes.values()).copy()


@remembered
def _read_ballot(cycle: int, *_hashes: str) -> pd.DataFrame:
    table = pd.concat([_statewide(cycle), _house(cycle), *_presidency(cycle)], ignore_index=True)
    nominee = table["dem_candidate"].where(table["incumbency"] == 1, table["rep_candidate"])
    table["holder_undecided"] = (table["incumbency"] != 0) & (nominee == "") & table["contested"]
    unknown = table[~table["rule"].isin(RULES)]
    if len(unknown):
        race = unknown.iloc[0]
        raise BallotBookError(
            f"data/{cycle}/ gives {race['race_id']} the voting rule {race['rule']!r}. "
            f"The rules are {', '.join(RULES)}."
        )
    day = pd.to_datetime(table["race_id"].str[:4].astype(int).map(election_day))
    return table.assign(cycle=cycle, election_date=day, rule=table["rule"].map(RULES))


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


def folder_leans(cycle: int) -> pd.DataFrame:
    """Districts' presidential shares, from every column named like `pres24_dem_2p`."""
    redrawn = [name.split("/")[1] for name in data_files(f"{cycle}/redrawn_pres*.csv")]
    parts = []
    for name in ["house_districts.csv", *redrawn]:
        table = _read(cycle, name, "race_id")
        shares = pd.DataFrame(index=table.cells.index)
        for column in table.cells.filter(regex=r"^pres\d\d_dem_2p$"):
            shares[column] = decimals(table, column)
            wrong = (shares[column] <= 0) | (shares[column] >= 1)
            table.refuse(wrong, column, "is not a share between 0 and 1")
        parts.append(shares.set_axis(_own_ids(table, cycle)).stack())
    rows = pd.concat(parts).dropna()
    table = rows.rename_axis(["race_id", "election"]).reset_index(name="dem_share")
    return table.assign(
        cycle=cycle, election=2000 + table["election"].astype(str).str[4:6].astype(int)
    )


def folder_seats_not_up(cycle: int) -> pd.DataFrame:
    table = _read(cycle, "seats_not_up.csv", "office state caucus")
    offices = {office: office for office in ("senate", "governor")}
    caucuses = {code.lower(): code for code in "DRO"}
    return pd.DataFrame(
        {
            "office": table.choices("office", offices, "senate or governor"),
            "state": _states(table),
            "seat_class": table.text("seat_class"),
            "party": _party(table, "party"),
            "caucus": table.choices("caucus", caucuses, "D, R or O"),
            "cycle": cycle,
        }
    ).reset_index(drop=True)


def folder_special_elections(cycle: int) -> pd.DataFrame:
    columns = "cycle median_swing baseline_pres_margin"
    return _figures(_read(cycle, "special_elections.csv", columns), columns).astype({"cycle": int})


def folder_approval(cycle: int) -> pd.DataFrame:
    table = _read(cycle, "approval.csv", "end_date approve disapprove")
    days = fieldwork(table, cycle + 1)["end_date"].astype("datetime64[us]")
    figures = _figures(table, "approve disapprove")
    return figures.assign(pollster=table.text("pollster"), end_date=days)


def _figures(table: UserTable, columns: str) -> pd.DataFrame:
    for column in columns.split():
        table.refuse(table.text(column) == "", column, "is blank")
    return pd.DataFrame({column: decimals(table, column) for column in columns.split()})


def _read(cycle: int, name: str, columns: str, aliases: dict[str, str] | None = None) -> UserTable:
    """However long the table, a wrong row in the project's own data stops the run."""
    table = read_table(data_file(f"{cycle}/{name}"), [columns], aliases, may_be_empty=True)
    table.insist()
    return table


def _own_ids(table: UserTable, cycle: int) -> pd.Series:
    """In a file that lists the races, and so has no list to be checked against."""
    ids = table.text("race_id").map(spelt_id).astype(str)
    known = ids.str.match(
        rf"{cycle}-(house-..-\d|senate-|governor-|president-)|{cycle - 1}-governor-"
    )
    table.refuse(~known, "race_id", f"is not an id like {cycle}-senate-TX or {cycle}-house-AK-01")
    table.refuse(ids.duplicated(), "race_id", "is given twice")
    return ids


def _states(table: UserTable) -> pd.Series:
    codes = state_codes(table.text("state"))
    table.refuse(codes.isna(), "state", "is not a state")
    return codes


def _party(table: UserTable, column: str) -> pd.Series:
    party = parties(table.text(column))
    table.refuse(party.isna() & (table.text(column) != ""), column, "is not D, R, I or blank")
    return party.fillna("")


def _places(table: UserTable, cycle: int) -> pd.DataFrame:
    """All that an id says, which the columns that repeat it must agree with."""
    ids = _own_ids(table, cycle)
    parts = ids.str.extract(r"-(\w+)-(\w+)-?(\d*)")
    table.refuse(_states(table) != parts[1], "state", "is not race_id's")
    office = table.text("office").str.lower()
    table.refuse((office != "") & (office != parts[0]), "office", "is not race_id's")
    district = parts[2].replace("", "0").astype(int)
    return pd.DataFrame(
        {"race_id": ids, "office": parts[0], "state": parts[1], "district": district}
    )


def _statewide(cycle: int) -> pd.DataFrame:
    table = _read(cycle, "races.csv", "race_id state dem_candidate rep_candidate rule")
    democrat, independent = table.text("dem_candidate"), table.text("ind_candidate")
    stands_in, running = independent != "", table.flag("incumbent_running")
    # Left blank, it holds until the incumbent's party has another nominee.
    theirs = table.text("rep_candidate").where(_party(table, "incumbent_party") == "R", democrat)
    holder = table.text("incumbent").map(surname)
    may_run = (holder != "") & ((theirs == "") | (theirs.map(surname) == holder))
    running |= (table.text("incumbent_running") == "") & may_run
    table.refuse(table.text("contest") != "", "contest", "is for House districts only")
    sign = _party(table, "incumbent_party").map({"D": 1, "R": -1})
    table.refuse(
        running & sign.isna(), "incumbent_party", "is not the side, D or R, that they take"
    )
    return _places(table, cycle).assign(
        special=table.flag("special"),
        rep_candidate=table.text("rep_candidate"),
        contested=True,
        certain_party="",
        dem_side=np.where(stands_in, "I", "D"),
        rep_side="R",
        dem_candidate=independent.where(stands_in, democrat),
        third_candidate=democrat.where(stands_in, ""),
        incumbent=table.text("incumbent").where(running, ""),
        incumbency=sign.where(running, 0).astype(int),
        appointed=running & (table.text("incumbent_status").str.lower() != "elected"),
        rule=table.text("rule").str.lower(),
    )


def _house(cycle: int) -> pd.DataFrame:
    """A named independent leads a side in Alaska, or by sitting for the seat. Others are minor."""
    table = _read(
        cycle, "house_districts.csv", "race_id state dem_candidates rep_candidates contest"
    )
    dems, reps, other = map(table.text, ("dem_candidates", "rep_candidates", "other_candidate"))
    two_party = table.choices("contest", CONTESTS, " or ".join(CONTESTS)).astype(bool)
    party = _party(table, "incumbent_party")
    stands_for_dem, stands_for_rep = (other != "") & two_party, party == "I"
    contested = two_party | stands_for_rep
    unclear = ~contested & ((dems == "") == (reps == ""))
    table.refuse(unclear, "contest", "needs the candidates of one party named, and of one only")
    places = _places(table, cycle)
    return places.assign(
        incumbent=table.text("incumbent"),
        special=False,
        contested=contested,
        certain_party=np.where(contested, "", np.where(dems != "", "D", "R")),
        dem_side=np.where(stands_for_dem, "I", "D"),
        rep_side=np.where(stands_for_rep, "I", "R"),
        dem_candidate=other.where(stands_for_dem, dems),
        rep_candidate=other.where(stands_for_rep, reps),
        third_candidate="",
        incumbency=party.map({"D": 1, "R": -1, "I": -1, "": 0}),
        appointed=False,
        rule=places["state"].map(cycle_setting(cycle, "house_rules", {})).fillna("plurality"),
    )


def folder_electors(cycle: int) -> pd.DataFrame:
    """`race_id`, `state`, `district` and `electors` of each place that chooses the president."""
    table = _read(cycle, "electors.csv", "race_id state electors")
    return _places(table, cycle).assign(electors=counts(table, "electors").astype(int))


def _presidency(cycle: int) -> list[pd.DataFrame]:
    if "president" not in cycle_setting(cycle, "offices"):
        return []
    nominees = cycle_setting(cycle, "nominees", {})
    names = {name: nominees.get(name, "") for name in ("dem_candidate", "rep_candidate")}
    places = folder_electors(cycle).drop(columns="electors")
    return [
        places.assign(
            **names, special=False, contested=True, certain_party="", dem_side="D", rep_side="R",
            third_candidate="", incumbent="", incumbency=0, appointed=False, rule="plurality",
        )
    ]  # fmt: skip


def folder_polls(cycle: int) -> pd.DataFrame:
    """The polls of every office and of the generic ballot, in the one layout."""
    races = poll_table.pollable(_whole_ballot(cycle), cycle)
    rows = pd.concat([_polls(cycle, name, races) for name in POLL_FILES], ignore_index=True)
    # Of two likely-voter screens on one sample, the wider is kept.
    widest = rows.sort_values("sample_size", ascending=False)
    again = widest.duplicated(["race_id", "pollster", "paid_by", "start_date", "end_date"])
    rows = rows[~again.sort_index() & rows["contested"]]
    compiled = pd.Timestamp(cycle_setting(cycle, "compiled"))
    known_on = rows["listed_date"].fillna(likely_release(rows).clip(upper=compiled))
    known_on = known_on.mask(known_on < rows["end_date"], rows["end_date"])
    return in_layout(rows.assign(known_on=known_on, known_imputed=rows["listed_date"].isna()))


def _polls(cycle: int, name: str, races: pd.DataFrame) -> pd.DataFrame:
    table = _read(cycle, f"{name}.csv", POLL_FILES[name], poll_table.ALIASES)
    table.leave_out(table.text("matchup").str.upper().isin(["D_V_D", "R_V_R"]), "one party")
    rows = poll_table.typed_polls(table, races)
    days = {column: table.text(column) for column in ("listed_date", "end_date")}
    listed = dates(table, days, cycle + 1)["listed_date"] if table.has("listed_date") else pd.NaT
    rows = rows.assign(source=name, paid_by=table.text("sponsor"), listed_date=listed)
    return rows.loc[table.sound().cells.index].astype({"listed_date": "datetime64[ns]"})


def folder_ratings(cycle: int) -> pd.DataFrame:
    table = _read(cycle, "expert_ratings.csv", "race_id rater rating as_of")
    step, day = rating_step(table.text("rating")), table.text("as_of")
    table.refuse(step.isna(), "rating", "is not a rating like Lean D or Toss-up")
    table.refuse(day == "", "as_of", "is blank")
    return pd.DataFrame(
        {
            "race_id": known_races(table, _whole_ballot(cycle)["race_id"]),
            "rater": table.text("rater"),
            "rating": table.text("rating"),
            "cycle": cycle,
            "step": step,
            "known_on": dates(table, {"as_of": day}, cycle + 1)["as_of"].astype("datetime64[us]"),
        }
    ).reset_index(drop=True)
