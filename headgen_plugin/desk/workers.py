"""Work on several cores or machines: what `write`, `check`, `serve` and `prepare` share."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from headgen_plugin.errors import UserError

if TYPE_CHECKING:
    from distributed import Client

SPAWN = multiprocessing.get_context("spawn")
"""A fork would copy the locks that the parent's other threads hold."""
logger = logging.getLogger(__name__)


def threads_each(workers: int) -> int:
    """One worker's share of the cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, cores // workers)


def become_worker(threads: int) -> None:
    """The first call in a spawned process. It leaves Ctrl-C to its parent, and ends if the parent is killed."""
    os.environ["OMP_NUM_THREADS"] = str(threads)  # NumPy's BLAS reads it when NumPy is imported.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


@contextmanager
def dask_client(scheduler: str) -> Iterator["Client"]:
    """A connection to a Dask cluster, once that has a worker."""
    if not find_spec("distributed"):
        raise UserError("--scheduler needs the cluster extra; in headgen's folder, run: pip install '.[cluster]'")
    from distributed import Client

    try:
        client = Client(scheduler)
    except (OSError, ValueError) as error:
        raise UserError(f"no Dask scheduler answers at {scheduler} ({error}); start it, or check that") from error
    with client:
        if not client.nthreads():
            logger.info("Waiting for a worker to join %s", scheduler)
            client.wait_for_workers(1)
        yield client
