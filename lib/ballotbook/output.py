"""The one writer of folders. It writes all or nothing, and destroys no file but its own."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from ballotbook.errors import BallotBookError
from ballotbook.manifest import MANIFEST, hashes, read_manifest
from ballotbook.paths import DATA


@contextmanager
def writing(out: Path, command: str, inputs: Iterable[Path | None] = ()) -> Iterator[Path]:
    """A scratch folder, whose files replace all that `command` wrote in `out` before.

    `forecast` records its files in its manifest, and any other command in a hidden one.
    """
    refuse_protected(out)
    out = out.resolve()
    record = MANIFEST if command == "forecast" else f".{command}.json"
    with _scratch(out / record) as folder:
        yield folder
        if not (folder / record).exists():
            written = {"outputs": hashes(folder.iterdir(), folder)}
            (folder / record).write_text(json.dumps(written, indent=2) + "\n", encoding="utf-8")
        new, own = {path.name for path in folder.iterdir()}, _own_files(out, record)
        given = [path for path in inputs if path and path.exists()]
        for path in (out / name for name in sorted(new | own) if (out / name).exists()):
            if any(map(path.samefile, given)):
                raise BallotBookError(
                    f"This would overwrite its input {path}: choose another --out."
                )
            if not own:
                raise BallotBookError(
                    f"{path} would be overwritten, and {out} has no record that `ballotbook "
                    f"{command}` wrote it. Move or delete the old files, or choose another --out."
                )
            if path.name not in own:
                raise BallotBookError(
                    f"{path} is not as `ballotbook {command}` wrote it, and would be overwritten. "
                    "Move it, or choose another --out."
                )
        try:
            _move_in(folder, out, own - new)
        finally:  # If a signal cuts the move short, this finishes it.
            _move_in(folder, out, own - new)


@contextmanager
def swapped_in(target: Path) -> Iterator[Path]:
    """A scratch folder that takes the place of one of the project's own, once it is finished."""
    with _scratch(target) as folder:
        yield folder
        target.parent.mkdir(parents=True, exist_ok=True)
        if target.exists():
            target.rename(folder.with_name("replaced"))
        folder.rename(target)


def replace_text(path: Path, text: str) -> None:
    """One of the project's own files, whole or not at all. One that would not change is left."""
    if path.exists() and path.read_bytes() == text.encode():
        return
    with _scratch(path) as folder:
        (folder / path.name).write_bytes(text.encode())
        path.parent.mkdir(parents=True, exist_ok=True)
        (folder / path.name).replace(path)


@contextmanager
def undone_on_error(paths: Iterable[Path]) -> Iterator[None]:
    before = {path: path.read_bytes() if path.exists() else None for path in paths}
    try:
        yield
    except BaseException:
        for path, content in before.items():
            if content is None:
                path.unlink(missing_ok=True)
            else:
                path.write_bytes(content)
        raise


def refuse_protected(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise BallotBookError(f"{out} is a file. Give a folder to write into.")
    for place in (out.resolve(), *out.resolve().parents):
        if {"version", "format"} <= read_manifest(place / MANIFEST).keys():
            raise BallotBookError(
                f"{place} is a release, which never changes: choose another folder."
            )
        if place.exists() and place.samefile(DATA):
            raise BallotBookError(f"{out} is among the project's own data: choose another folder.")


@contextmanager
def _scratch(target: Path) -> Iterator[Path]:
    """On the target's own disk, so that a move is a renaming."""
    home = next(place for place in target.absolute().parents if place.exists())
    with tempfile.TemporaryDirectory(dir=home, prefix=".unfinished-") as scratch:
        folder = Path(scratch) / "finished"
        folder.mkdir()
        yield folder


def _own_files(out: Path, record: str) -> set[str]:
    """A file that has been edited since is the user's."""
    if not (recorded := read_manifest(out / record).get("outputs")):
        return set()
    present = hashes((p for p in out.iterdir() if p.name in recorded and p.is_file()), out)
    return {record} | {name for name in present if present[name] == recorded[name]}


def _move_in(folder: Path, out: Path, outdated: Iterable[str]) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for name in outdated:
        (out / name).unlink(missing_ok=True)
    for path in folder.iterdir():
        path.replace(out / path.name)


def write_tables(tables: Mapping[str, pd.DataFrame], folder: Path) -> None:
    """Draws as Parquet, and the rest as CSV."""
    folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor() as threads:
        list(threads.map(_write_table, (folder / name for name in tables), tables.values()))


def _write_table(stem: Path, table: pd.DataFrame) -> None:
    if stem.name in ("draws", "winners"):
        table.to_parquet(f"{stem}.parquet", index=False, **_packing(table))
    else:
        # Adding nought turns -0.0 into 0.0.
        rounded = table.assign(**table.select_dtypes("float").round(6) + 0.0)
        rounded.to_csv(f"{stem}.csv", index=False, lineterminator="\n")


def _packing(table: pd.DataFrame) -> dict[str, object]:
    """Dictionaries shrink rounded draws, but only slow down the writing of unrounded ones."""
    few_values = table.iloc[:, 0].nunique() < 0.8 * len(table)
    return {"compression": "zstd" if few_values else None, "use_dictionary": few_values}


def as_text(typed: pd.Series) -> pd.Series:
    """A leading apostrophe stops a spreadsheet from running text as a formula.

    A spreadsheet that splits on semicolons or tabs would find the start of a cell after one too.
    """
    typed = typed.astype(str)
    risky = typed.str.contains(r"[=+\-@]")  # A quick first look, since there may be millions.
    safe = typed[risky].str.replace(r"(^|[;\t])(?=[\s\"]*[=+\-@])", r"\1'", regex=True)
    return typed.mask(risky, safe)
