"""The tables of the chapter on votes in counties and districts."""

import pandas as pd

from ballotbook.display import words
from ballotbook.paths import DATA

KINDS = words.OFFICE_NAMES | {"odd year": "In an odd year", "one party": "One-party seats"}


def county_rates(scores: pd.DataFrame, by: str) -> pd.DataFrame:
    """By model and `by`, from the sums of `votes_backtest.county_scores`."""
    sums = scores.groupby(["model", by]).sum(numeric_only=True)
    rates = sums[["error", "crps", "votes_inside"]].div(sums["votes"], axis="index")
    return rates.assign(inside=sums["inside"] / sums["counties"])


def county_table(scores: pd.DataFrame) -> pd.DataFrame:
    years = pd.concat([scores.astype({"cycle": str}), scores.assign(cycle="All")])
    rates = county_rates(years, "cycle")
    ours, alike = rates.loc["final"], rates.loc["alike"]
    columns = {
        "Error": ours["error"].map(_points),
        "Error, alike": alike["error"].map(_points),
        "CRPS": ours["crps"].map(_points),
        "CRPS, alike": alike["crps"].map(_points),
        "Inside 80%": ours["inside"].map(words.percent),
    }
    return pd.DataFrame(columns).rename_axis("Year").reset_index()


def race_rates(scores: pd.DataFrame, by: str) -> pd.DataFrame:
    """`part_error` is that of districts' votes with their state's total known."""
    sums = scores.groupby(by).sum(numeric_only=True)
    rates = sums[["error", "inside", "enough", "excess"]].div(sums["races"], axis="index")
    return rates.assign(races=sums["races"], part_error=sums["misplaced"] / sums["divided_votes"])


def race_table(scores: pd.DataFrame) -> pd.DataFrame:
    kinds = pd.concat([scores.assign(kind=scores["kind"].map(KINDS)), scores.assign(kind="All")])
    rates = race_rates(kinds, "kind").loc[[*KINDS.values(), "All"]]
    names = {"error": "Error", "inside": "Inside 80%", "enough": "Enough", "excess": "To spare"}
    table = rates[list(names)].rename(columns=names).map(words.percent)
    table.insert(0, "Races", rates["races"].map(words.count))
    return table.rename_axis("Kind").reset_index()


def county_variants() -> pd.DataFrame:
    """Every form of the county model that was scored, with its gap as first found."""
    return pd.read_csv(DATA / "ledger/county_votes.csv")


def _points(share: float) -> str:
    return words.bare_points(share, 2)
