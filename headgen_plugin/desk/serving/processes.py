"""`serve --workers N`: a process for each worker. The server's own keeps the one queue, and the metrics."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from multiprocessing.connection import Connection, wait
from typing import Any

from headgen_plugin.desk.serving.batcher import Abandoned, Lane
from headgen_plugin.desk.serving.child import FAILED, STEP, work_for_server
from headgen_plugin.desk.serving.loading import Loader
from headgen_plugin.desk.serving.tasks import ModelWorker, WorkerTask
from headgen_plugin.desk.workers import SPAWN, threads_each
from headgen_plugin.errors import UserError

logger = logging.getLogger(__name__)
_SECONDS_BETWEEN_ATTEMPTS = 5


class WorkerLost(Exception):
    """A worker's process ended in the middle of a batch."""


@contextmanager
def worker_processes(loader: Loader, count: int) -> Iterator[list["WorkerProcess"]]:
    """Start the workers' processes, which load side by side, and give them once all are ready."""
    with ExitStack() as stack:
        workers = [stack.enter_context(closing(WorkerProcess(loader, threads_each(count)))) for _ in range(count)]
        for worker in workers:
            worker.wait_until_loaded()
            threading.Thread(target=worker.keep_alive, daemon=True).start()
        yield workers


class WorkerProcess(ModelWorker):
    """A worker that hands each batch to its process, down the lane's pipe."""

    _pipes: dict[Lane, Connection]
    _loaded: bool

    def __init__(self, loader: Loader, threads: int) -> None:
        self._loader, self._threads = loader, threads
        self._closed, self._starting = threading.Event(), threading.Lock()
        self._start()

    @property
    def ready(self) -> bool:
        return self._loaded

    def wait_until_loaded(self) -> None:
        try:
            kind, value = self._pipes[Lane.SMALL].recv()
        except (EOFError, OSError):
            raise UserError(
                "a worker ended as it loaded the model, perhaps for want of memory; try fewer --workers"
            ) from None
        if kind == FAILED:
            raise value
        self.checker, self._loaded = value, True

    def keep_alive(self) -> None:
        """Replace the process whenever it ends, until `close`."""
        while True:
            wait([self._process.sentinel])
            with self._starting:
                if self._closed.is_set():
                    return
                self._loaded = False
                self._process.join()
                logger.warning("A worker ended with status %s; starting another.", self._process.exitcode)
                self._start()
            try:
                self.wait_until_loaded()
            except UserError as error:
                if not self._closed.is_set():
                    logger.error("The new worker didn't start: %s", error)
                self._closed.wait(_SECONDS_BETWEEN_ATTEMPTS)

    def close(self) -> None:
        with self._starting:
            self._closed.set()
            self._process.kill()  # It holds nothing that could be lost.
            self._process.join()

    def run(
        self, lane: Lane, work: WorkerTask, items: Sequence[Any], between_steps: Callable[[], None]
    ) -> Sequence[Any]:
        while not self.ready:  # The articles of a batch that was lost are tried again, one by one.
            between_steps()
            time.sleep(0.05)
        pipes = self._pipes
        try:
            pipes[lane].send((work, items))
            while (message := pipes[lane].recv())[0] == STEP:
                pipes[lane].send(_is_wanted(between_steps))
        except (EOFError, OSError):
            with self._starting:
                if pipes is self._pipes:  # `keep_alive` has yet to notice.
                    self._loaded = False
            raise WorkerLost from None
        kind, value = message
        if kind == FAILED:
            raise value
        return value

    def _start(self) -> None:
        ends = {lane: SPAWN.Pipe() for lane in Lane}
        theirs = {lane: pair[1] for lane, pair in ends.items()}
        self._loaded, self._pipes = False, {lane: pair[0] for lane, pair in ends.items()}
        self._process = SPAWN.Process(target=work_for_server, args=(self._loader, self._threads, theirs))
        self._process.start()
        self.pid = self._process.pid
        for pipe in theirs.values():
            pipe.close()  # Otherwise reading ours would wait for ever once the process has died.


def _is_wanted(between_steps: Callable[[], None]) -> bool:
    try:
        between_steps()
    except Abandoned:
        return False
    return True
