"""Expert ratings whose date is known. Final ratings, which nobody had in October, are not read."""

import numpy as np
import pandas as pd

from ballotbook.calendar import election_eve
from ballotbook.reads import data_file
from ballotbook.sources.download import fetch
from ballotbook.sources.president_returns import place_codes

STEPS = {"safe": 3.0, "likely": 2.0, "lean": 1.0, "tilt": 0.5}
COOK, INSIDE, SABATO = "Cook Political Report", "Inside Elections", "Sabato's Crystal Ball"
OUTLETS = {"cook": COOK, "rothenberg": INSIDE, "sabatos_crystal_ball": SABATO}
# The outlets' file gives no dates. It was saved on this day, and its earlier years are final calls.
OUTLETS_SAVED = pd.Timestamp("2022-10-01")

# Each workbook's sheets for the Senate, the governors and the House.
SHEETS = {
    2002: ("Sen", "Gov"),
    2004: ("Senate", "Gov", "House"),
    2006: ("2006Sen", "2006Govs", "2006House"),
    2008: ("2008 Senate ratings", "2008 Gov ratings", "2008 House ratings"),
    2010: ("Senate", "Gov", "House"),
    2012: ("2012 Senate", "2012 Govs", "2012 House"),
    2014: ("Senate", "Governor", "HouseFINAL"),
    2016: ("Senate", "Governor", "House"),
}
# Here a rating's date is to its left. Elsewhere it heads the column.
DATED_IN_PAIRS = (2006, 2008, 2012)
MISDATED = {
    "governor": {"2002-09-03": "2002-09-30"},  # also headed "End of Sept.", so the later is taken
    # Each stands among the columns of the year before.
    "senate": {"2004-07-12": "2003-07-12", "2014-03-14": "2013-03-14", "2014-04-25": "2013-04-25"},
    "house": {},
}
MISSPELT = {"Lousiana": "Louisiana", "New Hamsphire": "New Hampshire"}
# These files hold no date, so each counts from the day on which it was committed.
INSIDE_2020 = {
    "inside_elections_house_2020_09_18": ("house", "2020-09-18"),
    "inside_elections_house_2020_10_28": ("house", "2020-10-28"),
    "inside_elections_governor_2020_09_18": ("governor", "2020-09-18"),
}
COOK_CODES = {0.0: 0.0, 0.01: STEPS["lean"], 0.05: STEPS["likely"], 0.15: STEPS["safe"]}


def rating_step(labels: pd.Series) -> pd.Series:
    """From +3, safe for the Democratic side, to -3. An independent is taken to be on that side."""
    text = labels.astype(str).str.strip().str.lower()
    parts = text.str.replace("solid", "safe").str.extract(r"^(safe|likely|lean|tilt)s? ([dri])")
    step = parts[0].map(STEPS).astype(float) * np.where(parts[1] == "r", -1, 1)
    return step.mask(text.str.startswith("toss"), 0.0).astype(float)


def read_dated_ratings() -> pd.DataFrame:
    """`office, cycle, state, district, special, rater, step, for_independent, known_on`."""
    tables = [
        *(_sabato(cycle) for cycle in SHEETS),
        pd.read_csv(data_file("2018/expert_ratings.csv"), parse_dates=["known_on"]),
        *(_inside_2020(source, *facts) for source, facts in INSIDE_2020.items()),
        _cook_2022("cook_senate_dated_2022", "senate"),
        _cook_2022("cook_governor_dated_2022", "governor"),
        _house_2022(),
        _sabato_2024(),
    ]
    table = pd.concat(tables, ignore_index=True).dropna(subset=["state", "step", "known_on"])
    return table[["office", "cycle", "state", "rater", "step", "known_on"]].assign(
        # Some files number an at-large seat 0.
        district=table["district"].clip(lower=1).where(table["office"] == "house", 0),
        special=table["special"].eq(True),
        for_independent=table["for_independent"].eq(True),
    )


def _sabato(cycle: int) -> pd.DataFrame:
    source = fetch(f"sabato_ratings_dated_{cycle}")
    sheets = pd.read_excel(source, sheet_name=list(SHEETS[cycle]), header=None)
    table = pd.concat(
        _changes(rows, cycle, office)
        for office, rows in zip(("senate", "governor", "house"), sheets.values(), strict=False)
    )
    # On the eve this rater calls every toss-up, and a call is not a rating.
    table = table[table["known_on"] < pd.Timestamp(election_eve(cycle))]
    # A seat that came into play is filled in as safe before that, which would foretell it.
    table = table.sort_values("known_on", kind="stable", ignore_index=True)
    in_play = (table["step"].abs() < STEPS["safe"]).groupby([table["state"], table["district"]])
    return table[(table["office"] != "house") | in_play.cummax().eq(True)]


def _changes(rows: pd.DataFrame, cycle: int, office: str) -> pd.DataFrame:
    days = rows.astype(str).apply(lambda cells: cells.str.extract(r"^(\d{4}-\d\d-\d\d)")[0])
    # Columns headed by words are final ratings or notes, and get no date.
    days = days.shift(axis="columns") if cycle in DATED_IN_PAIRS else days.ffill()
    place = rows[0].astype(str).str.strip().replace(MISSPELT)
    name = place.str.replace(r"(\*| S| Special)$", "", regex=True)
    if office != "house":
        seats = pd.DataFrame({"state": place_codes(name), "district": 0, "special": name != place})
    elif cycle == 2004:
        seats = pd.DataFrame({"state": place_codes(name), "district": _district(rows[1])})
    else:
        seats = pd.DataFrame({"state": name.str[:2], "district": _district(name.str[3:])})
    cells = pd.DataFrame({"label": rows.astype(str).stack(), "day": days.stack()}).droplevel(1)
    table = cells.dropna().join(seats).reset_index(drop=True)
    return table.assign(
        office=office,
        cycle=cycle,
        rater=SABATO,
        step=rating_step(table["label"]),
        for_independent=table["label"].str.match(r"\w+ I"),
        known_on=pd.to_datetime(table["day"].replace(MISDATED[office])),
    )


def _inside_2020(source: str, office: str, day: str) -> pd.DataFrame:
    rows = pd.read_csv(fetch(source))
    labels = rows["rating"].replace(
        {r"^(currently|pure|toss-up)-": "", r"^(\w+)-favored": r"likely-\1"}, regex=True
    )
    step = rating_step(labels.str.replace("-", " "))
    return rows.assign(
        office=office, cycle=2020, rater=INSIDE, step=step, known_on=pd.Timestamp(day)
    )


def _cook_2022(source: str, office: str) -> pd.DataFrame:
    """The rating is coded in `voteshare`, and `party` is the side that it favours."""
    columns = ["date", "region", "special", "disabled", "party", "voteshare"]
    rows = pd.read_csv(fetch(source), usecols=columns, index_col=False).query("not disabled")
    side = rows["party"].map({"DEM": 1, "REP": -1, "INDGEN": 0})
    return rows.assign(
        office=office,
        cycle=2022,
        state=place_codes(rows["region"]),
        rater=COOK,
        step=side * rows["voteshare"].map(COOK_CODES),
        known_on=pd.to_datetime(rows["date"], format="%m/%d/%Y"),
    )


def read_outlet_ratings() -> pd.DataFrame:
    """Several outlets' ratings of the competitive House seats, with no dates."""
    rows = pd.read_csv(fetch("house_ratings_multi_outlet")).drop(columns="avg_rating")
    cells = rows.melt(["year", "state", "district"], var_name="rater").dropna()
    return cells.assign(
        office="house",
        cycle=cells["year"],
        state=place_codes(cells["state"]),
        district=_district(cells["district"]),
        rater=cells["rater"].replace(OUTLETS),
        step=4.0 - cells["value"],
    )


def _house_2022() -> pd.DataFrame:
    rows = read_outlet_ratings().query("cycle == 2022")
    return rows[rows["rater"].isin(OUTLETS.values())].assign(known_on=OUTLETS_SAVED)


def _sabato_2024() -> pd.DataFrame:
    rows = pd.read_csv(fetch("sabato_ratings")).query("year == 2024 and race != 'President'")
    return rows.rename(columns=str.lower).assign(
        office=rows["race"].str.lower(),
        cycle=2024,
        rater=SABATO,
        step=rating_step(rows["final_rating"]),
        known_on=pd.Timestamp("2024-09-30"),
    )


def _district(labels: pd.Series) -> pd.Series:
    return pd.to_numeric(labels.replace("AL", "1"), errors="coerce")
