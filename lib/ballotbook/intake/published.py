"""Polls as FiveThirtyEight, the New York Times and Wikipedia publish them, by candidate."""

import re

import pandas as pd

from ballotbook.calendar import election_day
from ballotbook.errors import BallotBookError
from ballotbook.intake.layout import with_sponsor
from ballotbook.intake.nominees import name_likeness, side_shares
from ballotbook.intake.screens import other_question, overlapping_wave
from ballotbook.intake.typed import LARGEST_TOTAL, leave_out_flagged, poll_details
from ballotbook.sources.race_returns import PLACE
from ballotbook.uploads.dates import parse_date
from ballotbook.uploads.places import offices, state_codes
from ballotbook.uploads.table import UserTable
from ballotbook.uploads.values import dates, decimals, known_races, parties

BY_ANSWER = ["end_date candidate_name pct", "end_date answer pct"]
GENERIC_BALLOT = "poll_id end_date dem rep"
WIKIPEDIA = "poll_source end_date"
LAYOUTS = [*BY_ANSWER, GENERIC_BALLOT, WIKIPEDIA]
PARTY_HEADING = "(democrat(ic)?|republican)s?"


def published_polls(table: UserTable, races: pd.DataFrame) -> pd.DataFrame:
    """As `typed_polls`, with one question for each poll and race, indexed by its first row.

    The other rows of a question share that row's fate: see `question_rows`.
    """
    cycle = int(races["cycle"].iloc[0])
    races = races.assign(district=_districts(races["race_id"]), fte_race_id=None)
    _leave_out_other_elections(table, cycle)
    first = question_rows(table)
    table = table.sound()
    details = poll_details(table, cycle)
    answers = _answers(table, races).assign(source="", cycle=cycle, fte_race_id=None)
    answers["question"] = first[answers.index]
    total = answers.groupby("question")["pct"].transform("sum")
    # Every answer is rounded, and the Times lists the undecided too.
    room = answers.groupby("question")["pct"].transform("size") / 2
    wrong = ~answers["pct"].between(0, 100) | (total > LARGEST_TOTAL + room) | (total <= 1.5)
    table.leave_out(wrong.groupby(level=0).any(), "its shares are blank or impossible")
    spoilt = first[~first.index.isin(table.sound().cells.index)]
    table.leave_out(first.isin(spoilt), "another row of its question is wrong")
    answers = answers[answers.index.isin(table.sound().cells.index)].reset_index(drop=True)
    found = side_shares(answers, races).set_index("question")
    found = found[(found[["dem_pct", "rep_pct"]] >= 1).all(axis="columns")]
    table.leave_out(~first.isin(found.index), "it is not of the nominees in a contested race")
    rows = found[["race_id", "answers", "dem_pct", "rep_pct"]].join(details)
    rows = rows.join(races.set_index("race_id"), on="race_id")
    democrats = answers[answers["party"] == "D"].groupby("question")["pct"].sum()
    rows["third_pct"] = democrats.reindex(rows.index).where(rows["third_candidate"] != "")
    return with_sponsor(_one_question_each(table, rows, cycle))


def question_rows(table: UserTable) -> pd.Series:
    """For each row, the first row of its question."""
    rows = table.cells.index.to_series()
    if not any(table.has(*layout.split()) for layout in BY_ANSWER):
        return rows
    keys = "poll_id question_id race_id state office_type seat_number ranked_choice_round"
    if not table.has("question_id"):
        keys += " pollster end_date population subpopulation sample_size"
    return rows.groupby([table.text(key) for key in keys.split()]).transform("first")


def _districts(ids: pd.Series) -> pd.Series:
    return ids.str.extract(r"-(\d\d)$")[0].fillna("0").astype(int)


def _leave_out_other_elections(table: UserTable, cycle: int) -> None:
    year, day = table.text("cycle").str.replace(r"\D", "", regex=True), table.text("election_date")
    november = election_day(cycle)
    other_days = [
        text
        for text in day[day != ""].unique()
        if november not in (parse_date(text, cycle + 50, order) for order in (False, True))
    ]
    table.leave_out((year != "") & ~year.str.startswith(str(cycle)), "it is of another year", year)
    leave_out_flagged(table)
    table.leave_out(day.isin(other_days), "it is of an election on another day", day)


def _answers(table: UserTable, races: pd.DataFrame) -> pd.DataFrame:
    """The place, `candidate`, `party` and `pct` of each answer, indexed by its row."""
    if table.has(*GENERIC_BALLOT.split()):
        state = table.text("state")
        table.leave_out(state_codes(state.replace("", "US")) != "US", "it is of one state", state)
        sides = (
            pd.DataFrame({"party": party, "pct": decimals(table, column)})
            for party, column in (("D", "dem"), ("R", "rep"))
        )
        return pd.concat(sides).assign(office="generic", state="US", district=0, candidate=None)
    if not table.has("pct"):
        return _answers_by_column(table, races)
    by_id = table.has("race_id") and not (table.has("office_type") or table.has("office"))
    place = _places(races, _typed_races(table, races)) if by_id else _published_places(table)
    return place.assign(
        candidate=table.text("candidate_name", "answer").mask(place["office"] == "generic"),
        party=parties(table.text("party")).replace({"I": None}),
        pct=decimals(table, "pct"),
    )


def _published_places(table: UserTable) -> pd.DataFrame:
    """FiveThirtyEight leaves the nation blank, and has places like "Maine CD-2"."""
    place = table.text("state").replace("", "US").str.extract(r"^(.*?)(?: CD-(\d))?$")
    state, office = state_codes(place[0]), offices(table.text("office_type", "office"))
    table.refuse(office.isna(), "office_type", "is not an office in the forecast")
    table.refuse(state.isna(), "state", "is not a state")
    office = office.mask((state == "US") & (office == "house"), "generic")
    seat = pd.to_numeric(table.text("seat_number", "district"), errors="coerce").fillna(1)
    district = seat.clip(lower=1).where(office == "house", place[1].astype(float).fillna(0))
    return pd.DataFrame({"office": office, "state": state, "district": district})


def _typed_races(table: UserTable, races: pd.DataFrame) -> pd.Series:
    typed = table.text("race_id").replace("generic", f"{races['cycle'].iloc[0]}-generic-US")
    return known_races(table, races["race_id"], typed)


def _places(races: pd.DataFrame, ids: pd.Series) -> pd.DataFrame:
    return races.set_index("race_id").reindex(ids)[PLACE[1:]].set_axis(ids.index)


def _answers_by_column(table: UserTable, races: pd.DataFrame) -> pd.DataFrame:
    """Wikipedia heads a column with each candidate and party, and leaves the race to the page."""
    headings = {
        column: (named[1].replace("_", " "), named[2][:1].upper())
        for column in table.cells
        if (named := re.fullmatch(r"(.+)_(d|r|i|l|g|dfl|d_npl|democratic|republican)", column))
    }
    headings |= {c: ("", c[0].upper()) for c in table.cells if re.fullmatch(PARTY_HEADING, c)}
    if table.has("race_id"):
        ids = _typed_races(table, races)
    else:
        ids = pd.Series(_race_named(table, races, list(headings.values())), table.cells.index)
    place = _places(races, ids)
    columns = [
        place.assign(
            candidate=None if name in ("", "generic") else name,
            party=party if party in "DR" else None,
            pct=decimals(table, column),
        )
        for column, (name, party) in headings.items()
    ]
    if not columns:
        raise BallotBookError(f"{table.path} has no columns headed like 'Jane Doe (D)'.")
    return pd.concat(columns).dropna(subset="pct")


def _race_named(table: UserTable, races: pd.DataFrame, headings: list[tuple[str, str]]) -> str:
    def likeness(nominee: str) -> int:
        return max((name_likeness(name, nominee) for name, _ in headings), default=0)

    sides = races.set_index("race_id")[["dem_candidate", "rep_candidate"]].map(likeness)
    fit = sides.prod(axis="columns")
    best = fit.index[(fit == fit.max()) & (fit > 0)]
    if len(best) != 1:
        raise BallotBookError(
            f"The candidates that head the columns of {table.path} are not the nominees of one "
            "race in the forecast. If they should be, add a race_id column."
        )
    return best[0]


def _one_question_each(table: UserTable, rows: pd.DataFrame, cycle: int) -> pd.DataFrame:
    """Chosen as in the history. A poll counts only once it was listed, if the file says when."""
    days = {column: table.text(column) for column in ("created_at", "end_date")}
    listed = dates(table, days, cycle + 1)["created_at"] if table.has("created_at") else pd.NaT
    last_round = pd.to_numeric(table.text("ranked_choice_round"), errors="coerce")
    survey = table.text("pollster", "poll_source") + table.text("end_date")
    asked = rows.index
    rows = rows.assign(
        source="",
        question=rows.index,
        poll=table.text("poll_id") if table.has("poll_id") else survey,
        hypothetical=False,
        round=last_round,
        tracking=table.flag("tracking"),
        known_on=listed,
    )
    rows = rows.loc[asked.intersection(table.sound().cells.index)].rename_axis(None)
    rows["known_on"] = rows[["known_on", "end_date"]].astype("datetime64[ns]").max(axis="columns")
    for cause, screen in (
        ("it is another question of the same poll", other_question),
        ("it overlaps an earlier wave of a tracking poll", overlapping_wave),
    ):
        again = screen(rows).reindex(rows.index, fill_value=False)
        table.leave_out(again, cause)
        rows = rows[~again]
    return rows
