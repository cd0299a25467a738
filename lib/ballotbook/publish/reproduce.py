"""Refit everything from the sources, and compare it with what is committed and released."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from ballotbook.calendar import REPLAY_CYCLE, default_day, election_eve
from ballotbook.election import backtest
from ballotbook.election.run import run
from ballotbook.election.tables import forecast_tables
from ballotbook.errors import BallotBookError
from ballotbook.output import refuse_protected
from ballotbook.paths import fitted_folder
from ballotbook.publish import releases
from ballotbook.publish.registry import ARTIFACTS, STUDIES, refresh_all
from ballotbook.stats import agreement
from ballotbook.store import KEY_FILE, Tables


def refit_and_compare(work: Path, studies: bool) -> None:
    if work.resolve() == fitted_folder().resolve():
        raise BallotBookError("--work must not be the folder of the committed fits.")
    refuse_protected(work)
    if work.exists() and any(work.glob("[!.]*")) and not any(work.rglob(KEY_FILE)):
        raise BallotBookError(f"{work} holds other files: give --work an empty folder.")
    artifacts = (*ARTIFACTS, *(STUDIES if studies else ()))
    if stale := [artifact.name for artifact in artifacts if not artifact.is_current()]:
        raise BallotBookError(f"Stale: {', '.join(stale)}. Run `ballotbook fit` first.")
    with _fitted_in(work):
        refresh_all(artifacts)
        refitted, new_forecasts, new_backtest = _results()
        new_keys = [artifact.stored_key() for artifact in artifacts]
    committed, old_forecasts, old_backtest = _results()

    gaps = [agreement.fit_gap(name, fit, refitted[name]) for name, fit in committed.items()]
    worst, size, allowed = max(gaps, key=lambda gap: gap[1])
    gaps = [(f"{len(gaps)} fits, in posterior SDs (worst: {worst})", size, allowed)]
    # Some inputs are made with earlier fits, which differ a little between processors. So a key
    # that differs is tried again on the committed fits, where only the sources could explain it.
    suspects = [a for a, key in zip(artifacts, new_keys, strict=True) if a.stored_key() != key]
    differing = [artifact.name for artifact in suspects if not artifact.inputs_match()]
    title = " ".join([f"{len(artifacts)} artifacts: inputs that differ", *differing])
    gaps.append((title, len(differing), 0))
    gaps.append(agreement.backtest_gap(old_backtest, new_backtest))
    for day, forecast in new_forecasts.items():
        found = agreement.forecast_gaps(old_forecasts[day], forecast)
        gaps += [(f"{day}, {name}", gap, allowed) for name, gap, allowed in found]
    agrees = _report("What is committed", gaps)
    # A release is a frozen record, which a later model need not match.
    for manifest in releases.manifests():
        day = _compared_on(manifest)
        released = releases.released_tables(manifest["version"], day)
        gaps = agreement.forecast_gaps(released, new_forecasts[day])
        _report(f"Release {manifest['version']}, on {day}", gaps)
    if not agrees:
        raise BallotBookError(f"The new fits in {work} do not agree with the committed ones.")


def _compared_on(manifest: dict[str, Any]) -> date:
    """A finished election's folder no longer changes, so its eve is the fairer test."""
    eve = str(election_eve(REPLAY_CYCLE))
    return date.fromisoformat(eve if eve in manifest["as_of"] else max(manifest["as_of"]))


def _results() -> tuple[dict[str, Tables], dict[date, Tables], pd.DataFrame]:
    stored = {artifact.name: artifact.load() for artifact in ARTIFACTS}
    fits = {name: tables for name, tables in stored.items() if "diagnostics" in tables}
    days = sorted({default_day(), *map(_compared_on, releases.manifests())})
    return fits, {day: forecast_tables(run(day)) for day in days}, backtest.backtest("races")


def _report(title: str, gaps: list[agreement.Gap]) -> bool:
    agrees = all(gap <= allowed for _, gap, allowed in gaps)
    print(f"\n{title}: {'agrees' if agrees else 'DIFFERS'}")
    for name, gap, allowed in gaps:
        print(f"  {name:<58} {gap:8.4f}  (allowed {allowed:g})")
    return agrees


@contextmanager
def _fitted_in(folder: Path) -> Iterator[None]:
    """Through the environment, so that worker processes follow."""
    before = str(fitted_folder())
    os.environ["BALLOTBOOK_FITTED"] = str(folder.resolve())
    try:
        yield
    finally:
        os.environ["BALLOTBOOK_FITTED"] = before
