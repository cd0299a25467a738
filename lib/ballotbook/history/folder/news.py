"""news.csv: each row sets one fact of one race, from the day on which it became known."""

import re
from collections.abc import Callable
from datetime import date

import pandas as pd

from ballotbook.calendar import election_day
from ballotbook.history.folder.files import (
    own_days,
    own_ids,
    own_states,
    party_codes,
    presidential_shares,
    read_file,
)
from ballotbook.reads import data_file
from ballotbook.store import remembered
from ballotbook.uploads.table import UserTable
from ballotbook.uploads.values import counts

COLUMNS = ["known_on", "race_id", "field", "value", "note", "source"]
NEW_LINES = r"pres\d\d_dem_2p"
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
CONTESTS = ("dem_v_rep", "one_party", "party_v_other")
CAUCUSES = {code.lower(): code for code in "DRO"}


def _running(table: UserTable, column: str) -> pd.Series:
    said = table.flag(column).map({True: "yes", False: "no"})
    return said.where(table.text(column) != "", "")


def _rule(table: UserTable, column: str) -> pd.Series:
    return table.choices(column, RULES, f"a voting rule: {', '.join(RULES)}")


def _contest(table: UserTable, column: str) -> pd.Series:
    return table.choices(column, {name: name for name in CONTESTS}, " or ".join(CONTESTS))


def _votes(table: UserTable, column: str) -> pd.Series:
    votes = counts(table, column)
    table.refuse(votes == 0, column, "is no count of votes: leave it blank if it is not known")
    return votes


def _caucus(table: UserTable, column: str) -> pd.Series:
    return table.choices(column, CAUCUSES, "D, R or O")


def _nominee(table: UserTable, column: str) -> pd.Series:
    names = table.text(column)
    return names.mask(names.str.fullmatch(r"(?i)tb[adc]|unknown|\?+"), "")


type Reader = Callable[[UserTable, str], pd.Series]
SEATS = ("senate", "governor", "house")
# How each fact is read, in news.csv and in the lists of races alike, and the offices that have it.
FIELDS: dict[str, tuple[Reader, tuple[str, ...]]] = {
    "dem_candidate": (_nominee, (*SEATS, "president")),
    "rep_candidate": (_nominee, (*SEATS, "president")),
    "ind_candidate": (_nominee, SEATS),
    "incumbent": (UserTable.text, SEATS),
    "incumbent_party": (party_codes, SEATS),
    "incumbent_running": (_running, SEATS),
    "incumbent_status": (UserTable.text, SEATS),
    "rule": (_rule, SEATS),
    "election_date": (own_days, SEATS),
    "contest": (_contest, ("house",)),
    "votes": (_votes, ("house",)),
    "pres24_dem_2p": (presidential_shares, ("house",)),  # or that of another year
    "vacancy": (_caucus, ("senate", "governor")),
    "dem_home": (own_states, ("president",)),
    "rep_home": (own_states, ("president",)),
}
# On one day, a seat falls vacant and its holder is described before its nominees are named.
FIRST_FIELDS = {"vacancy": 0, "incumbent": 1, "incumbent_party": 2, "incumbent_running": 3}
MINOR_CANDIDATES = (
    "would make the independent one of the two sides. If they are the Republican's main rival, "
    "write main_independent. Minor candidates need no row"
)
# The headings of house_districts.csv.
SPELLINGS = {
    "dem_candidates": "dem_candidate",
    "rep_candidates": "rep_candidate",
    "other_candidate": "ind_candidate",
}


def news_by(cycle: int, day: date | None) -> pd.DataFrame:
    """In the order in which it became known. With no `day`, all of it."""
    news = _news(cycle)
    return news[news["known_on"] <= pd.Timestamp(day or date.max)]


@remembered
def _news(cycle: int) -> pd.DataFrame:
    if not data_file(f"{cycle}/news.csv").exists():
        return pd.DataFrame(columns=COLUMNS, dtype=str).astype({"known_on": "datetime64[us]"})
    table = read_file(cycle, "news.csv", "known_on race_id field value")
    day, ids = own_days(table, "known_on"), own_ids(table, cycle)
    table.refuse(day.isna(), "known_on", "is blank: give the day on which it became known")
    table.refuse(day > pd.Timestamp(election_day(cycle)), "known_on", "is after the election")
    field = table.text("field").str.lower().str.replace(" ", "_").replace(SPELLINGS)
    table.refuse(field == "ind_candidate", "field", MINOR_CANDIDATES)
    field = field.replace("main_independent", "ind_candidate")
    office = ids.str.split("-").str[1]
    one_state = (office == "president") & ~ids.str.endswith("-US")
    table.refuse(one_state, "race_id", f"should be {cycle}-president-US, for the whole ticket")
    names = ", ".join(FIELDS).replace("ind_candidate", "main_independent")
    known = field.isin(FIELDS) | field.str.fullmatch(NEW_LINES)
    table.refuse(~known, "field", f"is not one of {names}")
    value = pd.Series(None, ids.index, dtype=object)
    for name, rows in table.cells.groupby(field):
        its = UserTable(table.path, rows)
        read, offices = FIELDS[re.sub(NEW_LINES, "pres24_dem_2p", name)]
        its.refuse(~office[rows.index].isin(offices), "field", "is not a fact of that office")
        value[rows.index] = read(its, "value").astype(object)
    table.refuse(value.isna(), "value", "is blank")
    news = pd.DataFrame({"known_on": day.astype("datetime64[us]"), "race_id": ids, "field": field})
    news = news.assign(value=value, note=table.text("note"), source=table.text("source"))
    news = news.drop_duplicates(COLUMNS[:4])
    table.refuse(news.duplicated(COLUMNS[:3]), "field", "is given twice for that race and day")
    turn = news["field"].map(FIRST_FIELDS).fillna(len(FIRST_FIELDS))
    return news.assign(turn=turn).sort_values(["known_on", "turn"]).drop(columns="turn")
