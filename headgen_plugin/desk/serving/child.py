"""Inside a worker's process: a thread for each lane does the batches that come down its pipe.

Every message to the server is a kind and a value. `STEP` asks whether to go on, and is answered with a bool.
"""

import signal
import threading
import time
import traceback
from collections.abc import Mapping
from contextlib import suppress
from multiprocessing.connection import Connection

from headgen_plugin.desk.serving.batcher import Abandoned, Lane, Worker
from headgen_plugin.desk.serving.loading import Loader
from headgen_plugin.desk.workers import become_worker
from headgen_plugin.errors import UserError

DONE, FAILED, STEP = "done", "failed", "step"
_SECONDS_BETWEEN_STEPS = 0.05


def work_for_server(loader: Loader, threads: int, pipes: Mapping[Lane, Connection]) -> None:
    become_worker(threads)
    # A service manager signals the whole group, and the server still needs this process for its last requests.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    from headgen_plugin.desk.serving.tasks import LocalWorker

    try:
        worker = LocalWorker(loader.load(threads))
    except (UserError, OSError) as error:
        pipes[Lane.SMALL].send((FAILED, UserError(str(error))))
        return
    pipes[Lane.SMALL].send((DONE, worker.checker))
    lanes = [threading.Thread(target=_serve_lane, args=(worker, *each), daemon=True) for each in pipes.items()]
    for lane in lanes:
        lane.start()
    lanes[0].join()


def _serve_lane(worker: Worker, lane: Lane, pipe: Connection) -> None:
    asked = 0.0

    def between_steps() -> None:
        nonlocal asked
        if time.monotonic() - asked > _SECONDS_BETWEEN_STEPS:
            pipe.send((STEP, None))
            if not pipe.recv():
                raise Abandoned
            asked = time.monotonic()

    with suppress(EOFError, OSError):  # The server has gone.
        while True:
            work, items = pipe.recv()
            asked = time.monotonic()
            try:
                pipe.send((DONE, worker.run(lane, work, items, between_steps)))
            except (UserError, Abandoned) as error:
                pipe.send((FAILED, error))
            except Exception:
                pipe.send((FAILED, RuntimeError(traceback.format_exc())))
