"""FiveThirtyEight's poll files, as one row for each answer to each question."""

import pandas as pd

from ballotbook.sources.download import fetch
from ballotbook.sources.president_returns import place_codes
from ballotbook.store import cached

CAMPAIGN_FILES = (
    "fte_senate_polls_2018_2022",
    "fte_senate_polls_2024",
    "fte_governor_polls_2018_2024",
    "fte_house_polls_2018_2024",
    "fte_generic_polls_2016_2024",
)
CLOSING_FILE = "fte_polls_last_61_days_1998_2022"
FINAL_FILE = "fte_raw_polls_2023"

OFFICES = {
    "U.S. Senate": "senate", "Senate": "senate", "Sen-G": "senate",
    "Governor": "governor", "Gov-G": "governor",
    "U.S. House": "house", "House": "house", "House-G": "house",
}  # fmt: skip
PARTIES = {"DEM": "D", "REP": "R"}
SPONSORS = PARTIES | {"REP,REF": "R", "IND": "I", "D": "D", "R": "R"}


@cached
def read_campaign_polls() -> pd.DataFrame:
    """Every office and the generic ballot over the whole campaign, from 2018."""
    files = [pd.read_csv(fetch(name)).assign(source=name) for name in CAMPAIGN_FILES]
    generic = files.pop().assign(state="US")
    generic = [generic.assign(party=party, pct=generic[party.lower()]) for party in PARTIES]
    rows = pd.concat([*files, *generic], ignore_index=True)
    office = rows["office_type"].map(OFFICES).mask(rows["state"] == "US", "generic")
    return pd.DataFrame(
        {
            "source": rows["source"],
            "poll": rows["poll_id"].astype(str),
            "question": rows["question_id"].astype(str),
            "fte_race_id": rows["race_id"],
            "cycle": rows["cycle"],
            "election_date": _dates(rows["election_date"]),
            "office": office,
            "state": place_codes(rows["state"]).fillna(rows["state"]),
            "district": rows["seat_number"].where(office == "house", 0),
            "pollster": _current_names(rows, "display_name"),
            "start_date": _dates(rows["start_date"]),
            "end_date": _dates(rows["end_date"]),
            "listed_date": _dates(rows["created_at"].str.split().str[0]),
            "sample_size": rows["sample_size"],
            "population": rows["population"],
            "sponsor": rows["partisan"].map(SPONSORS),
            "tracking": rows["tracking"].eq(True),
            "hypothetical": rows["hypothetical"].eq(True),
            "round": rows["ranked_choice_round"],
            "candidate": rows["candidate_name"],
            "party": rows["party"].map(PARTIES),
            "pct": rows["pct"],
        }
    )


def read_final_polls() -> pd.DataFrame:
    """The last 21 days of races to 2022, with shares and names, but only a middle date."""
    rows = pd.read_csv(fetch(FINAL_FILE))
    rows = rows[rows["type_simple"].isin(OFFICES)]
    office = rows["type_simple"].map(OFFICES).mask(rows["location"] == "US", "generic")
    district = pd.to_numeric(rows["location"].str.extract(r"-(\d+)$")[0])
    questions = pd.DataFrame(
        {
            "source": FINAL_FILE,
            "poll": rows["poll_id"].astype(str),
            "question": rows["question_id"].astype(str),
            "fte_race_id": rows["race_id"],
            "cycle": rows["year"],
            "election_date": pd.to_datetime(rows["electiondate"], format="%m/%d/%Y"),
            "office": office,
            "state": rows["location"].str[:2],
            "district": district.fillna(0),
            "pollster": _current_names(rows, "pollster"),
            "field_date": pd.to_datetime(rows["polldate"], format="%m/%d/%Y"),
            "sample_size": rows["samplesize"],
            "sponsor": rows["partisan"].map(SPONSORS),
        }
    )
    answers = (
        questions.assign(
            candidate=rows[f"{place}_name"].mask(office == "generic"),
            party=rows[f"{place}_party"].map(PARTIES),
            pct=rows[f"{place}_pct"],
        )
        for place in ("cand1", "cand2")
    )
    return pd.concat(answers, ignore_index=True)


def read_closing_margins() -> pd.DataFrame:
    """One row for each question of the last 61 days, with a margin but no shares and no year.

    A race is told by its place and result, and is dated by any of its polls in the file of final
    polls. `actual_margin` is kept only as the key by which the others can be dated.
    """
    rows = pd.read_csv(fetch(CLOSING_FILE))
    rows = rows[rows["year"].isna() & rows["office_type"].notna()]
    questions = pd.DataFrame(
        {
            "source": CLOSING_FILE,
            "poll": rows["poll_id"].astype(int).astype(str),
            "question": rows["question_id"].astype(int).astype(str),
            "office": rows["office_type"].map(OFFICES),
            "state": place_codes(rows["state"]).fillna(rows["state"]),
            "district": rows["district"],
            "pollster": _current_names(rows, "pollster"),
            "days_left": rows["days_before_election"],
            "sample_size": rows["sample_size"],
            "sponsor": rows["partisan"].map(SPONSORS),
            "margin": rows["pred_margin"],
            "actual_margin": rows["actual_margin"],
        }
    )
    dating = ["fte_race_id", "cycle", "election_date"]
    final = read_final_polls().drop_duplicates("question")[["question", *dating]]
    questions = questions.merge(final, how="left", on="question", validate="many_to_one")
    race = questions.groupby(["office", "state", "district", "actual_margin"])
    questions[dating] = race[dating].transform("first")
    return questions


def _current_names(rows: pd.DataFrame, listed_as: str) -> pd.Series:
    """Firms change their names but keep their ids. Only the names are read from the ratings."""
    ratings = pd.read_csv(fetch("fte_pollster_ratings_2024"), index_col="pollster_rating_id")
    return rows["pollster_rating_id"].map(ratings["pollster"]).fillna(rows[listed_as])


def _dates(text: pd.Series) -> pd.Series:
    return pd.to_datetime(text, format="%m/%d/%y")
