"""Readers of presidential polls, polling averages and pollsters' letter grades."""

import pandas as pd

from ballotbook.sources.download import fetch
from ballotbook.sources.president_returns import SIDES, place_codes
from ballotbook.store import cached

POLL_COLUMNS = [
    "cycle", "place", "pollster", "start_date", "end_date", "published", "sample_size",
    "population", "partisan", "dem_pct", "rep_pct", "source",
]  # fmt: skip
POPULATIONS = {"Likely Voters": "lv", "Registered Voters": "rv", "Adults": "a"}
SPONSOR_SIGNS = {"DEM": 1, "Dem": 1, "D": 1, "REP": -1, "Rep": -1, "R": -1}
NOMINEES = {
    2020: {"Joseph R. Biden Jr.": "dem", "Donald Trump": "rep"},
    2024: {"Kamala Harris": "dem", "Donald Trump": "rep", "Harris": "dem", "Trump": "rep"},
}
ECONOMIST = {2008: ("obama", "mccain"), 2012: ("obama", "romney"), 2016: ("clinton", "trump")}
GRADE_YEARS = (2020, 2021)


@cached
def read_single_polls() -> pd.DataFrame:
    """A row for each question that sets the two nominees against each other, from 2004."""
    tables = [_polls_2004(), *map(_economist_polls, ECONOMIST), _polls_2020(), _polls_2024()]
    table = pd.concat(tables, ignore_index=True)
    table["partisan"] = table["partisan"].map(SPONSOR_SIGNS).fillna(0).astype(int)
    table["population"] = table["population"].where(table["population"].isin(["lv", "rv", "a"]), "")
    return table[POLL_COLUMNS].dropna(subset=["place", "dem_pct", "rep_pct"])


def nominee_questions(answers: pd.DataFrame, nominees: dict[str, str]) -> pd.DataFrame:
    """From a row for each answer, a row for each question that offers both nominees.

    Other candidates' figures are not read, and a question about someone who withdrew in a
    nominee's favour lacks that nominee, so it is left out.
    """
    sides = answers.assign(side=answers["candidate_name"].map(nominees)).dropna(subset="side")
    figures = sides.pivot_table(index="question_id", columns="side", values="pct")
    figures = figures.reindex(columns=["dem", "rep"]).dropna().add_suffix("_pct")
    return sides.drop_duplicates("question_id").join(figures, on="question_id", how="inner")


@cached
def read_averages() -> pd.DataFrame:
    """FiveThirtyEight's averages from 1972. Those before 2020 were rebuilt afterwards."""
    states = _read("pres_state_poll_averages_1972_2016").rename(columns={"avg_poll": "pct"})
    nation = _read("pres_national_poll_averages_1968_2024").rename(columns={"poll_support": "pct"})
    nation = nation[nation["year"].between(1972, 2016)].dropna(subset="poll_date")
    early = pd.concat([states, nation]).rename(columns={"year": "cycle", "poll_date": "date"})
    late = _read("pres_state_poll_averages_2020_2024")
    late = late.assign(
        pct=late["pct_estimate"].fillna(late["pct_trend_adjusted"]),
        side=[NOMINEES[row.cycle].get(row.candidate) for row in late.itertuples()],
    )
    rows = pd.concat([early.assign(side=early["party"].map(SIDES)), late], ignore_index=True)
    rows = rows.assign(place=place_codes(rows["state"]), date=pd.to_datetime(rows["date"]))
    table = rows.pivot_table("pct", ["cycle", "place", "date", "source"], "side")
    return table.dropna().add_suffix("_pct").rename_axis(columns=None).reset_index()


def read_grades(year: int) -> pd.DataFrame:
    """A grade's first letter, so that B+ and the provisional B/C are both B."""
    table = pd.read_csv(fetch(f"fte_pollster_ratings_{year}"))
    return pd.DataFrame({"pollster": table["Pollster"], "grade": table["538 Grade"].str[0]})


def _read(source: str, separator: str = ",") -> pd.DataFrame:
    return pd.read_csv(fetch(source), sep=separator).assign(source=source)


def _party_in_name(pollsters: pd.Series) -> pd.Series:
    return pollsters.str.extract(r"\(([DR])\b")[0]


def _polls_2004() -> pd.DataFrame:
    table = _read("state_polls_2004_2012", "\t").drop_duplicates()
    table = table.query("election == 'Pres' and year == 2004")
    return table.assign(
        cycle=2004,
        place=table["state"],
        pollster=table["pollName"].str.strip(" *"),
        start_date=pd.to_datetime(table["startDate"]),
        end_date=pd.to_datetime(table["endDate"]),
        # Four-figure samples were cut at the comma, and are unknown.
        sample_size=table["numberOfRespondents"].where(table["numberOfRespondents"] >= 100),
        population=table["populationType"].str.lower(),
        partisan=_party_in_name(table["pollName"]),
        dem_pct=table["democratic"],
        rep_pct=table["republican"],
    )


def _economist_polls(cycle: int) -> pd.DataFrame:
    dem, rep = ECONOMIST[cycle]
    table = _read(f"pres_polls_{cycle}")
    table = table[table["population"].isin(list(POPULATIONS))]  # the rest are party subsamples
    table = table.assign(
        cycle=cycle,
        place=place_codes(table["state"]),
        pollster=table["pollster"].str.strip(),
        start_date=pd.to_datetime(table["start.date"], format="mixed"),
        end_date=pd.to_datetime(table["end.date"], format="mixed"),
        sample_size=table["number.of.observations"],
        # The 2008 file calls every sample registered voters, which cannot be so.
        population=table["population"].map(POPULATIONS) if cycle > 2008 else "",
        dem_pct=table[dem],
        rep_pct=table[rep],
    )
    if cycle < 2016:
        return table.assign(partisan=_party_in_name(table["pollster"]))
    entered = pd.to_datetime(table["entry.date.time..et."].str[:10])
    return table.assign(partisan=table["affiliation"], published=entered)


def _polls_2020() -> pd.DataFrame:
    table = nominee_questions(_read("pres_polls_2020"), NOMINEES[2020])
    return table.assign(
        place=place_codes(table["state"]),
        start_date=pd.to_datetime(table["startdate"], format="%m/%d/%Y"),
        end_date=pd.to_datetime(table["enddate"], format="%m/%d/%Y"),
        sample_size=table["samplesize"],
    )


def _polls_2024() -> pd.DataFrame:
    """The whole campaign's file stops a week short, so the final one supplies what it lacks."""
    whole = pd.read_parquet(fetch("pres_polls_2024_all"))
    whole = whole[~whole["ranked_choice_reallocated"]].assign(source="pres_polls_2024_all")
    final = _read("pres_polls_2024_final")
    final = final[~final["poll_id"].isin(whole["poll_id"])]
    final = final.assign(sample_size=final["raw_sample_size"])
    table = pd.concat(nominee_questions(answers, NOMINEES[2024]) for answers in (whole, final))
    table = table.reset_index(drop=True)

    def day(column: str) -> pd.Series:
        return pd.to_datetime(table[column], format="mixed").dt.normalize()

    return table.assign(
        cycle=2024,
        place=place_codes(table["state"].fillna("National")),
        pollster=table["pollster_rating_name"],
        start_date=day("start_date"),
        end_date=day("end_date"),
        published=day("created_at"),
    )
