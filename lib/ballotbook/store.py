"""Tables that are slow to make, kept under keys that notice every change that could alter them."""

import functools
import json
import logging
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock

from ballotbook import reads
from ballotbook.errors import BallotBookError
from ballotbook.fingerprint import digest, hash_code, hash_tables, sha256
from ballotbook.output import swapped_in
from ballotbook.paths import DATA, cache_folder, fitted_folder

type Tables = dict[str, pd.DataFrame]
type Key = dict[str, Any]

KEY_FILE = "key.json"
log = logging.getLogger(__name__)
_being_made: ContextVar["Artifact | None"] = ContextVar("being_made", default=None)


def as_given(tables: Tables) -> Tables:
    return tables


def no_inputs() -> Tables:
    return {}


@dataclass(frozen=True)
class Artifact:
    """A folder of tables, made by `build(inputs())`. Settings are bound in with `partial`.

    Its key records the `recipe` (the code that `build` reaches, and the files of the artifacts
    that it needs), a hash of the `inputs`, the `readers` (the code that `inputs` reaches), what
    each of the two read from data/, and the hash of each stored file. When only the readers or
    what they read has changed, the inputs are made again, and nothing is built unless they differ.

    `needs` lets many be built side by side. Loading one that it leaves out is an error.
    """

    name: str
    inputs: Callable[[], Tables] = no_inputs
    build: Callable[[Tables], Tables] = as_given
    needs: tuple["Artifact", ...] = ()
    committed: bool = True  # or else kept in the user's cache

    @property
    def folder(self) -> Path:
        return (fitted_folder() if self.committed else cache_folder() / "tables") / self.name

    def load(self) -> Tables:
        """The stored tables, built first if they are missing, stale or damaged."""
        maker = _being_made.get()
        if maker and self.committed and self.name not in maker.lineage():
            raise RuntimeError(f"{maker.name} loads {self.name}, so it must list it in `needs`.")
        self.refresh()
        key = self.stored_key()
        tables = {Path(name).stem: pd.read_parquet(self.folder / name) for name in key["files"]}
        if key != self.stored_key():  # Another process has just replaced it.
            return self.load()
        if not self.committed:  # It is in nobody's `needs`, so its reads count as its caller's.
            reads.note(key["readers_read"])
            reads.note(key["build_read"])
        return tables

    def stored_key(self) -> Key:
        try:
            key = json.loads((self.folder / KEY_FILE).read_bytes())
        except (OSError, ValueError):
            return {}
        parts = ("readers_read", "build_read", "files")
        is_whole = isinstance(key, dict) and all(isinstance(key.get(p), dict) for p in parts)
        return key if is_whole else {}

    def is_current(self) -> bool:
        """Answered without the sources."""
        keys = [(artifact, artifact.stored_key()) for artifact in self.lineage().values()]
        # They read much the same files, so each is hashed once.
        read = {state for _, key in keys for state in key.get("readers_read", {}).items()}
        return read == reads.states(dict(read)).items() and all(
            artifact._is_built(key) and key.get("readers") == hash_code(artifact.inputs)
            for artifact, key in keys
        )

    def refresh(self) -> None:
        if self.is_current():
            return
        for need in self.needs:
            need.refresh()
        with FileLock(cache_folder() / "locks" / digest(str(self.folder))):
            if not self.is_current():  # Another process may have made it meanwhile.
                self._make()

    def inputs_match(self) -> bool:
        """Whether the sources still give the tables that it was built from."""
        return hash_tables(self.inputs()) == self.stored_key().get("inputs")

    def lineage(self) -> dict[str, "Artifact"]:
        """This artifact and all that it needs, each once."""
        found, waiting = {self.name: self}, [self]
        while waiting:
            new = {need.name: need for need in waiting.pop().needs if need.name not in found}
            found |= new
            waiting += new.values()
        return found

    def _is_built(self, key: Key) -> bool:
        return (
            key.get("recipe") == self._recipe()
            and reads.unchanged(key["build_read"])
            and key["files"] == _hashes(self.folder)
        )

    def _recipe(self) -> str:
        needed = sorted(self.lineage().items())
        files = (repr(need.stored_key().get("files")) for _, need in needed if need is not self)
        return digest(hash_code(self.build), *files)

    def _make(self) -> None:
        inputs, readers_read = _traced(self, self.inputs)
        stored = self.stored_key()
        key = {
            "recipe": self._recipe(),
            "inputs": hash_tables(inputs),
            "readers": hash_code(self.inputs),
            "readers_read": readers_read,
        }
        if self._is_built(stored) and stored.get("inputs") == key["inputs"]:
            _write_key(self.folder, stored | key)
            return
        if self._is_foreign():
            raise BallotBookError(f"{self.folder} holds files that are not the store's: move them.")
        log.info("Building %s", self.name if self.committed else self.name.partition("-")[0])
        tables, build_read = _traced(self, functools.partial(self.build, inputs))
        if key["recipe"] != self._recipe():  # Something that it needs was rebuilt meanwhile.
            key["recipe"] = reads.UNSETTLED
        with swapped_in(self.folder) as folder:
            for name, table in tables.items():
                packing = "zstd" if self.committed else None
                table.to_parquet(folder / f"{name}.parquet", compression=packing)
            _write_key(folder, key | {"build_read": build_read, "files": _hashes(folder)})

    def _is_foreign(self) -> bool:
        """Outside the project's own folders, tables with no key beside them are somebody's."""
        files = [path for path in self.folder.glob("[!.]*") if path.name != KEY_FILE]
        is_ours = not self.committed or self.folder.is_relative_to(DATA)
        may_hold_tables = is_ours or (self.folder / KEY_FILE).exists()
        return any(path.suffix != ".parquet" or not may_hold_tables for path in files)


def _traced[T](maker: Artifact, make: Callable[[], T]) -> tuple[T, reads.States]:
    """What `make` gives, and what it read from data/ on the way."""
    token = _being_made.set(maker)
    try:
        with reads.noting() as read:
            made = make()
    finally:
        _being_made.reset(token)
    return made, dict(sorted(read.items()))


def _hashes(folder: Path) -> dict[str, str]:
    return {path.name: sha256(path) for path in sorted(folder.glob("*.parquet"))}


def _write_key(folder: Path, key: Key) -> None:
    (folder / KEY_FILE).write_text(json.dumps(key, indent=1) + "\n", "utf-8", newline="\n")


def remembered[**P, T](make: Callable[P, T]) -> Callable[P, T]:
    """`functools.cache` for a function that reads data/, until something that it read is edited.

    Each caller inherits its reads. It may not load a committed artifact, which could go stale
    behind it.
    """
    memory: dict[Hashable, tuple[T, reads.States]] = {}

    @functools.wraps(make)
    def again(*args: P.args, **kwargs: P.kwargs) -> T:
        call = (args, *kwargs.items())
        if call not in memory or not reads.unchanged(memory[call][1]):
            maker = Artifact(make.__name__)
            memory[call] = _traced(maker, functools.partial(make, *args, **kwargs))
        value, read = memory[call]
        reads.note(read)
        return value

    return again


def cached[**P](make: Callable[P, pd.DataFrame]) -> Callable[P, pd.DataFrame]:
    """Keep a table in the user's cache, since some sources take a minute to parse."""

    @remembered
    def stored(*args: Any, **kwargs: Any) -> pd.DataFrame:
        build = functools.partial(_one_table, make, args, **kwargs)
        name = f"{make.__name__}-{hash_code(build)}"
        return Artifact(name, build=build, committed=False).load()["table"]

    @functools.wraps(make)
    def table(*args: P.args, **kwargs: P.kwargs) -> pd.DataFrame:
        return stored(*args, **kwargs).copy()

    return table


def _one_table(make: Callable[..., pd.DataFrame], args: tuple, _: Tables, **kwargs: Any) -> Tables:
    return {"table": make(*args, **kwargs)}
