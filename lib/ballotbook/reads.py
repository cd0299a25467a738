"""The door to data/. It notes what is read, so that a stored result knows what it rests on."""

import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from copy import deepcopy
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from ballotbook.errors import BallotBookError
from ballotbook.fingerprint import digest, sha256
from ballotbook.paths import DATA

type States = dict[str, str]  # by the name of each thing read, a hash of what it held

PIN, LISTING = "pin:", "list:"
# The state of something that was edited while it was in use. Nothing on disk ever matches it.
UNSETTLED = "unsettled"
_noted: ContextVar[States | None] = ContextVar("noted", default=None)


def data_file(name: str) -> Path:
    """A file of the project's, such as `corrections/returns.csv`. It need not exist."""
    _note_now(name)
    return DATA / name


def data_files(pattern: str) -> list[str]:
    """The names that match. What is noted is the list, and not what the files hold."""
    _note_now(LISTING + pattern)
    return _matches(pattern)


def setting(name: str, key: str) -> Any:
    """One value of a TOML file, or None. Its comments and its other values count for nothing."""
    _note_now(f"{name}#{key}")
    return deepcopy(_toml(name).get(key))


def setting_names(name: str) -> list[str]:
    _note_now(name)
    return list(_toml(name))


def pin(source_id: str) -> dict[str, Any]:
    _note_now(PIN + source_id)
    return pins()[source_id]


@cache  # Like the code, the pins are read once in a process, and its keys describe that reading.
def pins() -> dict[str, dict[str, Any]]:
    """By source id, with each one's paths and their SHA-256 in `files`."""
    return {
        name: entry | {"files": entry.get("files") or {entry["path"]: entry["sha256"]}}
        for name, entry in _toml("sources.toml").items()
    }


def note(read: Mapping[str, str]) -> None:
    """Count these as read, each in the state that it had then."""
    if (noted := _noted.get()) is not None:
        for name, state in read.items():
            if noted.setdefault(name, state) != state:
                noted[name] = UNSETTLED


@contextmanager
def noting() -> Iterator[States]:
    """All that is read inside, which is kept from any outer `noting`."""
    noted: States = {}
    token = _noted.set(noted)
    try:
        yield noted
        note(states(noted))  # A file may have been edited between its note and its reading.
    finally:
        _noted.reset(token)


def states(names: Iterable[str]) -> States:
    """A hash of each as it now stands."""
    return {name: _state(name) for name in sorted(names)}


def unchanged(read: Mapping[str, str]) -> bool:
    return all(_state(name) == state for name, state in read.items())


def _note_now(name: str) -> None:
    if _noted.get() is not None:
        note(states([name]))


def _state(name: str) -> str:
    if name.startswith(PIN):
        return digest(*pins().get(name.removeprefix(PIN), {}).get("files", {}).values())
    if name.startswith(LISTING):
        return digest(*_matches(name.removeprefix(LISTING)))
    file, _, key = name.partition("#")
    if not (DATA / file).is_file():
        return "absent"
    return digest(repr(_toml(file).get(key)) if key else sha256(DATA / file))


def _matches(pattern: str) -> list[str]:
    return sorted(path.relative_to(DATA).as_posix() for path in DATA.glob(pattern))


def _toml(name: str) -> dict[str, Any]:
    try:
        return _parsed((DATA / name).read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise BallotBookError(f"data/{name} cannot be read: {error}.") from error


_parsed = lru_cache(tomllib.loads)
