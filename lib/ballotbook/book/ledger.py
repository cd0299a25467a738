"""The ledger's tables: what was tried in the race model, and what came of it."""

import pandas as pd

from ballotbook.display import words
from ballotbook.paths import DATA


def recorded(name: str) -> pd.DataFrame:
    return pd.read_csv(DATA / "ledger" / f"{name}.csv")


def _gap(gap: pd.Series) -> str:
    """A gap by the rule, with its paired 80% interval."""
    middle, low, high = (words.decimal(gap[end], 4, signed=True) for end in ("gap", "lo80", "hi80"))
    return f"{middle} ({low} to {high})"


def variant_table(variants: pd.DataFrame, kind: str) -> pd.DataFrame:
    """`kind` is the column that says what sort of change each is."""
    return pd.DataFrame(
        {
            "Variant": f"{row['description']}. {row['reason']}.",
            "Kind": row[kind].capitalize(),
            "Gap": _gap(row) if pd.notna(row["gap"]) else None,
            "Taken": "Yes" if row["taken"] else "No",
        }
        for _, row in variants.iterrows()
    )


def input_table(inputs: pd.DataFrame) -> pd.DataFrame:
    """From `election.ledger.race_ledger`."""
    return pd.DataFrame(
        {
            "Input": row["label"],
            "Tried": "Without" if row["kept"] else "With",
            "Gap": _gap(row),
            "Verdict": ("In" if row["kept"] else "Out") + ("*" if row["fixed"] else ""),
        }
        for _, row in inputs.iterrows()
    )


def hindsight_table(trial: str, heading: str) -> pd.DataFrame:
    """One of the rough trials that shaped the base, with a column for each measure."""
    rows = recorded("races_hindsight").loc[lambda table: table["trial"] == trial]
    table = rows.pivot_table("value", "variant", "measure", sort=False)
    return table.rename_axis(index=heading, columns=None).reset_index()
