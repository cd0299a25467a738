"""What the project computes, kept in data/fitted/ under keys that notice change."""

import json
import logging
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import pandas as pd

from ballotbook.fingerprint import digest, hash_files, hash_modules, hash_readers, hash_tables
from ballotbook.paths import fitted_folder

type Tables = dict[str, pd.DataFrame]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Artifact:
    """Tables that are slow to make, or that need sources which may not be at hand.

    Its key has three parts. The *recipe* is its settings, the text of the modules in `code`, and
    the keys of the artifacts it `needs`. The *inputs* are a hash of the tables it was built from.
    The *readers* are the code, pins and corrections behind those tables: when only they have
    changed, the inputs are made again, and the artifact is rebuilt only if they differ.
    """

    name: str
    inputs: Callable[[], Tables]
    build: Callable[[Tables], Tables]
    code: tuple[str, ...] = ()
    settings: object = None
    needs: tuple["Artifact", ...] = ()
    watches: tuple[Path, ...] = ()  # files behind the inputs that `hash_readers` leaves out

    @property
    def folder(self) -> Path:
        return fitted_folder() / self.name

    def load(self) -> Tables:
        """The stored tables, built first if they are missing or stale."""
        self.refresh()
        return {path.stem: pd.read_parquet(path) for path in sorted(self.folder.glob("*.parquet"))}

    def stored_key(self) -> dict[str, str]:
        path = self.folder / "key.json"
        return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}

    def is_current(self) -> bool:
        """Answered without the sources."""
        # Most of a lineage shares its readers. They are hashed anew for each answer, since a
        # notebook's kernel can outlive an edit.
        hashed = cache(hash_readers)
        return all(
            (stored := artifact.stored_key()).get("recipe") == artifact._recipe()
            and stored.get("readers") == artifact._readers(hashed)
            for artifact in self.lineage().values()
        )

    def refresh(self) -> None:
        if self.is_current():
            return
        for need in self.needs:
            need.refresh()
        inputs = self.inputs()
        readers = self._readers(hash_readers)
        key = {"recipe": self._recipe(), "inputs": hash_tables(inputs), "readers": readers}
        stored = self.stored_key()
        if all(stored.get(part) == key[part] for part in ("recipe", "inputs")):
            _write_key(self.folder, key)
        else:
            log.info("Building %s", self.name)
            self._write(self.build(inputs), key)

    def inputs_match(self) -> bool:
        """Whether the sources still give the tables that it was built from."""
        return hash_tables(self.inputs()) == self.stored_key().get("inputs")

    def lineage(self) -> dict[str, "Artifact"]:
        """This artifact and all that it needs, each once."""
        found = {self.name: self}
        for need in self.needs:
            found |= need.lineage()
        return found

    def _recipe(self) -> str:
        upstream = (
            need.stored_key().get(part, "") for need in self.needs for part in ("recipe", "inputs")
        )
        return digest(hash_modules(self.code), repr(self.settings), *upstream)

    def _readers(self, hashed: Callable[[str], str]) -> str:
        function = self.inputs.func if isinstance(self.inputs, partial) else self.inputs
        readers = hashed(function.__module__)
        return digest(readers, hash_files(self.watches)) if self.watches else readers

    def _write(self, tables: Tables, key: dict[str, str]) -> None:
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.folder.parent, prefix=".") as scratch:
            finished = Path(scratch) / "finished"
            finished.mkdir()
            for name, table in tables.items():
                table.to_parquet(finished / f"{name}.parquet", compression="zstd")
            _write_key(finished, key)
            shutil.rmtree(self.folder, ignore_errors=True)
            finished.rename(self.folder)


def _write_key(folder: Path, key: dict[str, str]) -> None:
    (folder / "key.json").write_text(json.dumps(key, indent=2) + "\n", encoding="utf-8")
