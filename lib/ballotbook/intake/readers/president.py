"""The Economist's lists of presidential polls, 2008 to 2016, which hold only the nominees'."""

import pandas as pd

from ballotbook.intake.layout import as_answers
from ballotbook.intake.readers.archives import full_names
from ballotbook.intake.readers.table import party_marks
from ballotbook.sources.download import fetch
from ballotbook.sources.president_returns import place_codes

POPULATIONS = {"Likely Voters": "lv", "Registered Voters": "rv", "Adults": "a"}
PARTIES = {"obama": "D", "clinton": "D", "mccain": "R", "romney": "R", "trump": "R", "johnson": "I"}


def read_economist(source: str) -> pd.DataFrame:
    rows, year = pd.read_csv(fetch(source)), int(source[-4:])
    rows = rows[rows["population"].isin(list(POPULATIONS))]  # the rest are party subsamples
    place = place_codes(rows["state"])
    questions = pd.DataFrame(
        {
            "year": year,
            "office": "president",
            "state": place.str[:2],
            "district": pd.to_numeric(place.str[3:]).fillna(0),
            "pollster": full_names(rows["pollster"]),
            "sponsor": party_marks(rows["pollster"]),
            "start_date": pd.to_datetime(rows["start.date"], format="mixed"),
            "end_date": pd.to_datetime(rows["end.date"], format="mixed"),
            "sample_size": rows["number.of.observations"],
            # The 2008 file calls every sample registered voters, which cannot be so.
            "population": rows["population"].map(POPULATIONS) if year > 2008 else "",
        }
    )
    if year == 2016:
        questions["sponsor"] = rows["affiliation"].map({"Dem": "D", "Rep": "R"})
        questions["listed_date"] = pd.to_datetime(rows["entry.date.time..et."].str[:10])
    answers = (
        questions.assign(candidate=name, party=PARTIES[name], pct=rows[name])
        for name in rows.columns.intersection(list(PARTIES))
    )
    return as_answers(pd.concat(answers).dropna(subset="pct"))
