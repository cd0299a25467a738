"""What the chapter on the presidency shows."""

from collections.abc import Mapping

import pandas as pd

from ballotbook.display import odds, words

READINGS = {
    "as_described": "Our copy",
    "still_population": "No change in population in 2020",
    "party_incumbency": "Incumbency of the party, not the person",
    "usual_growth": "Average growth in early 2020",
}


def whole_states(places: pd.DataFrame) -> pd.DataFrame:
    """What a map needs, without the districts."""
    return places.loc[
        places["race_id"].str[-2:].str.isalpha(), ["state", "dem_win_prob", "dem_share"]
    ]


def listed_odds(places: pd.DataFrame) -> str:
    rows = odds.with_favourite(places)
    return words.listed(
        f"{words.place_name(row.race_id)} ({row.favourite} {words.out_of_100(row.chance)})"
        for row in rows.itertuples()
    )


def college_table(colleges: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Year": row.cycle,
            "D wins": words.out_of_100(row.dem_control_prob),
            "D electors": f"{row.dem_seats:.0f} ({words.interval(row.seats_lo80, row.seats_hi80)})",
            "Result": words.count(row.actual_seats),
            "Forecast vote": words.margin(row.popular_vote, digits=1),
        }
        for row in colleges.itertuples()
    )


def reading_table(readings: pd.DataFrame, published: Mapping[str, float]) -> pd.DataFrame:
    hers = pd.DataFrame({**published, "dem_seats": published["electors"]}, index=["Published"])
    rows = pd.concat([hers, readings.rename(index=READINGS)])
    return pd.DataFrame(
        {
            "Reading": rows.index,
            "Vote": rows["popular_vote"].map(words.percent, digits=1),
            "Electors": rows["dem_seats"].map(words.count),
            "Biden": rows["dem_control_prob"].map(words.out_of_100),
            "Trump": rows["rep_control_prob"].map(words.out_of_100),
            "Tie": rows["tie_prob"].map(words.out_of_100),
        }
    )
