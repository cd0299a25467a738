"""The two files from which FiveThirtyEight rated pollsters, which hold each race's last weeks."""

import pandas as pd

from ballotbook.history.days import election_dates
from ballotbook.history.races import races, results
from ballotbook.intake.layout import as_answers, by_party
from ballotbook.intake.readers.archives import PARTIES, read_nameless
from ballotbook.sources.download import fetch
from ballotbook.sources.president_returns import place_codes

FINAL_FILE, NAMELESS_FILE = "fte_raw_polls_2023", "senate_polls_1990_2020"
OFFICES = {
    "U.S. Senate": "senate", "Senate": "senate", "Sen-G": "senate",
    "Governor": "governor", "Gov-G": "governor",
    "U.S. House": "house", "House": "house", "House-G": "house",
}  # fmt: skip
SPONSORS = PARTIES | {"REP,REF": "R", "IND": "I", "D": "D", "R": "R"}
PLACE = ["office", "state", "district"]
# The two files that are matched on a race's result count its minor candidates a little differently.
MARGIN_TOLERANCE = 0.005


def read_final(source: str) -> pd.DataFrame:
    """The last 21 days of races to 2022, with shares and names, but only a middle date."""
    rows = pd.read_csv(fetch(source))
    rows = rows[rows["type_simple"].isin(OFFICES)]
    office = rows["type_simple"].map(OFFICES).mask(rows["location"] == "US", "generic")
    questions = _common(rows).assign(
        year=rows["year"],
        election_date=pd.to_datetime(rows["electiondate"], format="%m/%d/%Y"),
        office=office,
        state=rows["location"].str[:2],
        district=pd.to_numeric(rows["location"].str.extract(r"-(\d+)$")[0]).fillna(0),
        field_date=pd.to_datetime(rows["polldate"], format="%m/%d/%Y"),
        sample_size=rows["samplesize"],
    )
    answers = (
        questions.assign(
            candidate=rows[f"{place}_name"].mask(office == "generic"),
            party=rows[f"{place}_party"].map(PARTIES),
            pct=rows[f"{place}_pct"],
        )
        for place in ("cand1", "cand2")
    )
    return as_answers(pd.concat(answers))


def read_closing(source: str) -> pd.DataFrame:
    """The last 61 days, with a margin but no shares, no names and no year."""
    rows = pd.read_csv(fetch(source))
    rows = rows[rows["year"].isna() & rows["office_type"].notna()]
    state = place_codes(rows["state"]).fillna(rows["state"])
    questions = _common(rows).assign(
        office=rows["office_type"].map(OFFICES).mask(state == "US", "generic"),
        state=state,
        district=rows["district"],
        sample_size=rows["sample_size"],
    )
    race_id = _races(questions.assign(actual_margin=rows["actual_margin"]))
    year = race_id.str[:4].astype(int)
    days_left = pd.to_timedelta(rows.loc[year.index, "days_before_election"], unit="D")
    questions = questions.loc[year.index].assign(
        race_id=race_id, year=year, field_date=election_dates(year) - days_left
    )
    return _with_shares(questions, rows.loc[year.index, "pred_margin"])


def _common(rows: pd.DataFrame) -> pd.DataFrame:
    """Firms change their names but keep their ids. Only the names are read from the ratings."""
    firms = pd.read_csv(fetch("fte_pollster_ratings_2024"), index_col="pollster_rating_id")
    return pd.DataFrame(
        {
            "poll": rows["poll_id"].astype(int).astype(str),
            "question": rows["question_id"].astype(int).astype(str),
            "pollster": rows["pollster_rating_id"].map(firms["pollster"]).fillna(rows["pollster"]),
            "sponsor": rows["partisan"].map(SPONSORS),
        }
    )


def _races(questions: pd.DataFrame) -> pd.Series:
    """A race is told by its place and result. Any of its polls in the file of final polls gives
    its id; failing that, it is the only race in that place with that result."""
    final = pd.read_csv(fetch(FINAL_FILE)).drop_duplicates("question_id")
    final = final.set_index(final["question_id"].astype(str))
    same_race = [questions[column] for column in (*PLACE, "actual_margin")]
    their_id, year = (
        questions["question"].map(final[column]).groupby(same_race).transform("first")
        for column in ("race_id", "year")
    )
    ours = races().query("contested and dem_side + rep_side == 'DR'")
    ours = ours.merge(results(), on="race_id", validate="one_to_one")
    margin = 100 * (2 * ours["dem_share"] - 1) * (1 - ours["other_share"].fillna(0))
    pairs = questions.assign(their_id=their_id).reset_index()
    pairs = pairs.merge(ours.assign(margin=margin), on=PLACE)
    same_result = (pairs["margin"] - pairs["actual_margin"]).abs() < MARGIN_TOLERANCE
    pairs = pairs[
        (pairs["their_id"] == pairs["fte_race_id"]) | pairs["their_id"].isna() & same_result
    ]
    found = pairs.drop_duplicates("index", keep=False).set_index("index")["race_id"]
    generic = year[questions["office"] == "generic"].dropna().map("{:.0f}-generic-US".format)
    return pd.concat([found, generic]).astype(str)


def _with_shares(questions: pd.DataFrame, margin: pd.Series) -> pd.DataFrame:
    """Take shares from another file's copy of the question, or else spread the margin around the
    usual total of the two parties, as measured before the first backtest."""
    others = pd.concat([read_nameless(NAMELESS_FILE), read_final(FINAL_FILE)])
    others["population"] = others["population"].replace("", None)
    copies = others.pivot_table("pct", "question", "party", "first")[["D", "R"]]
    copies = copies.join(others.groupby("question")[["end_date", "population"]].first())
    table = questions.join(copies, on="question")
    early = table[table["year"] < 2010]
    total = table["office"].map((early["D"] + early["R"]).groupby(early["office"]).median())
    agrees = (table["D"] - table["R"] - margin).abs() <= 0.5
    dem = table["D"].where(agrees, (total + margin) / 2)
    return by_party(table, dem, table["R"].where(agrees, (total - margin) / 2))
