"""Whole-campaign polls of Congress and governors from before 2018."""

import pandas as pd

from ballotbook.intake.layout import as_answers, by_party
from ballotbook.intake.readers.table import party_marks
from ballotbook.reads import data_file
from ballotbook.sources.download import fetch
from ballotbook.sources.r_files import read_r
from ballotbook.store import cached

POPULATIONS = {"likely voters": "lv", "registered voters": "rv", "av": "a"}
PARTIES = {"DEM": "D", "REP": "R"}


def read_upshot(source: str) -> pd.DataFrame:
    """Senate polls to 2012, with the match-ups that never ran. 2010 has files of its own."""
    polls = pd.read_csv(fetch(source))
    answers = pd.read_csv(fetch(source.replace("polls", "answers")))
    if source.endswith("_2010"):
        polls = polls.assign(cycle=2010, partisan=polls["partisan_flag"])
        answers = answers.rename(columns={"fte_matchup": "matchup", "last_name": "candidate"})
    else:
        names = {"states.abbrev": "state", "pollsters.name": "pollster"}
        polls = polls.query("cycle != 2010").rename(columns=names)
        answers = answers.query("stage == 'general'").rename(columns={"nyt_name": "candidate"})
    rows = answers.merge(polls, left_on="poll_id", right_on="id", validate="many_to_one")
    date_format = "%m/%d/%Y" if source.endswith("_2010") else "%m/%d/%y"
    return as_answers(
        rows[["state", "pollster", "sample_size", "candidate", "pct"]].assign(
            poll="upshot " + rows["id"].astype(str),
            question=rows["id"].astype(str) + " " + rows["matchup"].astype(str),
            year=rows["cycle"],
            office="senate",
            district=0,
            start_date=pd.to_datetime(rows["start_date"], format=date_format),
            end_date=pd.to_datetime(rows["end_date"], format=date_format),
            population=rows["population"].str.lower(),
            sponsor=rows["partisan"].str.upper(),
            tracking=rows["tracking"].eq(1),
            party=rows["party"].map(PARTIES),
        )
    )


@cached
def read_nameless(source: str) -> pd.DataFrame:
    """Senate polls with no pollster, keyed by FiveThirtyEight's question ids."""
    rows = read_r(fetch(source)).rename(columns=str).reset_index(drop=True)
    # The file has no poll id: questions from one firm share a method, a grade and a last day.
    poll = rows.groupby(["state_abb", "end_date", "methodology", "fte_grade"], dropna=False)
    is_internal = rows["internal"].astype(str) == "true"
    questions = pd.DataFrame(
        {
            "poll": "nameless " + poll.ngroup().astype(str),
            "question": rows["question_id"].astype(str),
            "year": rows["cycle"].astype(int),
            "election_date": pd.to_datetime(rows["election_date"], unit="D"),
            "office": "senate",
            "state": rows["state_abb"].astype(str),
            "district": 0,
            "end_date": pd.to_datetime(rows["end_date"], unit="D"),
            "sample_size": rows["sample_size"].astype(float),
            "population": rows["population"].astype(str),
            "cause": is_internal.map({True: "it is a campaign's own, of no stated party"}),
        }
    )
    answers = (
        questions.assign(
            candidate=rows[f"candidate_name_{side}"].astype(str),
            party=side[0].upper(),
            pct=rows[f"pct_{side}"].astype(float),
        )
        for side in ("dem", "rep")
    )
    return as_answers(pd.concat(answers))


def read_state_polls(source: str) -> pd.DataFrame:
    """Governors from 2006 to 2012 and the president in 2004, by party and not by candidate."""
    rows = pd.read_csv(fetch(source), sep="\t").drop_duplicates()
    rows = rows.query("election == 'Gov' or (election == 'Pres' and year == 2004)")
    rows, is_governor = _mended(rows, source, "democratic", "republican"), rows["election"] == "Gov"
    end, size = pd.to_datetime(rows["endDate"], format="mixed"), rows["numberOfRespondents"]
    too_early = is_governor & ((end.dt.year < rows["year"]) | (end.dt.month < 6))
    questions = rows[["year", "state"]].assign(
        office=is_governor.map({True: "governor", False: "president"}),
        district=0,
        pollster=full_names(rows["pollName"]),
        sponsor=party_marks(rows["pollName"]),
        start_date=pd.to_datetime(rows["startDate"], format="mixed"),
        end_date=end,
        sample_size=size.where(size >= 100),  # Four-figure samples were cut at the comma.
        population=rows["populationType"].str.lower().replace(POPULATIONS),
        cause=too_early.map({True: "it names nobody, and may be of those who lost a primary"}),
    )
    return by_party(questions, rows["dem_pct"], rows["rep_pct"])


def read_generic_file(source: str = "generic_polls_1942_2020") -> pd.DataFrame:
    """The generic ballot from 1942, with the file's own columns beside ours."""
    rows = _mended(pd.read_csv(fetch(source)).assign(state="US"), source, "dem", "rep")

    def dates(edge: str) -> pd.Series:
        parts = {"year": rows["year"], "month": rows[f"{edge}month"], "day": rows[f"{edge}day"]}
        return pd.to_datetime(parts, errors="coerce")

    cycle = rows["year"] + rows["year"] % 2
    return rows.assign(cycle=cycle, start_date=dates("b"), end_date=dates("e"))


def read_generic(source: str) -> pd.DataFrame:
    rows = read_generic_file(source)
    # Some sample sizes sit in the wrong column, and the fractional ones were made up to fill gaps.
    size = rows["sample_size"].fillna(pd.to_numeric(rows["type"], errors="coerce"))
    questions = rows[["state", "pollster", "start_date", "end_date"]].assign(
        year=rows["cycle"],
        office="generic",
        district=0,
        sponsor=party_marks(rows["pollster"].fillna("")),
        sample_size=size.where(size % 1 == 0),
        population=rows["type"].str.lower(),
    )
    return by_party(questions, rows["dem_pct"], rows["rep_pct"])


def full_names(pollsters: pd.Series) -> pd.Series:
    """Some files cut a firm's name short."""
    firms = pd.read_csv(data_file("corrections/president_pollsters.csv"), index_col="listed_as")
    return pollsters.str.strip(" *").replace(firms["pollster"].to_dict())


def _mended(rows: pd.DataFrame, source: str, dem: str, rep: str) -> pd.DataFrame:
    """Adds `dem_pct` and `rep_pct`, and `swapped` where the file credits the wrong parties."""
    swaps = pd.read_csv(data_file("corrections/swapped_parties.csv"))
    listed = swaps.loc[swaps["source"] == source].set_index(["year", "state"]).index
    swapped = rows.set_index(["year", "state"]).index.isin(listed)
    return rows.assign(
        dem_pct=rows[dem].mask(swapped, rows[rep]),
        rep_pct=rows[rep].mask(swapped, rows[dem]),
        swapped=swapped,
    )
