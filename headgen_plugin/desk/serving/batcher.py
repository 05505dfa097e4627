"""One thread runs the model, on as many waiting articles at once as can share a search."""

import threading
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future
from typing import Any, NamedTuple, Protocol


class Work(Protocol):
    """Items whose works are equal can be done together."""

    def __call__(self, items: Sequence[Any]) -> Sequence[Any]:
        """One result per item."""


class QueueFull(Exception):
    pass


class _Ticket(NamedTuple):
    work: Work
    item: Any
    future: Future[Any]


class Batcher:
    """It never waits for a batch to fill: a lone request starts at once, and batches form while the model is busy."""

    def __init__(self, batch_size: int, capacity: int) -> None:
        self.batch_size = batch_size
        self.capacity = capacity
        self._waiting: deque[_Ticket] = deque()
        self._changed = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="model", daemon=True)

    def __enter__(self) -> "Batcher":
        self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join()

    @property
    def waiting(self) -> int:
        with self._changed:
            return sum(not ticket.future.cancelled() for ticket in self._waiting)

    def submit(self, work: Work, items: Sequence[Any]) -> list[Future[Any]]:
        """Queue all of the items or none. Cancelling a future gives up its place."""
        tickets = [_Ticket(work, item, Future()) for item in items]
        with self._changed:
            self._waiting = deque(ticket for ticket in self._waiting if not ticket.future.cancelled())
            if len(self._waiting) + len(tickets) > self.capacity:
                raise QueueFull
            self._waiting.extend(tickets)
            self._changed.notify()
        return [ticket.future for ticket in tickets]

    def _run(self) -> None:
        while (batch := self._next_batch()) is not None:
            if batch:
                _do(batch)

    def _next_batch(self) -> list[_Ticket] | None:
        """The oldest ticket and those that can join it, so that none waits for ever."""
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._closed)
            if self._closed:
                return None
            work, batch, others = self._waiting[0].work, list[_Ticket](), deque[_Ticket]()
            for ticket in self._waiting:
                if len(batch) == self.batch_size or ticket.work != work:
                    others.append(ticket)
                elif ticket.future.set_running_or_notify_cancel():
                    batch.append(ticket)
            self._waiting = others
            return batch


def _do(batch: Sequence[_Ticket]) -> None:
    try:
        results = list(zip(batch, batch[0].work([ticket.item for ticket in batch]), strict=True))
    except Exception as error:
        if len(batch) == 1:
            batch[0].future.set_exception(error)
            return
    else:
        for ticket, result in results:
            ticket.future.set_result(result)
        return
    # One client's article mustn't fail the others that happened to share its batch.
    for ticket in batch:
        _do([ticket])
