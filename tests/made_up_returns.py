"""A made-up forecast of Nebraska, and returns for it that can be saved in many ways."""

import numpy as np
import pandas as pd

COUNTIES = {"Ash": 400_000, "Birch": 250_000, "Cedar": 120_000, "Elm": 50_000, "St. Fir": 20_000}
RACE = "2028-president-NE"
SPELLINGS = {
    "D": [
        "Ada Alder",
        "ADA B. ALDER",
        "Alder, Ada",
        "Alder / Yew",
        "Ada AlderYves Yew",
        "Ada Aldre",
    ],
    "R": [
        "Rex Rowan",
        "Rex Rowan Jr.",
        "ROWAN, REX",
        "Rex Rowan w/ Sal Sloe",
        "Rowan",
        "Rex Rowen",
    ],
    "L": ["Liv Larch", "LARCH, LIV", "Larch / Teak"],
}
LABELS = {"D": ["DEM", "Democratic Party", "DEM/WOR"], "R": ["REP", "Republican"], "L": ["LIB", ""]}
TOTALS = ["Total", "TOTALS", "Grand Total", "Cumulative", ""]
PLACE = ["county", "precinct", "mode"]


def write_forecast(folder, dem="", rep="", more=()):
    """With `more` races, each as its id and any nominees."""
    races = [(RACE, dem, rep), *more]
    races = pd.DataFrame(races, columns=["race_id", "dem_candidate", "rep_candidate"])
    races.assign(
        office=races["race_id"].str.split("-").str[1], state="NE", dem_side="D", rep_side="R",
        rule="plurality", dem_win_prob=0.6, dem_share=0.52, share_lo80=0.48, share_hi80=0.56,
    ).to_csv(folder / "races.csv", index=False)  # fmt: skip
    turnout = {"state": "NE", "turnout": 0.5, "turnout_lo80": 0.45, "turnout_hi80": 0.55}
    counties = [
        {"fips": f"3100{n}", "name": f"{name} County", "cvap": 2 * ballots, **turnout}
        for n, (name, ballots) in enumerate(COUNTIES.items())
    ]
    pd.DataFrame(counties).to_csv(folder / "counties.csv", index=False)
    state = {"cvap": 2 * sum(COUNTIES.values()), **turnout}
    pd.DataFrame([state]).to_csv(folder / "states.csv", index=False)
    return folder


def by_county(rng):
    """The plain returns. `who` is for the test to know, and is not saved."""
    rows = []
    for county, ballots in COUNTIES.items():
        dem = rng.uniform(0.25, 0.73)
        votes = rng.multinomial(ballots * rng.uniform(0.9, 1.1), [dem, 0.98 - dem, 0.02])
        rows += [(county, who, count) for who, count in zip("DRL", votes, strict=True)]
    rows = pd.DataFrame(rows, columns=["county", "who", "votes"])
    return rows.assign(
        precinct="",
        mode="",
        candidate=[SPELLINGS[who][0] for who in rows["who"]],
        party=[LABELS[who][0] for who in rows["who"]],
    )


def split(rows, column, labels, rng):
    shares = rng.dirichlet(np.full(len(labels), 8), len(rows))
    votes = rng.multinomial(rows["votes"], shares).T
    parts = (
        rows.assign(**{column: label}, votes=v) for label, v in zip(labels, votes, strict=True)
    )
    return pd.concat(parts, ignore_index=True)


def respelt(rows, rng):
    """Each county has its own spellings."""
    rows = rows.copy()
    for (_, who), same in rows.groupby(["county", "who"]):
        rows.loc[same.index, ["candidate", "party"]] = (
            rng.choice(SPELLINGS[who]),
            rng.choice(LABELS[who]),
        )
    return rows


def totals(rows, column, label):
    """Over `column` and any smaller part of a place."""
    kept = PLACE[: PLACE.index(column)]
    sums = rows.groupby([*kept, "who"], as_index=False).agg(
        {"votes": "sum", "candidate": "first", "party": "first"}
    )
    return sums.assign(**dict.fromkeys(PLACE[len(kept) :], "") | {column: label})


def rewritten(rows, rng):
    """The same votes: split, respelt, totalled, repeated and reordered, each by chance."""
    levels = ["county"]
    for column, labels in (("precinct", ["1", "2", "All Saints"]), ("mode", ["Mail", "Early"])):
        if rng.random() < 0.6:
            rows = split(rows, column, labels, rng)
            levels.append(column)
    if rng.random() < 0.7:
        rows = respelt(rows, rng)
    more = [totals(rows, level, rng.choice(TOTALS)) for level in levels if rng.random() < 0.4]
    if rng.random() < 0.3:
        more.append(rows.query("who == 'D'").assign(candidate="Ballots Cast", party="", who=""))
    if rng.random() < 0.2:
        more.append(rows[rows["county"] == rng.choice([*COUNTIES])])
    return pd.concat([rows, *more]).sample(frac=1, random_state=rng, ignore_index=True)


def save(rows, path):
    rows.drop(columns="who").assign(year=2028, state="NE", office="President").to_csv(
        path, index=False
    )
    return path
