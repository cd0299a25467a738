"""Users' text, made safe to open in a spreadsheet."""

import pandas as pd


def as_text(typed: pd.Series) -> pd.Series:
    """A leading apostrophe stops a spreadsheet from running text as a formula.

    A spreadsheet that splits on semicolons or tabs would find the start of a cell after one too.
    """
    typed = typed.astype(str)
    risky = typed.str.contains(r"[=+\-@]")  # A quick first look, since there may be millions.
    safe = typed[risky].str.replace(r"(^|[;\t])(?=[\s\"]*[=+\-@])", r"\1'", regex=True)
    return typed.mask(risky, safe)
