"""Every stored artifact, and how to bring many up to date."""

import importlib
import logging
import multiprocessing
import os
import pkgutil
import time
from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from graphlib import TopologicalSorter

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
    needs: dict[str, list[str]] = {}
    waiting = [artifact for artifact in artifacts if not artifact.is_current()]
    while waiting:
        artifact = waiting.pop(0)
        if artifact.name not in needs:
            stale = [need for need in artifact.needs if not need.is_current()]
            needs[artifact.name] = [need.name for need in stale]
            waiting += stale
    order = TopologicalSorter(needs)
    order.prepare()
    # A worker has one core, so its linear algebra should not start threads of its own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        running: dict[Future[float], str] = {}
        try:
            for number in range(1, len(needs) + 1):
                running |= {pool.submit(_refresh, name): name for name in order.get_ready()}
                job = wait(running, return_when=FIRST_COMPLETED).done.pop()
                name = running.pop(job)
                log.info("[%d/%d] %s (%.0f s)", number, len(needs), name, job.result())
                order.done(name)
        finally:
            pool.shutdown(cancel_futures=True)


def _refresh(name: str) -> float:
    start = time.perf_counter()
    BY_NAME[name].refresh()
    return time.perf_counter() - start
