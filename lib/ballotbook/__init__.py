"""Ballot Book: a forecast of US elections, county turnout first."""

from importlib import import_module
from typing import Any

from ballotbook.errors import BallotBookError

SIMS = 20_000
SEED = 2026

__all__ = [
    "BallotBookError", "design", "experiment", "forecast", "posterior", "priors", "score",
    "swing", "training_tables",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    """The interface of `api`, imported at its first use so that `--help` waits for nothing."""
    if name not in __all__:
        raise AttributeError(f"module 'ballotbook' has no attribute {name!r}")
    return getattr(import_module("ballotbook.api"), name)


def __dir__() -> list[str]:
    return __all__
