"""Tidy tables kept in the user's cache, since some sources take a minute to parse."""

import functools
import os
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from ballotbook.fingerprint import digest, hash_readers
from ballotbook.paths import cache_folder


def cached[**P](build: Callable[P, pd.DataFrame]) -> Callable[P, pd.DataFrame]:
    """Keep a table until its code, the code it imports, the pins or the corrections change."""

    @functools.cache
    def read(*args: P.args, **kwargs: P.kwargs) -> pd.DataFrame:
        key = digest(hash_readers(build.__module__), repr(args), repr(kwargs))
        path = cache_folder() / "tables" / f"{build.__module__}.{build.__name__}-{key}.parquet"
        if not path.exists():
            write_whole(build(*args, **kwargs), path)
        return pd.read_parquet(path)

    @functools.wraps(build)
    def table(*args: P.args, **kwargs: P.kwargs) -> pd.DataFrame:
        return read(*args, **kwargs).copy()  # type: ignore[arg-type]

    return table


def write_whole(table: pd.DataFrame, path: Path) -> None:
    """An interruption leaves no half-written table under its real name."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_suffix(f".{os.getpid()}.part")
    table.to_parquet(unfinished)
    unfinished.replace(path)
