"""Each past November race reduced to two sides, with its result."""

import numpy as np
import pandas as pd

from ballotbook.sources.race_returns import SEAT

FIRST_ROUNDS = ("general", "jungle primary")
LARGEST_COLLEAGUE_SHARE = 0.03


def race_ids(table: pd.DataFrame) -> pd.Series:
    district = table["seat"].map("-{:02}".format).where(table["office"] == "house", "")
    special = np.where(table["special"] & (table["office"] == "senate"), "-special", "")
    place = table["state"] + district + special
    return table["cycle"].astype(str) + "-" + table["office"] + "-" + place


def past_races(returns: pd.DataFrame) -> pd.DataFrame:
    """The November race for each seat. A special beside a regular race for it is left out."""
    # Louisiana holds its first round for governor in October.
    is_odd_governor = (returns["office"] == "governor") & (returns["cycle"] % 2 == 1)
    is_odd_governor &= (returns["date"].dt.month >= 11) | (returns["state"] == "LA")
    rows = returns[
        returns["stage"].isin(FIRST_ROUNDS)
        & (is_odd_governor | (returns["cycle"] % 2 == 0) & (returns["date"].dt.month >= 11))
    ]
    when = ["special", "date"]
    first = rows.sort_values(when).groupby(SEAT)[when].transform("first")
    rows = rows[(rows[when] == first.loc[rows.index]).all(axis="columns")]
    runoffs = _fields(returns[returns["stage"] == "runoff"])
    table = pd.DataFrame(
        dict(zip([*SEAT, "special"], key, strict=True)) | _race(field, runoffs.get(key))
        for key, field in _fields(rows).items()
    )
    ranked = (table["state"] == "AK") & (table["cycle"] >= 2022)
    ranked |= (table["state"] == "ME") & (table["cycle"] >= 2018) & (table["office"] != "governor")
    rule = np.select(
        [table.pop("stage") == "jungle primary", ranked, table["state"] == "GA"],
        ["first_round", "ranked_choice", "runoff"],
        "plurality",
    )
    return table.assign(race_id=race_ids(table), rule=rule)


type Field = list[dict]


def _fields(rows: pd.DataFrame) -> dict[tuple, Field]:
    """Each race's candidates, from the most votes to the fewest."""
    rows = rows.sort_values("votes", ascending=False, kind="stable")
    records, races = rows.to_dict("records"), rows.groupby([*SEAT, "special"]).indices
    return {race: [records[row] for row in races[race]] for race in sorted(races)}


def _votes(field: Field, party: str) -> float:
    return float(np.nansum([row["votes"] for row in field if row["party"] == party]))


def _race(field: Field, runoff: Field | None) -> dict[str, object]:
    """A party's votes are pooled where it ran several serious candidates."""
    leaders = {row["party"]: row for row in reversed(field)}
    sides = ("D", "R")
    if "I" in leaders:  # the independent takes the place of whichever party trailed
        sides = ("D", "I") if _votes(field, "D") > _votes(field, "R") else ("I", "R")
    contested = all(side in leaders for side in sides)
    total = float(np.nansum([row["votes"] for row in field]))
    colleagues = [r for r in field if r["party"] in sides and r is not leaders[r["party"]]]
    clean = (
        contested
        and {row["party"] for row in field[:2]} == {"D", "R"}
        and all(row["votes"] <= LARGEST_COLLEAGUE_SHARE * total for row in colleagues)
    )
    dem, rep = (leaders[side]["votes"] if clean else _votes(field, side) for side in sides)
    winner = next((row["party"] for row in runoff or field if row["won"]), "")
    final = [_votes(runoff or [], side) for side in sides]
    race = {
        "stage": field[0]["stage"],
        "election_date": field[0]["date"],
        "fte_race_id": field[0]["fte_race_id"],
        "contested": contested,
        "certain_party": "" if contested else "D" if "D" in leaders else "R",
        "dem_votes": dem,
        "rep_votes": rep,
        "dem_share": dem / (dem + rep) if contested and dem > 0 and rep > 0 else np.nan,
        "other_share": 1 - (dem + rep) / total if total else np.nan,
        "clean": clean,
        "dem_won": winner == sides[0],
        "winner_party": winner.replace("O", "I"),
        "runoff_share": final[0] / sum(final) if all(final) else np.nan,
    }
    for name, side in zip(("dem", "rep"), sides, strict=True):
        # A sitting member speaks for a crowded side; failing that, the name that sorts first, so
        # that the choice owes nothing to the count.
        side_field = [row for row in field if row["party"] == side]
        nominee = leaders.get(side, {})
        if any(row["party"] == side for row in colleagues) and not clean:
            nominee = min(side_field, key=lambda row: (not row["sitting"], row["name"]))
        race |= {
            f"{name}_side": side,
            f"{name}_candidate": nominee.get("name", ""),
            f"{name}_id": nominee.get("person", ""),
            f"{name}_sitting": nominee.get("sitting", False),
        }
    return race
