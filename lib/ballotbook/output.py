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

# Version 1.0.0 kept no record of what these commands wrote, so a file is known by its opening.
_RACE = "race_id,office,state,dem_side,rep_side,dem_win_prob,dem_share,share_lo80,share_hi80,winner"
_DISTRICT = "district,voters,ballots,ballots_lo80,ballots_hi80,win_number,ballots_p95,last_ballots"
UNRECORDED = {
    "backtest": {
        "backtest_races.csv": "model,as_of,race_id,dem_win_prob,dem_share,share_lo80,share_hi80,",
        "backtest_seats.csv": "model,as_of,office,dem_seats,seats_lo80,seats_hi80,actual_seats,",
        "backtest_turnout.csv": "model,year,fips,turnout,turnout_lo80,turnout_hi80,actual,crps,",
    },
    "score": {
        "by_place.csv": "level,place,state,name,cvap,turnout,turnout_lo80,turnout_hi80,provisional",
        "by_race.csv": _RACE,
        "calibration.csv": "forecast,observed,count\n",
        "left_out.csv": "id,reason\n",
        "misses.csv": _RACE,
        "scores.csv": "office,races,brier,log_loss,share_mae,coverage80,counted,wrong_calls,",
        "turnout_scores.csv": "level,places,mae,weighted_mae,mean_error,coverage80,provisional\n",
    },
    "win-number": {
        "districts.csv": f"{_DISTRICT}\n",
        "past_elections.csv": f"election,{_DISTRICT},actual\n",
        "report.html": "style-src 'unsafe-inline'\">\n<title>Win numbers for ",
        "voter_probabilities.csv": "voter_id,district,probability\n",
    },
}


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
        new, own = {path.name for path in folder.iterdir()}, _own_files(out, command, record)
        given = [path for path in inputs if path and path.exists()]
        for path in (out / name for name in sorted(new | own) if (out / name).exists()):
            if any(map(path.samefile, given)):
                raise BallotBookError(
                    f"This would overwrite its input {path}: choose another --out."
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


def _own_files(out: Path, command: str, record: str) -> set[str]:
    """A file that has been edited since is the user's."""
    if recorded := read_manifest(out / record).get("outputs"):
        present = hashes((p for p in out.iterdir() if p.name in recorded and p.is_file()), out)
        return {record} | {name for name in present if present[name] == recorded[name]}
    openings = UNRECORDED.get(command, {}).items()
    return {name for name, opening in openings if _opens_with(out / name, opening)}


def _opens_with(path: Path, opening: str) -> bool:
    if not path.is_file():
        return False
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        start = file.read(500)
    return opening in start if path.suffix == ".html" else start.startswith(opening)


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
