"""Every stored artifact, and how to bring many up to date."""

import importlib
import logging
import multiprocessing
import os
import pkgutil
import time
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait

from ballotbook import pipeline
from ballotbook.store import Artifact

log = logging.getLogger(__name__)


def _listed(attribute: str) -> tuple[Artifact, ...]:
    names = (m.name for m in pkgutil.iter_modules(pipeline.__path__, f"{pipeline.__name__}."))
    modules = (importlib.import_module(name) for name in names if name != __name__)
    found = {a.name: a for module in modules for a in getattr(module, attribute, ())}
    return tuple(found.values())


# The published models, and the studies that chose them.
ARTIFACTS = _listed("ARTIFACTS")
STUDIES = _listed("STUDIES")
BY_NAME = {artifact.name: artifact for artifact in (*ARTIFACTS, *STUDIES)}


def refresh_all(artifacts: Iterable[Artifact], workers: int | None = None) -> None:
    """Rebuild whatever is stale, side by side. Each artifact is kept as soon as it is done."""
    # The longest chains start first, so that no core is left idle at the end.
    lineages = sorted((artifact.lineage() for artifact in artifacts), key=len, reverse=True)
    wanted = {name: artifact for lineage in lineages for name, artifact in lineage.items()}
    waiting = [artifact for artifact in wanted.values() if not artifact.is_current()]
    total, workers = len(waiting), workers or os.cpu_count() or 1
    # A worker has one core, so its linear algebra should not start threads of its own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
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
    return min(ready, key=lambda a: any(a.code == other.code for other in running), default=None)


def _refresh(name: str) -> float:
    start = time.perf_counter()
    BY_NAME[name].refresh()
    return time.perf_counter() - start
