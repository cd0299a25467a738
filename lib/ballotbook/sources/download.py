"""The pins in data/sources.toml, and their hash-checked downloads into the user's cache."""

import os
import shutil
import tempfile
from dataclasses import dataclass, fields
from pathlib import Path
from urllib.parse import quote

from ballotbook.errors import BallotBookError
from ballotbook.fingerprint import sha256
from ballotbook.paths import cache_folder
from ballotbook.reads import pin, pins

GITHUB = "https://raw.githubusercontent.com"


@dataclass(frozen=True)
class Source:
    """One file, or a family of files, at one commit of a public repository."""

    id: str
    name: str
    repo: str
    commit: str
    publisher: str
    licence: str
    files: dict[str, str]  # path in the repository -> SHA-256


def pinned(source_id: str) -> Source:
    entry = pin(source_id)
    return Source(source_id, *(entry[field.name] for field in fields(Source)[1:]))


def catalogue() -> dict[str, Source]:
    return {source_id: pinned(source_id) for source_id in pins()}


class SourceError(BallotBookError):
    """A pinned file could not be had."""


def fetch(source_id: str, path: str | None = None) -> Path:
    """The local copy of a pinned file. `path` chooses one file of a family."""
    source = pinned(source_id)
    return download(source, path or next(iter(source.files)))


def pinned_files(with_tidied: bool = False) -> list[tuple[Source, str]]:
    """Those that a refit reads, and if asked, those behind the tidy tables in data/ too."""
    wanted = [name for name in pins() if with_tidied or "tidied" not in pin(name)]
    return [(source, path) for source in map(pinned, wanted) for path in source.files]


def sources_at_hand(with_tidied: bool = False) -> bool:
    """Whether they can all be read without asking GitHub."""
    return bool(os.environ.get("BALLOTBOOK_MIRROR")) or all(
        _cached(source, path).exists() for source, path in pinned_files(with_tidied)
    )


def download(source: Source, path: str) -> Path:
    """A file takes its place in the cache only once it is whole and matches its hash."""
    target = _cached(source, path)
    if target.is_file() and sha256(target) == source.files[path]:
        return target
    from ballotbook.sources import transfer  # noqa: PLC0415 (slow to import, and seldom needed)

    base = (os.environ.get("BALLOTBOOK_MIRROR") or GITHUB).rstrip("/")
    location = f"{source.repo}/{source.commit}/{path}"
    remote = base.startswith(("http://", "https://"))
    origin = f"{base}/{quote(location) if remote else location}"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            copy = Path(scratch) / target.name
            (transfer.get if remote else shutil.copyfile)(origin, copy)
            if sha256(copy) != source.files[path]:
                raise ValueError
            return copy.replace(target)
    except (OSError, ValueError) as error:
        raise SourceError(f"Source {source.id} ({origin}): {transfer.explain(error)}.") from error


def _cached(source: Source, path: str) -> Path:
    return cache_folder() / "sources" / source.repo / source.commit / path
