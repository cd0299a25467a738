"""One name for each polling firm, whichever file or year a poll comes from."""

import re

import pandas as pd

from ballotbook.reads import data_file
from ballotbook.store import remembered
from ballotbook.uploads.table import converted

# Party marks, footnote stars and company suffixes.
DECORATION = re.compile(r"\s*\([DR]\)|\*+|,? (Inc|LLC)\b\.?|^The ", re.IGNORECASE)


def reconcile(names: pd.Series) -> pd.Series:
    """The name of the first rule in pollsters.csv that matches, else the listed name, tidied."""
    return converted(names.fillna("").astype(str), _reconcile)


def _reconcile(listed: str) -> str:
    name = DECORATION.sub("", " ".join(listed.split()))
    name = re.sub(r" ?/ ?", "/", name).strip()
    return next((pollster for pattern, pollster in _rules() if pattern.search(name)), name)


@remembered
def _rules() -> list[tuple[re.Pattern[str], str]]:
    rules = pd.read_csv(data_file("corrections/pollsters.csv"))
    return [(re.compile(rule.pattern, re.IGNORECASE), rule.pollster) for rule in rules.itertuples()]


def one_name_each(names: pd.Series) -> pd.Series:
    """Reconciled, and in the letter case of each firm's first mention."""
    names = reconcile(names)
    return names.groupby(names.str.casefold()).transform("first")
