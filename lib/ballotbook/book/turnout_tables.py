"""Tables of the turnout model's backtests and targets."""

from collections.abc import Callable

import pandas as pd

from ballotbook.book.backtests import error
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
MIDTERMS_INSIDE = 6
TARGETS = {
    (WHOLE, 2018): 0.064,
    (WHOLE, 2022): 0.042,
    (NATIONAL_KNOWN, 2018): 0.035,
    (NATIONAL_KNOWN, 2022): 0.035,
}


def in_october(scores: pd.DataFrame) -> pd.DataFrame:
    """By model and year, with one name for the baselines of both kinds of election."""
    rows = scores[scores["horizon"] == "1 October"]
    models = rows["model"].where(rows["model"].isin([WHOLE, NATIONAL_KNOWN]), BASELINE)
    return rows.assign(model=models).set_index(["model", "year"])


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


def against_targets(ours: pd.DataFrame, nation: pd.DataFrame) -> pd.DataFrame:
    inside = held(nation)
    rows = [
        (
            f"Error in {year}" + ", nation known" * (model == NATIONAL_KNOWN),
            f"under {error(target)}",
            error(found := ours.at[(model, year), "error"], 2),
            found < target,
        )
        for (model, year), target in TARGETS.items()
    ]
    wanted, ours_inside = (f"{n} of {len(inside)}" for n in (MIDTERMS_INSIDE, inside.sum()))
    rows.append(
        ("Nation inside its 80% interval", wanted, ours_inside, inside.sum() >= MIDTERMS_INSIDE)
    )
    table = pd.DataFrame(rows, columns=["Measure", "Target", "Ours", "Verdict"])
    return table.assign(Verdict=table["Verdict"].map({True: "Met", False: "Missed"}))
