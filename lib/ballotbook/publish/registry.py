"""Every stored artifact, and how to bring many up to date."""

import logging
import multiprocessing
import os
import time
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait

from ballotbook.election import (
    backtest,
    checks,
    ledger,
    national_votes,
    replay,
    run,
    turnout_backtest,
    votes_backtest,
)
from ballotbook.publish import audit
from ballotbook.rivals import combining, peers, presidency
from ballotbook.rivals.binomial import fits as binomial
from ballotbook.rivals.two_step import fits as two_step
from ballotbook.store import Artifact
from ballotbook.turnout import fits as turnout_fits
from ballotbook.voters import fits as voter_fits

log = logging.getLogger(__name__)


_SUBJECTS = (
    audit, turnout_fits, voter_fits, run, backtest, checks, ledger, national_votes,
    replay, turnout_backtest, combining, peers, presidency, binomial, two_step, votes_backtest,
)  # fmt: skip
# The published models, and the studies that chose them.
ARTIFACTS = tuple(a for subject in _SUBJECTS for a in getattr(subject, "ARTIFACTS", ()))
STUDIES = tuple(a for subject in _SUBJECTS for a in getattr(subject, "STUDIES", ()))
BY_NAME = {artifact.name: artifact for artifact in (*ARTIFACTS, *STUDIES)}


def refresh_all(artifacts: Iterable[Artifact], workers: int | None = None) -> None:
    """Rebuild whatever is stale, side by side. Each artifact is kept as soon as it is done."""
    # The longest chains start first, so that no core is left idle at the end.
    lineages = sorted((artifact.lineage() for artifact in artifacts), key=len, reverse=True)
    wanted = {name: artifact for lineage in lineages for name, artifact in lineage.items()}
    waiting = [artifact for artifact in wanted.values() if not artifact.is_current()]
    total, workers = len(waiting), workers or os.cpu_count() or 1
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        running: dict[Future[float], Artifact] = {}
        for number in range(1, total + 1):
            while len(running) < workers and (chosen := next_job(waiting, [*running.values()])):
                waiting.remove(chosen)
                running[pool.submit(_refresh, chosen.name)] = chosen
            job = wait(running, return_when=FIRST_COMPLETED).done.pop()
            log.info("[%d/%d] %s (%.0f s)", number, total, running.pop(job).name, job.result())


def next_job(waiting: list[Artifact], running: list[Artifact]) -> Artifact | None:
    """The first that has all it needs, and if it can be, of another model than those running.

    Two workers that start on one model would each compile it.
    """
    unfinished = {artifact.name for artifact in (*waiting, *running)}
    ready = (a for a in waiting if unfinished.isdisjoint(need.name for need in a.needs))
    return min(
        ready, key=lambda a: any(_model(a) is _model(other) for other in running), default=None
    )


def _model(artifact: Artifact) -> object:
    return getattr(artifact.build, "func", artifact.build)


def _refresh(name: str) -> float:
    start = time.perf_counter()
    BY_NAME[name].refresh()
    return time.perf_counter() - start
