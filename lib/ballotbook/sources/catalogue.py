"""The pins and credits in data/sources.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache

from ballotbook.paths import DATA


@dataclass(frozen=True)
class Source:
    """One file, or a family of files, at one commit of a public repository."""

    id: str
    repo: str
    commit: str
    publisher: str
    licence: str
    files: dict[str, str]  # path in the repository -> SHA-256


@cache
def catalogue() -> dict[str, Source]:
    entries = tomllib.loads((DATA / "sources.toml").read_text(encoding="utf-8"))
    return {
        name: Source(
            id=name,
            repo=entry["repo"],
            commit=entry["commit"],
            publisher=entry["publisher"],
            licence=entry["licence"],
            files=entry.get("files") or {entry["path"]: entry["sha256"]},
        )
        for name, entry in entries.items()
    }
