"""The one forecast that every chapter of a rendering describes."""

import os
import pickle
from collections.abc import Callable, Mapping
from datetime import date
from functools import partial
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from ballotbook.fingerprint import digest, hash_files
from ballotbook.forecast.result import Forecast
from ballotbook.models.design import Design
from ballotbook.paths import DATA, PACKAGE, fitted_folder
from ballotbook.pipeline.published import PUBLISHED

# Chapters run in the book's folder, and put here what the site and the PDF link to.
GENERATED = Path("generated")
VERSION = version("ballotbook")


def forecast(as_of: date | str) -> Forecast:
    def run(day: date) -> Forecast:
        from ballotbook.pipeline.forecast import run  # Slow to import, and seldom needed.

        return run(day)

    return _saved("forecast", as_of, run)


def chambers_under(as_of: date | str, designs: Mapping[str, Design]) -> pd.DataFrame:
    """Each named `design`'s chamber odds and national vote. They may differ in polls and errors."""

    def run(design: Design, day: date) -> pd.DataFrame:
        from ballotbook.pipeline.forecast import run

        result = forecast(day) if design == PUBLISHED else run(day, design=design)
        return result.chambers.assign(house_vote=result.national["house_vote"].mean())

    return pd.concat(
        _saved(digest(repr(design)), as_of, partial(run, design)).assign(design=name)
        for name, design in designs.items()
    )


def _saved[T](name: str, as_of: date | str, compute: Callable[[date], T]) -> T:
    """Each chapter has a kernel of its own, so the first to ask saves the answer for the rest."""
    day = date.fromisoformat(str(as_of))
    stem = f"{name}-{day}"
    if not _saved_at(stem).exists():
        result = compute(day)
        GENERATED.mkdir(exist_ok=True)
        for earlier in GENERATED.glob(f"{stem}-*"):
            earlier.unlink()
        unfinished = GENERATED / f"unfinished-{os.getpid()}"
        unfinished.write_bytes(pickle.dumps(result))
        unfinished.replace(_saved_at(stem))
        return result
    return pickle.loads(_saved_at(stem).read_bytes())


def _saved_at(stem: str) -> Path:
    """Any change to the code, the data or the fits gives another name."""
    code = [path for path in PACKAGE.rglob("*.py") if path.parent.name != "report"]
    data = [*DATA.glob("*.toml"), *DATA.glob("*/*.csv"), *fitted_folder().rglob("key.json")]
    key = digest(hash_files([*code, *data]), version("numpy"), version("pandas"))
    return GENERATED / f"{stem}-{key}.pickle"
