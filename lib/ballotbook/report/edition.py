"""The one forecast that every chapter of a rendering describes."""

import pickle
from datetime import date
from importlib.metadata import version
from pathlib import Path

from ballotbook.fingerprint import digest, hash_files
from ballotbook.forecast.result import Forecast
from ballotbook.paths import DATA, PACKAGE, fitted_folder

# Chapters run in the book's folder, and put here what the site and the PDF link to.
GENERATED = Path("generated")
VERSION = version("ballotbook")


def forecast(as_of: date | str) -> Forecast:
    """Each chapter has a kernel of its own, so the first to ask saves the draws for the rest."""
    day = date.fromisoformat(str(as_of))
    if not _saved_at(day).exists():
        from ballotbook.pipeline.forecast import run  # Slow to import, and seldom needed.

        result = run(day)
        GENERATED.mkdir(exist_ok=True)
        for earlier in GENERATED.glob(f"forecast-{day}-*"):
            earlier.unlink()
        unfinished = GENERATED / "unfinished"
        unfinished.write_bytes(pickle.dumps(result))
        unfinished.replace(_saved_at(day))
        return result
    return pickle.loads(_saved_at(day).read_bytes())


def _saved_at(day: date) -> Path:
    """Any change to the code, the data or the fits gives another name."""
    code = [path for path in PACKAGE.rglob("*.py") if path.parent.name != "report"]
    data = [*DATA.glob("*.toml"), *DATA.glob("*/*.csv"), *fitted_folder().rglob("key.json")]
    key = digest(hash_files([*code, *data]), version("numpy"), version("pandas"))
    return GENERATED / f"forecast-{day}-{key}.pickle"
