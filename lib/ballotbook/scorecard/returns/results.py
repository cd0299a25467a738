"""From a file of returns to each race's winner and share, and the account of its votes."""

import pandas as pd

from ballotbook.scorecard.card import ACCOUNTS, REST_OF_THE_COUNT
from ballotbook.scorecard.expected import LEAST_ROUGH
from ballotbook.scorecard.returns import account, coverage
from ballotbook.scorecard.returns.contests import RUNOFF, in_contests
from ballotbook.scorecard.returns.lines import (
    NO_COUNT,
    counted,
    group_numbers,
    nothing_to_score,
    read_lines,
)
from ballotbook.scorecard.returns.once import without_repeats, without_totals
from ballotbook.scorecard.returns.sides import with_sides
from ballotbook.uploads.results import UNKNOWN_RACE, checked_counts
from ballotbook.uploads.table import UserTable


def published_results(
    table: UserTable, races: pd.DataFrame, counties: pd.DataFrame
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """As `typed_results`, indexed by each race's first row; and the accounts.

    `races` are from `with_expectations`.
    """
    unread = len(table.remarks) / len(table.cells)
    ballot = _ballot(races)
    lines = in_contests(table, read_lines(table, races), races, counties)
    lines["cell"] = group_numbers(lines, *account.PLACE, "mode")
    lines = with_sides(without_repeats(lines), ballot)
    lines = account.without_one_sided_places(without_totals(lines), ballot)
    lines, pools = coverage.by_county(account.with_unknown_counts(lines), ballot, counties)
    contests = _with_winners(account.accounts(lines, ballot, pools, unread), lines)
    results = _results(contests)
    _remark(table, lines, contests)
    if table.sound().cells.empty:
        raise nothing_to_score(table)
    return checked_counts(table, results, races), _published(contests)


def _ballot(races: pd.DataFrame) -> pd.DataFrame:
    """By contest. A runoff may be between two of one party, and may draw few voters."""
    november = races.assign(runoff=False).set_axis(races["race_id"].rename(None))
    runoffs = november.assign(runoff=True, pool=november["pool"] + RUNOFF)
    runoffs = runoffs.assign(least=0.0, least_in_pool=0.0).rename(lambda race: race + RUNOFF)
    return pd.concat([november, runoffs])


def _leaders(contests: pd.DataFrame, lines: pd.DataFrame) -> pd.DataFrame:
    """The `party` and `votes` of each contest's leader, and their `lead` over any other party."""
    keys = ["contest", "person", "party", "side"]
    people = counted(lines).groupby(keys, as_index=False)["votes"].sum()
    people = people.astype({"contest": str, "party": str}).sort_values("votes", ascending=False)
    field = people.drop_duplicates(["contest", "party"]).groupby("contest")
    leader, second = (field.nth(n).set_index("contest").reindex(contests.index) for n in (0, 1))
    # With a side missing, a leader of neither major party may be its mislabelled nominee.
    sides = (contests[["dem_votes", "rep_votes"]] > 0).sum(axis="columns")
    has_its_sides = sides >= contests["dem_share"].notna().map({True: 2, False: 1})
    is_outsider = (leader["side"] == "") & ~leader["party"].isin(["D", "R"])
    party = leader["party"].mask(is_outsider, has_its_sides.map({True: "I", False: ""}))
    return leader.assign(party=party.fillna(""), lead=leader["votes"] - second["votes"].fillna(0))


def _with_winners(contests: pd.DataFrame, lines: pd.DataFrame) -> pd.DataFrame:
    """The most votes win, if no other party's candidate is within the votes at stake."""
    leader, dem, rep = _leaders(contests, lines), contests["dem_votes"], contests["rep_votes"]
    has_both = (dem > 0) & (rep > 0)
    has_majority = 2 * leader["votes"] > contests["counted"] + contests["at_stake"]
    # A one-party seat may have no count at all, so it is checked only if that party seems to lose.
    sure = contests["dem_side"].where(contests["dem_win_prob"] > 0.5, contests["rep_side"])
    party = leader["party"].mask(contests["dem_share"].isna() & leader["votes"].isna(), sure)
    is_open = contests["dem_share"].notna() | (party != sure)
    is_first_round = is_open & ~contests["runoff"] & ~has_majority
    needs_runoff = is_first_round & contests["rule"].isin(["runoff", "first_round"])
    is_uncalled = needs_runoff | is_open & ~(leader["lead"] > contests["at_stake"])
    standing = lines[lines["left_out"].isin(["", NO_COUNT])]
    by_contest = standing.groupby(standing["contest"].astype(str))
    return contests.assign(
        winner_party=party.mask(is_uncalled, ""),
        first_choices=is_first_round & (contests["rule"] == "ranked_choice") & has_both,
        partial=contests["partial"] & is_open,
        actual_share=(dem / (dem + rep)).where(has_both),
        provisional=by_contest["provisional"].any(),
        row=by_contest["row"].min(),
    )


def _results(contests: pd.DataFrame) -> pd.DataFrame:
    """A runoff decides the winner, and November the share."""
    contests = contests.dropna(subset="row").sort_values("runoff", kind="stable")
    last = contests.drop_duplicates("race_id", keep="last").set_index("race_id")
    november = contests[~contests["runoff"]].reindex(last.index)
    is_unsure = (contests["provisional"] | contests["partial"]).groupby(contests["race_id"]).any()
    is_scant = november["counted"] < LEAST_ROUGH * november["expected"]
    unfit = pd.Series("", last.index).case_when(
        [
            (last["first_choices"], "first choices only"),
            (is_scant & november["dem_share"].notna(), "too little of the count"),
        ]
    )
    results = november[["dem_votes", "rep_votes"]].assign(
        row=last["row"].astype(int),
        winner_party=last["winner_party"],
        total_votes=november["counted"],
        actual_share=november["actual_share"].where(unfit == ""),
        provisional=is_unsure | last["first_choices"],
        unfit=unfit,
        awaits=last["partial"].map({True: REST_OF_THE_COUNT, False: ""}),
    )
    return results.reset_index().set_index("row")


def _remark(table: UserTable, lines: pd.DataFrame, contests: pd.DataFrame) -> None:
    """A later remark on a row replaces an earlier one."""
    lines = lines.sort_values("left_out", key=lambda cause: cause != "", kind="stable")
    rows = lines.drop_duplicates("row").set_index("row").sort_index()
    races = contests.dropna(subset="row").astype({"row": int}).set_index("row")
    is_last = races["runoff"] | ~races["race_id"].duplicated(keep=False)
    is_uncalled = is_last & (races["winner_party"] == "") & ~races["partial"]
    for cause, applies in {
        "uncalled, since nobody has the votes to win outright": is_uncalled,
        "first choices only: a provisional winner, and no share": races["first_choices"],
    }.items():
        table.remark(applies, cause, races["race_id"])
    for note in set(rows["note"].dropna().unique()) - {""}:
        chosen = rows[rows["note"] == note].astype({"contest": str, "name": str})
        table.remark(chosen["note"] == note, note, chosen["contest"] + ": " + chosen["name"])
    for cause in sorted(set(rows["doubt"].unique()) - {""}):
        table.remark(rows["doubt"] == cause, f"in doubt, since {cause}", rows["contest"])
    for cause in set(rows["left_out"].unique()) - {""}:
        race = rows["sought"] if cause == UNKNOWN_RACE else rows["contest"]
        table.leave_out(rows["left_out"] == cause, cause, race)


def _published(contests: pd.DataFrame) -> pd.DataFrame:
    is_unsure = contests["provisional"] | contests["first_choices"]
    status = pd.Series("final", contests.index).case_when(
        [(contests["partial"], "partial"), (is_unsure, "provisional")]
    )
    table = contests.assign(
        status=status,
        reason=contests["reason"].where(contests["partial"], ""),
        expected_votes=contests["expected"].mask(contests["runoff"]),
        votes_at_stake=contests["at_stake"],
    )[ACCOUNTS].sort_values(["race_id", "runoff"], ignore_index=True)
    votes = table.filter(regex="^votes_|_votes$").columns
    return table.round(dict.fromkeys(votes, 0)).astype(dict.fromkeys(votes, "Int64"))
