"""Tables of the turnout model's backtests, beside a baseline and a peer."""

from collections.abc import Callable

import pandas as pd

from ballotbook.book.backtests import error
from ballotbook.calendar import is_midterm
from ballotbook.display import words
from ballotbook.election.turnout_backtest import NATIONAL_KNOWN, WHOLE

BASELINE = "same_as_last_time"
# Turnout First's backtests as of 1 October, in 2018 and 2022.
TURNOUT_FIRST = {
    ("Counties scored", WHOLE, "counties"): (2843, 3094),
    ("Error", WHOLE, "error"): (0.064, 0.042),
    ("Error, same as last midterm", BASELINE, "error"): (0.105, 0.046),
    ("By population", WHOLE, "weighted_error"): (0.089, 0.046),
    ("By population, last midterm", BASELINE, "weighted_error"): (0.140, 0.053),
    ("Inside the 80% interval", WHOLE, "coverage80"): (0.96, 0.89),
    ("Nation known: error", NATIONAL_KNOWN, "error"): (0.059, 0.039),
    ("Nation known: inside", NATIONAL_KNOWN, "coverage80"): (0.99, 0.81),
}
COMPARED = (2018, 2022)


def with_one_baseline(scores: pd.DataFrame) -> pd.DataFrame:
    """By model and year, with one name for the baselines of both kinds of election."""
    return scores.rename(index={"last_midterm": BASELINE, "last_presidential": BASELINE})


def by_cycle(ours: pd.DataFrame) -> pd.DataFrame:
    columns = {
        "Error": ours.loc[WHOLE, "error"].map(error),
        "Same as last time": ours.loc[BASELINE, "error"].map(error),
        "CRPS": ours.loc[WHOLE, "crps"].map(error),
        "Inside 80%": ours.loc[WHOLE, "coverage80"].map(words.percent),
        "Nation known: error": ours.loc[NATIONAL_KNOWN, "error"].map(error),
        "Nation known: inside": ours.loc[NATIONAL_KNOWN, "coverage80"].map(words.percent),
    }
    return pd.DataFrame(columns).rename(index=str).rename_axis("Year").reset_index()


def beside_turnout_first(ours: pd.DataFrame) -> pd.DataFrame:
    forms: dict[str, Callable[[float], str]] = {
        "counties": words.count,
        "coverage80": words.percent,
    }
    rows = []
    for (label, model, score), figures in TURNOUT_FIRST.items():
        form = forms.get(score, error)
        row = {"Score": label}
        for year, theirs in zip(COMPARED, figures, strict=True):
            row[f"{year}, ours"] = form(ours.at[(model, year), score])
            row[f"{year}, theirs"] = form(theirs)
        rows.append(row)
    return pd.DataFrame(rows)


def held(nation: pd.DataFrame) -> pd.Series:
    """By year, whether each national forecast's 80% interval held the result."""
    rows = nation.dropna().set_index("year")
    return rows["actual"].between(rows["turnout_lo80"], rows["turnout_hi80"])


def national_misses(nation: pd.DataFrame) -> pd.DataFrame:
    """By year, the result less our forecast, and less the last election of its kind."""
    rows = nation.set_index("year")
    last = rows["actual"].rename(lambda year: year + 4)
    misses = {WHOLE: rows["actual"] - rows["turnout"], BASELINE: rows["actual"] - last}
    return pd.DataFrame(misses).dropna()


def nation_by_kind(nation: pd.DataFrame) -> pd.DataFrame:
    misses, inside = national_misses(nation), held(nation)
    return pd.DataFrame(
        {
            "Elections": name,
            "Error": error(rows[WHOLE].abs().mean()),
            "Same as last time": error(rows[BASELINE].abs().mean()),
            "Inside 80%": f"{inside[rows.index].sum()} of {len(rows)}",
        }
        for name, rows in misses.groupby(kind)
    )


def kind(year: int) -> str:
    return "Midterms" if is_midterm(year) else "Presidential years"


def provisional_note(counties: pd.DataFrame) -> str:
    """Names the years of the county backtest whose counts are not final, if there are any."""
    years = counties.loc[counties["provisional"], "year"].unique()
    return f"The counts of {words.listed(years)} are provisional." if len(years) else ""
