"""Frozen versions of the forecast, in data/releases/."""

import json
import re
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

import pandas as pd

from ballotbook import SEED, SIMS
from ballotbook.calendar import cycle_of, default_day, has_results, live_cycle
from ballotbook.election.run import run
from ballotbook.election.tables import write_forecast
from ballotbook.errors import BallotBookError
from ballotbook.manifest import git, hashes, write_manifest
from ballotbook.output import swapped_in, write_tables
from ballotbook.paths import RELEASES
from ballotbook.publish.registry import BY_NAME
from ballotbook.publish.tables import backtest_tables
from ballotbook.races.design import WITHOUT_POLLS
from ballotbook.settings import cycle_setting


def write_release(version: str, home: Path = RELEASES) -> Path:
    """Write everything or nothing, from a committed tree whose fits are all current."""
    if not re.fullmatch(r"v\d+(\.\d+)*", version):
        raise BallotBookError(f"{version!r} is not a version. Write one like v1 or v1.1.")
    if (home / version).exists():
        raise BallotBookError(f"{version} exists, and a release never changes. Choose a new one.")
    _require_clean_tree()

    days = release_days(home)
    replays = [str(day) for day in days if has_results(cycle_of(day))]
    with swapped_in(home / version) as folder:
        for day in days:
            write_tables({"fundamentals": run(day, design=WITHOUT_POLLS).races}, folder / str(day))
            write_forecast(run(day), folder / str(day), compact=True)
        write_tables(backtest_tables(), folder / "backtest")
        built = datetime.now(UTC).date().isoformat()
        facts = {"version": version, "built": built, "as_of": [str(day) for day in days]}
        write_manifest(folder, facts | {"replays": replays, "seed": SEED, "sims": SIMS})
    return home / version


def release_days(home: Path = RELEASES) -> list[date]:
    """The live cycle's day, and those of its `release_days` that no release holds yet."""
    frozen = {day for manifest in manifests(home) for day in manifest["as_of"]}
    asked = cycle_setting(live_cycle(), "release_days", [])
    return sorted({default_day(), *(day for day in asked if str(day) not in frozen)})


def manifests(home: Path = RELEASES) -> list[dict[str, Any]]:
    """Every release's manifest, oldest first."""
    found = [json.loads(p.read_text(encoding="utf-8")) for p in home.glob("v*/manifest.json")]
    return sorted(found, key=lambda m: [int(part) for part in m["version"][1:].split(".")])


def released_tables(version: str, day: date, home: Path = RELEASES) -> dict[str, pd.DataFrame]:
    paths = (home / version / str(day)).glob("*.csv")
    return {path.stem: pd.read_csv(path, dtype={"fips": str}) for path in paths}


def altered_files(folder: Path) -> list[str]:
    """The files of a release that were changed, added or removed since its manifest was written."""
    manifest = folder / "manifest.json"
    recorded = json.loads(manifest.read_text(encoding="utf-8"))["outputs"]
    present = hashes((p for p in folder.rglob("*") if p.is_file() and p != manifest), folder)
    return sorted(name for name in recorded | present if recorded.get(name) != present.get(name))


def _require_clean_tree() -> None:
    status = git("status", "--porcelain")
    if status is None:
        raise BallotBookError("A release records its commit, so make it in a git checkout.")
    if status:
        raise BallotBookError(f"Commit or remove these changes before a release:\n{status}")

    if stale := [name for name, artifact in BY_NAME.items() if not artifact.is_current()]:
        raise BallotBookError(f"Stale: {', '.join(stale)}. Run `ballotbook fit`, and commit.")
