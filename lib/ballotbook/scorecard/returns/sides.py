"""Whose votes each line counts: spellings are gathered into people, and people into sides."""

from dataclasses import dataclass, field
from itertools import product, starmap

import pandas as pd

from ballotbook.history.names import name_words
from ballotbook.scorecard.returns.lines import counted, doubt, leave_out
from ballotbook.scorecard.returns.names import likeness, share_a_word
from ballotbook.uploads.values import parties

SIDES = ("dem", "rep")
# In these, a party's candidates stand as one side.
POOLED_RULES = ("first_round", "ranked_choice")
# A file may name thousands of write-ins, so a spelling is tried against only the first few.
PEOPLE_TRIED, NAMES_TRIED = 12, 4
BY_PARTY = "taken for the nominee by party alone"
NAMESAKE = "named like a nominee, but counted with others"
STRANGER = "a side’s candidate has an unlike name in some places"
STRANGERS = "neither nominee is there"
UNDATED = "its candidates are not known to be the nominees: add a year column if it is of this year"


@dataclass(eq=False)
class Person:
    """One spelling, or all of a candidate's. A nominee starts with only the forecast's name."""

    names: list[str]
    party: str
    side: str = ""
    votes: float = 0
    cells: set[int] = field(default_factory=set)
    ballot_lines: set[str] = field(default_factory=set)
    spellings: list[str] = field(default_factory=list)  # those in the file
    note: str = ""
    alias_of: "Person | None" = None

    def absorb(self, spelling: "Person") -> None:
        self.names += spelling.names
        self.spellings += spelling.spellings
        self.party = self.party or spelling.party
        self.votes += spelling.votes
        self.cells |= spelling.cells
        self.ballot_lines |= spelling.ballot_lines


def with_sides(lines: pd.DataFrame, contests: pd.DataFrame) -> pd.DataFrame:
    """With each line's `person`, their `party`, their `side` if they have one, and a `note`."""
    races, records = contests.to_dict("index"), []
    for contest, spellings in _spellings(lines).items():
        people = _people(spellings, races[contest])
        numbers = {person: number for number, person in enumerate(people)}
        for person in people:
            number = numbers[person.alias_of or person]
            side = person.side if person.side in SIDES else ""
            records += [
                (contest, name, number, person.party, side, person.note)
                for name in person.spellings
            ]
    columns = ["contest", "name", "person", "party", "side", "note"]
    found = pd.DataFrame(records, columns=columns).astype(lines.dtypes[["contest", "name"]])
    found = found.astype(dict.fromkeys(["party", "side", "note"], "category"))
    lines = lines.drop(columns="party").merge(found, how="left", validate="many_to_one")
    return _with_doubts(lines, contests)


def _spellings(lines: pd.DataFrame) -> dict[str, list[Person]]:
    """By contest. Of several party labels, a major party's stands."""
    lines = counted(lines)
    labels = lines.groupby(["contest", "name", "party"], as_index=False)["votes"].sum()
    labels["rank"] = labels["party"].astype(str).map({"D": 2, "R": 2, "I": 1, "": 0})
    party = labels.sort_values(["rank", "votes"]).groupby(["contest", "name"])["party"].last()
    cells = lines["cell"].where(lines["votes"] > 0, -1).to_numpy()
    votes, ballot_lines = lines["votes"].to_numpy(), lines["ballot_line"].cat.codes.to_numpy()
    party_of, spellings = party.to_dict(), dict[str, list[Person]]()
    for (contest, name), rows in lines.groupby(["contest", "name"]).indices.items():
        spelling = Person(
            names=[name],
            party=party_of[contest, name],
            votes=votes[rows].sum(),
            cells=set(cells[rows].tolist()) - {-1},
            ballot_lines=set(ballot_lines[rows].tolist()),
            spellings=[name],
        )
        spellings.setdefault(contest, []).append(spelling)
    return spellings


def _people(spellings: list[Person], race: dict[str, str]) -> list[Person]:
    party_of = {"dem": race["dem_side"], "rep": race["rep_side"], "third": "D"}
    nominees = [
        Person([name], party, side)
        for side, party in party_of.items()
        for name in filter(None, race[f"{side}_candidate"].split(";"))
    ]

    def claim(spelling: Person) -> tuple[tuple[int, bool], float, str]:
        fits = [_fit(spelling, nominee) for nominee in nominees]
        return max(fits, default=(0, False)), spelling.votes, spelling.names[0]

    people = list(nominees)
    for spelling in sorted(spellings, key=claim, reverse=True):
        fits = [_fit(spelling, person) for person in people[: len(nominees) + PEOPLE_TRIED]]
        if fits and max(fits)[0]:
            people[fits.index(max(fits))].absorb(spelling)
        else:
            people.append(spelling)
    people = sorted((person for person in people if person.spellings), key=lambda p: -p.votes)
    for side in SIDES:
        _fill_side(people, side, race)
    chosen = [person for person in people if person.side]
    for person in people[:PEOPLE_TRIED]:
        if not person.side and any(likeness(person.names[0], one.names[0]) for one in chosen):
            person.note = NAMESAKE
    return people


def _fit(spelling: Person, person: Person) -> tuple[int, bool]:
    """How alike their names are, or 0 if they must be two people; and whether the parties agree."""
    name, names = spelling.names[0], person.names[:NAMES_TRIED]
    if not spelling.cells.isdisjoint(person.cells):
        # Two names side by side are two people, unless they are one name on two parties' lines.
        words = set(name_words(name))
        others = [set(name_words(other)) for other in names if other in person.spellings]
        is_one_name = any(words <= other or other <= words for other in others)
        if not (is_one_name and spelling.ballot_lines.isdisjoint(person.ballot_lines)):
            return 0, False
    shared = max(likeness(name, other) for other in names)
    is_rival = "" != spelling.party != person.party != ""
    has_given_names = all(len(name_words(one)) > 1 for one in (name, names[0]))
    if not shared or (shared == 1 and is_rival and has_given_names):
        return 0, False
    return shared, spelling.party == person.party


def _fill_side(people: list[Person], side: str, race: dict[str, str]) -> None:
    """A side whose nominee is not there goes to its party's leader. So does one of the party who
    never stands beside them, and who is therefore the same candidate under another name."""
    party, is_named = race[f"{side}_side"], race[f"{side}_candidate"] != ""
    if party == "I" and is_named:
        return
    for person in people:
        if person.side or person.party != party:
            continue
        taken = [one for one in people if one.side == side]
        if not taken:
            person.side, person.note = side, BY_PARTY if is_named else ""
        elif party == "I":
            return
        elif race["rule"] in POOLED_RULES:
            person.side = side
        elif all(person.cells.isdisjoint(one.cells) for one in taken):
            pairs = product(person.names, taken[0].names)
            person.side, person.alias_of = side, taken[0]
            person.note = "" if any(starmap(share_a_word, pairs)) else STRANGER


def _with_doubts(lines: pd.DataFrame, contests: pd.DataFrame) -> pd.DataFrame:
    by_party = lines["note"] == BY_PARTY
    nominated = pd.DataFrame({side: contests[f"{side}_candidate"] != "" for side in SIDES})
    is_named = pd.Series(False, lines.index)
    for side in SIDES:
        its_contests = nominated.index[nominated[side]]
        is_named |= (lines["side"] == side) & lines["contest"].isin(its_contests) & ~by_party
    any_named, any_by_party = (
        rows.groupby(lines["contest"]).transform("any") for rows in (is_named, by_party)
    )
    lines = leave_out(lines, ~lines["dated"] & (any_by_party | ~any_named), UNDATED)
    has_two = nominated.all(axis="columns") & ~contests["rule"].isin(POOLED_RULES)
    names_both = lines["contest"].isin(contests.index[has_two])
    is_stranger = by_party & parties(lines["name"]).isna()  # and is not the party itself
    lines = doubt(lines, is_stranger & names_both & ~any_named, STRANGERS, lines["votes"])
    # If the stranger is somebody else, all of the nominee's votes there are missing.
    in_cell = lines["votes"].where(lines["left_out"] == "").groupby(lines["cell"]).transform("sum")
    return doubt(lines, lines["note"] == STRANGER, STRANGER, in_cell)
