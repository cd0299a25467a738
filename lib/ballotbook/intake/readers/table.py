"""A table of polls as we, FiveThirtyEight, the New York Times or Wikipedia lay it out.

The layouts differ in how they give a poll's race and its shares, which `places` and `shares` read.
"""

import re
from pathlib import Path

import pandas as pd

from ballotbook.errors import BallotBookError
from ballotbook.history.folder.files import LATEST_YEAR
from ballotbook.intake.layout import as_answers
from ballotbook.intake.readers import shares
from ballotbook.intake.readers.places import poll_places
from ballotbook.uploads.dates import parse_date
from ballotbook.uploads.reading import read_table
from ballotbook.uploads.table import UserTable, converted
from ballotbook.uploads.values import counts, dates, fieldwork, parties

MAX_ROWS = 200_000
TYPED = [
    f"{place} end_date {side}_pct rep_pct"
    for place in ("race_id", "state")
    for side in ("dem", "ind")
]
BY_ANSWER = ["end_date candidate_name pct", "end_date answer pct"]
PUBLISHED = [*BY_ANSWER, "poll_id end_date dem_pct rep_pct", "poll_source end_date"]
ALIASES = {
    **dict.fromkeys(["race", "raceid"], "race_id"),
    **dict.fromkeys(["start", "startdate"], "start_date"),
    **dict.fromkeys(["end", "enddate", "date_s_administered", "dates_administered"], "end_date"),
    **dict.fromkeys(["dates", "field_dates"], "end_date"),
    **dict.fromkeys(["sample", "n", "samplesize"], "sample_size"),
    **dict.fromkeys(["group", "sub_group", "demographic", "crosstab", "segment"], "subgroup"),
    **{name: f"{side}_pct" for side in ("dem", "rep", "ind") for name in (side, f"{side}pct")},
    "dropreason": "drop_reason",
    "voter_type": "population",
    "created_at": "listed_date",
}
# All that are read, but for Wikipedia's columns of candidates.
COLUMNS = {
    "poll_id", "question_id", "race_id", "cycle", "election_date", "stage", "office", "office_type",
    "state", "district", "seat_number", "pollster", "display_name", "pollster_rating_name",
    "partisan", "start_date", "end_date", "listed_date", "sample_size", "population",
    "population_full", "subpopulation", "subgroup", "tracking", "ranked_choice_round", "matchup",
    "drop_reason", "candidate_name", "answer", "party", "pct",
    *(f"{side}_{what}" for side in ("dem", "rep", "ind") for what in ("candidate", "pct")),
}  # fmt: skip
POPULATIONS = {
    "": "", "v": "", "lv": "lv", "likely": "lv", "likely voters": "lv", "rv": "rv",
    "registered": "rv", "registered voters": "rv", "a": "a", "adults": "a",
}  # fmt: skip


def open_polls(path: Path, office: str = "", may_be_empty: bool = False) -> UserTable:
    """Polls of the generic ballot need no place."""
    typed = ["end_date dem_pct rep_pct"] if office == "generic" else TYPED
    table = read_table(path, typed, ALIASES, PUBLISHED, may_be_empty)
    if len(table.cells) > MAX_ROWS:
        raise BallotBookError(f"{path} is over the limit of {MAX_ROWS:,} rows of polls.")
    return table


def is_published(table: UserTable) -> bool:
    return any(table.has(*layout.split()) for layout in PUBLISHED)


def read_answers(table: UserTable, races: pd.DataFrame, office: str = "") -> pd.DataFrame:
    """`races` are from `pollable`. `office` is that of any poll for which the file gives none."""
    question = _questions(table)
    leave_out_flagged(table)
    places = poll_places(table.sound(), races, office)
    sound = table.sound()
    if any(table.has(*layout.split()) for layout in BY_ANSWER):
        answers = shares.by_row(sound, question)
    elif table.has("rep_pct"):
        answers = shares.by_side(sound, places, races)
    else:
        answers = shares.by_column(sound)
    rows = answers.join(places).join(_details(sound))
    rows["candidate"] = rows["candidate"].mask(rows["office"] == "generic")
    left_out = table.fates().set_index("row").query("cause != ''")[["cause", "detail"]]
    rows = pd.concat([rows[~rows.index.isin(left_out.index)], left_out])
    return as_answers(rows.join(question.astype(str).rename("question")))


def _questions(table: UserTable) -> pd.Series:
    """For each row, the first row of its question."""
    rows = table.cells.index.to_series()
    if not any(table.has(*layout.split()) for layout in BY_ANSWER):
        return rows
    keys = "poll_id question_id race_id state office_type office seat_number ranked_choice_round"
    if not table.has("question_id"):
        keys += " pollster start_date end_date population subpopulation sample_size matchup"
    return rows.groupby([table.text(key) for key in keys.split()]).transform("first")


def leave_out_flagged(table: UserTable) -> None:
    """Columns by which a row says that it is no poll of November's electorate."""
    reason, stage = table.text("drop_reason"), table.text("stage")
    table.leave_out(reason != "", "it has a drop_reason", reason)
    general = stage.str.rstrip(".").str.fullmatch(r"(?i)|gen(eral)?( election)?|jungle primary")
    table.leave_out(~general, "it is of another stage of the election", stage)
    one_party = table.text("matchup").str.upper().isin(["D_V_D", "R_V_R"])
    table.leave_out(one_party, "both of its candidates are of one party")
    group = table.text("subpopulation", "subgroup")
    group = group.mask(group.str.fullmatch(r"(?i)all( \w+)?|total|overall|full( sample)?"), "")
    full = table.text("population_full", "population")
    group = group.where(group != "", full.where(full.str.fullmatch(r"(?i)(lv|rv|a|v)-\w+"), ""))
    table.leave_out(group != "", "it is of a subgroup", group)


def _details(table: UserTable) -> pd.DataFrame:
    """All but the race and the shares. `800 (LV)` gives a population, and `(R)` a sponsor."""
    kinds = "|".join(filter(None, POPULATIONS))
    sample = table.text("sample_size").str.extract(rf"(?i)^[~≈]?(.*?) ?(?:\(?({kinds})\)?)?$")
    size = counts(table, "sample_size", sample[0].fillna("").str.strip("–—?"))
    table.refuse(size == 0, "sample_size", "is no sample: leave it blank if it is not known")
    population = table.choices("population", POPULATIONS, "lv, rv, a or blank")
    beside_size = sample[1].fillna("").str.lower().map(POPULATIONS)
    clash = (population != beside_size) & (population != "") & (beside_size != "")
    table.refuse(clash, "population", "is not the one in sample_size")
    pollster = table.text("display_name", "pollster_rating_name", "pollster", "poll_source")
    partisan = table.text("partisan")
    sponsor = parties(partisan.str.replace(r",.*", "", regex=True))
    unsponsored = partisan.str.fullmatch("(?i)|no|false|nonpartisan|wfp|lib|oth|gre")
    table.refuse(sponsor.isna() & ~unsponsored, "partisan", "is not D, R, I or blank")
    return fieldwork(table, LATEST_YEAR).assign(
        poll=table.text("poll_id").str.removesuffix(".0"),
        year=poll_years(table),
        election_date=_election_days(table.text("election_date")),
        listed_date=_listed(table),
        pollster=pollster,
        sample_size=size,
        population=population.where(population != "", beside_size),
        sponsor=sponsor.mask(unsponsored, "").where(partisan != "", party_marks(pollster)),
        tracking=table.flag("tracking"),
        round=pd.to_numeric(table.text("ranked_choice_round"), errors="coerce"),
    )


def poll_years(table: UserTable) -> pd.Series:
    return pd.to_numeric(table.text("cycle").str.replace(r"\D", "", regex=True).str[:4])


def _listed(table: UserTable) -> pd.Series | None:
    """Read beside `end_date`, which may settle the order of day and month."""
    if not table.has("listed_date"):
        return None
    days = {column: table.text(column) for column in ("listed_date", "end_date")}
    return dates(table, days, LATEST_YEAR)["listed_date"]


def _election_days(typed: pd.Series) -> pd.Series:
    """Of a date's two readings, the one in the autumn."""

    def day(text: str) -> object:
        readings = filter(None, (parse_date(text, LATEST_YEAR, order) for order in (False, True)))
        return min(readings, key=lambda reading: abs(reading.month - 11), default=None)

    return converted(typed, day, "datetime64[ns]")


def party_marks(pollsters: pd.Series) -> pd.Series:
    """A pair of firms, one from each party, has two marks, and so no sponsor."""

    def marks(name: str) -> str:
        found = re.findall(r"\(([DRI])(?:EM|EP|ND)?(?: ?[-–][^)]*)?\)", name.upper())
        return "".join(sorted(set(found)))

    return converted(pollsters, marks)
