"""A job's batches, done in this process, on several cores or on a Dask cluster, and given back in order."""

import threading
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing.synchronize import Event
from typing import TYPE_CHECKING, Any

from headgen_plugin.desk.stages.effort import Effort
from headgen_plugin.desk.workers import SPAWN, become_worker, dask_client, threads_each
from headgen_plugin.errors import UserError

if TYPE_CHECKING:  # A worker imports this module before it has set NumPy's threads.
    from headgen_plugin.desk.corpus.article import Article
    from headgen_plugin.desk.output.base_job import BaseJob

Batch = list["Article"]
Done = tuple[Batch, Sequence[Any]]
_AHEAD = 3
"""Batches handed out for each worker: enough to keep the others busy while the oldest is slow."""


def outcomes(
    job: "BaseJob[Any]", batches: Iterable[Batch], jobs: int, scheduler: str | None
) -> Generator[Done, None, None]:
    """Each batch with its outcomes. Close the iterator to stop the workers."""
    if jobs == 1 and scheduler is None:
        work = job.start(None)
        yield from ((batch, work(batch, Effort())) for batch in batches)
        return
    errand = _Errand(uuid.uuid4().hex, job.portable(), job.description(), 1 if scheduler else threads_each(jobs))
    try:
        with _cluster(scheduler, jobs) if scheduler else _processes(jobs) as (executor, workers):
            yield from _in_order(executor, errand, iter(batches), _AHEAD * workers)
    except BrokenExecutor:
        raise UserError(
            "a worker was killed, perhaps for want of memory; repeat the command with fewer --jobs"
        ) from None


def _in_order(executor: Executor, errand: "_Errand", batches: Iterator[Batch], ahead: int) -> Iterator[Done]:
    """Each batch with its outcomes, in the input's order.

    Unlike `Executor.map`, it reads only so far ahead, and finishes the batches before a bad record.
    """
    pending: deque[tuple[Batch, Future[Sequence[Any]]]] = deque()
    while True:
        try:
            batch = next(batches, None)
        except UserError:
            yield from ((batch, future.result()) for batch, future in pending)
            raise
        if batch is None:
            yield from ((batch, future.result()) for batch, future in pending)
            return
        pending.append((batch, executor.submit(_do, errand, batch)))
        while pending and (len(pending) >= ahead or pending[0][1].done()):
            batch, future = pending.popleft()
            yield batch, future.result()


@contextmanager
def _processes(jobs: int) -> Iterator[tuple[Executor, int]]:
    stop = SPAWN.Event()
    with ProcessPoolExecutor(jobs, SPAWN, _begin, (threads_each(jobs), stop)) as executor:
        try:
            yield executor, jobs
        finally:
            stop.set()


@contextmanager
def _cluster(scheduler: str, jobs: int) -> Iterator[tuple[Executor, int]]:
    with dask_client(scheduler) as client:  # Closing it cancels what is left.
        yield client.get_executor(pure=False), max(jobs, sum(client.nthreads().values()))


@dataclass(frozen=True)
class _Errand:
    """What a worker needs beside the articles. `run` is unique, since a cluster's workers outlive a run."""

    run: str
    job: "BaseJob[Any]"
    description: dict[str, Any]
    threads: int


class _Worker:
    """What a worker's process keeps from one batch to the next."""

    def __init__(self) -> None:
        self.stop: Event | threading.Event = threading.Event()
        self._started: dict[str, Callable[[Batch, Effort], Sequence[Any]]] = {}
        self._lock = threading.Lock()

    def work(self, errand: _Errand) -> Callable[[Batch, Effort], Sequence[Any]]:
        with self._lock:
            if errand.run not in self._started:
                if errand.job.description() != errand.description:
                    raise UserError("a worker has another model or headgen than this machine; give them all the same")
                self._started.clear()
                self._started[errand.run] = errand.job.start(errand.threads)
            return self._started[errand.run]

    def heed_stop(self) -> None:
        if self.stop.is_set():
            raise CancelledError


_WORKER = _Worker()


def _begin(threads: int, stop: Event) -> None:
    become_worker(threads)
    _WORKER.stop = stop


def _do(errand: _Errand, batch: Batch) -> Sequence[Any]:
    _WORKER.heed_stop()
    return _WORKER.work(errand)(batch, Effort(between_steps=_WORKER.heed_stop))
