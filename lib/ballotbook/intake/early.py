"""Whole-campaign polls from before 2018, as one row for each answer to each question."""

import pandas as pd

from ballotbook.reads import data_file
from ballotbook.sources.download import fetch
from ballotbook.sources.r_files import read_r
from ballotbook.store import cached

NAMELESS_FILE = "senate_polls_1990_2020"
GOVERNOR_FILE = "state_polls_2004_2012"
GENERIC_FILE = "generic_polls_1942_2020"

POPULATIONS = {"likely voters": "lv", "registered voters": "rv", "av": "a"}


def read_upshot_polls() -> pd.DataFrame:
    """Senate polls to 2012, hypothetical matchups among them."""
    polls = pd.read_csv(fetch("upshot_senate_polls_1990_2012")).query("cycle != 2010")
    polls = polls.rename(columns={"states.abbrev": "state", "pollsters.name": "pollster"})
    answers = pd.read_csv(fetch("upshot_senate_answers_1990_2012")).query("stage == 'general'")
    most = _join_upshot(
        "upshot_senate_polls_1990_2012",
        polls,
        answers.rename(columns={"nyt_name": "candidate"}),
        "%m/%d/%y",
    )
    polls = pd.read_csv(fetch("upshot_senate_polls_2010")).assign(cycle=2010)
    answers = pd.read_csv(fetch("upshot_senate_answers_2010"))
    apart = _join_upshot(
        "upshot_senate_polls_2010",
        polls.rename(columns={"partisan_flag": "partisan"}),
        answers.rename(columns={"fte_matchup": "matchup", "last_name": "candidate"}),
        "%m/%d/%Y",
    )
    return pd.concat([most, apart], ignore_index=True)


def _join_upshot(
    source: str, polls: pd.DataFrame, answers: pd.DataFrame, date_format: str
) -> pd.DataFrame:
    rows = answers.merge(polls, left_on="poll_id", right_on="id", validate="many_to_one")
    return pd.DataFrame(
        {
            "source": source,
            "poll": rows["id"].astype(str),
            "question": rows["id"].astype(str) + " " + rows["matchup"].astype(str),
            "cycle": rows["cycle"],
            "office": "senate",
            "state": rows["state"],
            "district": 0,
            "pollster": rows["pollster"],
            "start_date": pd.to_datetime(rows["start_date"], format=date_format),
            "end_date": pd.to_datetime(rows["end_date"], format=date_format),
            "sample_size": rows["sample_size"],
            "population": rows["population"].str.lower(),
            "sponsor": rows["partisan"].str.upper(),
            "tracking": rows["tracking"].eq(1),
            "candidate": rows["candidate"],
            "party": rows["party"].map({"DEM": "D", "REP": "R"}),
            "pct": rows["pct"],
        }
    )


@cached
def read_nameless_polls() -> pd.DataFrame:
    """Senate polls with no pollster, keyed by FiveThirtyEight's question ids."""
    rows = read_r(fetch(NAMELESS_FILE)).rename(columns=str).reset_index(drop=True)
    # The file has no poll id: questions from one firm share a method, a grade and a last day.
    poll = rows.groupby(["state_abb", "end_date", "methodology", "fte_grade"], dropna=False)
    questions = pd.DataFrame(
        {
            "source": NAMELESS_FILE,
            "poll": poll.ngroup().astype(str),
            "question": rows["question_id"].astype(str),
            "cycle": rows["cycle"].astype(int),
            "election_date": pd.to_datetime(rows["election_date"], unit="D"),
            "office": "senate",
            "state": rows["state_abb"].astype(str),
            "district": 0,
            "end_date": pd.to_datetime(rows["end_date"], unit="D"),
            "sample_size": rows["sample_size"].astype(float),
            "population": rows["population"].astype(str),
            "sponsor": rows["internal"].astype(str).map({"true": "unknown"}),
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
    return pd.concat(answers, ignore_index=True)


def read_governor_polls() -> pd.DataFrame:
    """2006 to 2012, by party and not by candidate."""
    rows = pd.read_csv(fetch(GOVERNOR_FILE), sep="\t").query("election == 'Gov'")
    rows = _mended(rows, GOVERNOR_FILE, "democratic", "republican")
    questions = pd.DataFrame(
        {
            "source": GOVERNOR_FILE,
            "cycle": rows["year"],
            "office": "governor",
            "state": rows["state"],
            "pollster": rows["pollName"],
            "start_date": pd.to_datetime(rows["startDate"], format="%m/%d/%y"),
            "end_date": pd.to_datetime(rows["endDate"], format="%Y-%m-%d"),
            "sample_size": rows["numberOfRespondents"],
            "population": rows["populationType"].str.lower().replace(POPULATIONS),
        }
    )
    return _by_party(questions, rows)


def read_generic_file() -> pd.DataFrame:
    """The generic ballot from 1942, with the file's own columns beside ours."""
    rows = _mended(pd.read_csv(fetch(GENERIC_FILE)).assign(state="US"), GENERIC_FILE, "dem", "rep")

    def dates(edge: str) -> pd.Series:
        parts = {"year": rows["year"], "month": rows[f"{edge}month"], "day": rows[f"{edge}day"]}
        return pd.to_datetime(parts, errors="coerce")

    cycle = rows["year"] + rows["year"] % 2
    return rows.assign(cycle=cycle, start_date=dates("b"), end_date=dates("e"))


def read_generic_polls() -> pd.DataFrame:
    """The generic ballot from 1990."""
    rows = read_generic_file().query("year >= 1989").dropna(subset=["emonth", "eday"])
    # Some sample sizes sit in the wrong column, and the fractional ones were made up to fill gaps.
    size = rows["sample_size"].fillna(pd.to_numeric(rows["type"], errors="coerce"))
    questions = rows[["cycle", "state", "pollster", "start_date", "end_date"]].assign(
        source=GENERIC_FILE,
        office="generic",
        sample_size=size.where(size % 1 == 0),
        population=rows["type"].str.lower(),
    )
    return _by_party(questions, rows)


def _by_party(questions: pd.DataFrame, shares: pd.DataFrame) -> pd.DataFrame:
    """These files have no ids, and mark a firm's leaning in its name, as in "Mellman (D)"."""
    number = questions.index.to_series().astype(str)
    questions = questions.assign(
        poll=number,
        question=number,
        district=0,
        leaning=questions["pollster"].str.extract(r"\(([DR])\)")[0],
    )
    dem, rep = shares["dem_pct"], shares["rep_pct"]
    answers = [questions.assign(party="D", pct=dem), questions.assign(party="R", pct=rep)]
    return pd.concat(answers, ignore_index=True)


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
