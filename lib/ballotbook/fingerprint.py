"""Hashes of code, files and tables, which tell whether something stored is still current."""

import ast
import hashlib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import pandas as pd

from ballotbook.paths import DATA, PACKAGE


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


def hash_files(paths: Iterable[Path]) -> str:
    """Read as text, so that a checkout's line endings do not matter."""
    return digest(*(path.read_text(encoding="utf-8") for path in sorted(paths)))


def hash_tables(tables: Mapping[str, pd.DataFrame]) -> str:
    return digest(
        *(name + _coarse(tables[name]).to_csv(lineterminator="\n") for name in sorted(tables))
    )


def _coarse(table: pd.DataFrame) -> pd.DataFrame:
    """The last bits of a float differ between processors, and reach further up a large one."""
    floats = table.select_dtypes("floating").astype(float)
    table = table.copy()
    # Adding zero turns −0 into 0.
    table[floats.columns] = floats.round(6).where(floats.abs() < 100, floats.round(2)) + 0.0
    return table


@cache
def module_path(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")


@cache
def _imports(module: str) -> frozenset[str]:
    names: set[str] = set()
    for node in ast.walk(ast.parse(module_path(module).read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module:
            names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)}
    return frozenset(n for n in names if n.startswith("ballotbook.") and module_path(n).exists())


@cache
def with_imports(*modules: str) -> tuple[str, ...]:
    """These modules and every module of ours that they import, directly or not."""
    found: set[str] = set()
    waiting = set(modules)
    while waiting:
        module = waiting.pop()
        found.add(module)
        waiting |= _imports(module) - found
    return tuple(sorted(found))


def hash_modules(modules: Iterable[str]) -> str:
    return hash_files(module_path(module) for module in modules)


def hash_readers(module: str) -> str:
    """Everything that decides which tables `module` reads: its readers, pins and corrections."""
    readers = {module} | {
        name for name in with_imports(module) if name.split(".")[1] in ("sources", "history")
    }
    code = "".join(module_path(name).read_text(encoding="utf-8") for name in readers)
    # Polls, ratings and results of 2026 are read afresh on every run, so they make nothing stale.
    ballot = [
        path
        for path in (DATA / "2026").glob("*.csv")
        if not any(live in path.name for live in ("polls", "ratings", "results", "ballots"))
    ]
    named = [path for path in [*ballot, *DATA.glob("corrections/*.csv")] if path.stem in code]
    return digest(hash_modules(readers), hash_files([DATA / "sources.toml", *named]))
