"""The files that the commands write."""

import hashlib
import json
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from ballotbook.errors import BallotBookError
from ballotbook.forecast.result import Forecast
from ballotbook.paths import DATA, fitted_folder

FORMAT = 1
PACKAGES = ("ballotbook", "numpy", "scipy", "pandas", "pymc", "pytensor", "nutpie", "arviz")
# All 20,000 draws take 40 MB, so a release or the site keeps a quarter, to a hundredth of a point.
KEPT_DRAWS = 5000


@contextmanager
def all_or_nothing(folder: Path) -> Iterator[Path]:
    """A scratch folder, whose files move into `folder` only once all of them are written."""
    if folder.exists() and not folder.is_dir():
        raise BallotBookError(f"{folder} is a file. Give a folder to write into.")
    folder = folder.resolve()
    home = next(place for place in (folder, *folder.parents) if place.exists())
    with tempfile.TemporaryDirectory(dir=home, prefix=".unfinished-") as scratch:
        finished = Path(scratch) / "finished"
        finished.mkdir()
        yield finished
        if folder.exists():
            for path in finished.iterdir():
                path.replace(folder / path.name)
        else:
            folder.parent.mkdir(parents=True, exist_ok=True)
            finished.rename(folder)


def write_tables(tables: Mapping[str, pd.DataFrame], folder: Path) -> None:
    """Draws as Parquet, and the rest as CSV."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        if name in ("draws", "winners"):
            table.to_parquet(folder / f"{name}.parquet", index=False, **_packing(table))
        else:
            rounded = table.round(dict.fromkeys(table.select_dtypes("float"), 6))
            rounded.to_csv(folder / f"{name}.csv", index=False, lineterminator="\n")


def forecast_tables(forecast: Forecast, compact: bool = False) -> dict[str, pd.DataFrame]:
    tables = {
        "races": forecast.races,
        "counties": forecast.counties,
        "states": forecast.states,
        "chambers": forecast.chambers,
        "draws": forecast.shares.head(KEPT_DRAWS).round(4) if compact else forecast.shares,
        "winners": forecast.winners.head(KEPT_DRAWS) if compact else forecast.winners,
    }
    return {name: table for name, table in tables.items() if not table.empty}


def write_forecast(
    forecast: Forecast, folder: Path, compact: bool = False, user_files: Iterable[Path] = ()
) -> None:
    """`compact` keeps only the first draws, rounded."""
    write_tables(forecast_tables(forecast, compact), folder)
    run = {"as_of": str(forecast.as_of), "seed": forecast.seed, "sims": len(forecast.shares)}
    write_manifest(folder, run, user_files)


def write_manifest(
    folder: Path, run: Mapping[str, object], user_files: Iterable[Path] = ()
) -> None:
    """What is needed to make these files again, and the hash of each."""
    inputs = [DATA / "sources.toml", *DATA.glob("2026/*.csv"), *DATA.glob("corrections/*.csv")]
    fitted = fitted_folder()
    manifest = {
        "format": FORMAT,
        **run,
        "commit": git("rev-parse", "HEAD"),
        "packages": {name: version(name) for name in PACKAGES},
        "inputs": hashes(inputs, DATA),
        "user_files": {path.name: sha256(path) for path in user_files},
        "fitted": hashes(fitted.rglob("*.parquet"), fitted),
        "outputs": hashes((path for path in folder.rglob("*") if path.is_file()), folder),
    }
    text = json.dumps(manifest, indent=2) + "\n"
    (folder / "manifest.json").write_text(text, encoding="utf-8", newline="\n")


def git(*arguments: str) -> str | None:
    """Git's answer, or None where the package does not run from a checkout."""
    if not (DATA.parent / ".git").exists():
        return None
    answer = subprocess.run(["git", *arguments], cwd=DATA, capture_output=True, text=True)
    return answer.stdout.strip() if answer.returncode == 0 else None


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def hashes(paths: Iterable[Path], root: Path) -> dict[str, str]:
    return {path.relative_to(root).as_posix(): sha256(path) for path in sorted(paths)}


def _packing(table: pd.DataFrame) -> dict[str, object]:
    """Dictionaries shrink rounded draws, but only slow down the writing of unrounded ones."""
    few_values = table.iloc[:, 0].nunique() < 0.8 * len(table)
    return {"compression": "zstd" if few_values else None, "use_dictionary": few_values}
