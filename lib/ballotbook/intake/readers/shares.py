"""The three ways in which a table gives its shares. Each yields `candidate`, `party` and `pct`."""

import re

import pandas as pd

from ballotbook.errors import BallotBookError
from ballotbook.history.names import name_likeness
from ballotbook.intake.nominees import PLACE, STRANGERS
from ballotbook.intake.road import LARGEST_TOTAL
from ballotbook.uploads.results import two_sides
from ballotbook.uploads.table import UserTable
from ballotbook.uploads.values import decimals, parties

SIDES = ("dem", "rep", "ind")
USUAL_RACE = {
    "contested": True, "dem_side": "D", "rep_side": "R", "dem_candidate": "", "rep_candidate": "",
    "third_candidate": "",
}  # fmt: skip


def by_row(table: UserTable, question: pd.Series) -> pd.DataFrame:
    """A row for each answer, as FiveThirtyEight and the Times have it."""
    answers = pd.DataFrame(
        {
            "candidate": table.text("candidate_name", "answer"),
            "party": parties(table.text("party")),
            "pct": decimals(table, "pct"),
        }
    )
    return _possible(table, answers, question[answers.index])


def by_column(table: UserTable) -> pd.DataFrame:
    """A column for each candidate, as Wikipedia has it."""
    answers = pd.concat(
        pd.DataFrame({"candidate": name, "party": party, "pct": decimals(table, column)})
        for column, (name, party) in candidate_columns(table).items()
    ).dropna(subset="pct")
    table.leave_out(~table.cells.index.to_series().isin(answers.index), "it has no shares")
    return _possible(table, answers, answers.index.to_series())


def candidate_columns(table: UserTable) -> dict[str, tuple[str, str]]:
    """The name and party of each that is headed like "Jane Doe (D)" or "Democrats"."""
    found = {}
    for column in table.cells:
        if named := re.fullmatch(r"(.+)_(d|r|i|l|g|dfl|d_npl|democratic|republican)", column):
            found[column] = re.sub("^generic$", "", named[1]).replace("_", " "), named[2][0].upper()
        elif re.fullmatch("(democrat(ic)?|republican)s?", column):
            found[column] = "", column[0].upper()
    if not found:
        raise BallotBookError(f"{table.path} has no columns headed like 'Jane Doe (D)'.")
    return found


def _possible(table: UserTable, answers: pd.DataFrame, question: pd.Series) -> pd.DataFrame:
    groups = answers["pct"].groupby(question.to_numpy())
    # Every answer is rounded, and the Times lists the undecided too.
    total, room = groups.transform("sum"), groups.transform("size") / 2
    wrong = ~answers["pct"].between(0, 100) | (total > LARGEST_TOTAL + room) | (total <= 1.5)
    table.leave_out(wrong.groupby(level=0).any(), "its shares are blank or impossible")
    return answers


def by_side(table: UserTable, places: pd.DataFrame, races: pd.DataFrame) -> pd.DataFrame:
    """A column for each party. An independent who is one of the two sides may be in either."""
    given = pd.DataFrame({side: decimals(table, f"{side}_pct") for side in SIDES})
    for side, pct in given.items():
        table.refuse((pct < 0) | (pct > 100), f"{side}_pct", "is not between 0 and 100")
    total = given.sum(axis="columns")
    cause = "takes the total over 100"
    table.refuse(total > LARGEST_TOTAL, "rep_pct", cause, total.map(", to {:g}".format))
    as_fractions = (total > 0) & (total <= LARGEST_TOTAL / 100)
    table.refuse(as_fractions, "rep_pct", "looks like a fraction: write 48 or 48% for 0.48")
    race = _race_of_each(places, races).loc[given.index]
    sides, independent = two_sides(given, race), table.text("ind_candidate")
    three_way = race["third_candidate"] != ""
    answers = [pd.DataFrame({"candidate": race["third_candidate"], "party": "D"})[three_way]]
    answers[0]["pct"] = given["dem"].fillna(0)[three_way]
    for side in ("dem", "rep"):
        # A name says which column is the independent's, better than the figures can.
        named, nominee = table.text(f"{side}_candidate"), race[f"{side}_candidate"]
        stands_in = race[f"{side}_side"] == "I"
        pct = sides[side].mask(stands_in & _alike(named, nominee), given[side])
        pct = pct.mask(stands_in & _alike(independent, nominee), given["ind"])
        unclear = pct.isna() & given[side].notna() & given["ind"].notna()
        table.refuse(unclear, "ind_pct", f"or {side}_pct could be the independent's: clear one")
        # On an earlier day, an independent may not yet be one of the two sides.
        table.leave_out(pct.isna() & ~unclear & (given["ind"] >= 1), STRANGERS)
        absent = race["contested"] & ~(pct >= 1) & ~(pct.isna() & (given["ind"] >= 1))
        table.refuse(absent, f"{side}_pct", "is blank or under 1, and a poll needs both sides")
        named = named.mask(stands_in & (pct == given["ind"]), independent)
        answers.append(
            pd.DataFrame({"candidate": named, "party": race[f"{side}_side"], "pct": pct})
        )
    table.leave_out(three_way & given["ind"].isna(), "a three-way race needs ind_pct")
    return pd.concat(answers)


def _race_of_each(places: pd.DataFrame, races: pd.DataFrame) -> pd.DataFrame:
    key = ["race_id"] if "race_id" in places else PLACE
    facts = races.drop_duplicates(key, keep=False).set_index(key)[list(USUAL_RACE)]
    return places[key].join(facts, on=key).fillna(USUAL_RACE).astype({"contested": bool})


def _alike(names: pd.Series, nominees: pd.Series) -> pd.Series:
    pairs = zip(names.to_numpy(), nominees.to_numpy(), strict=True)
    alike = [name != "" and name_likeness(name, nominee) > 0 for name, nominee in pairs]
    return pd.Series(alike, index=names.index, dtype=bool)
