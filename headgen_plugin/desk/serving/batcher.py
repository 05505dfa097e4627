"""The queue between requests and workers. Each worker has a thread for each lane, so no lane waits for another."""

import math
import threading
import time
from bisect import insort
from collections.abc import Callable, Sequence
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from enum import IntEnum
from typing import Any, NamedTuple, Protocol

_HEAVIEST = 4
"""A batch may weigh this many times its size, so that heavy articles come in smaller ones and memory stays bounded."""
_SECONDS_TO_NOTICE = 0.5


class Lane(IntEnum):
    """A queue for one kind of request: quick ones that need no model, small ones, or large ones.

    On one worker, a later lane gives way to an earlier one.
    """

    WORDS = 0
    SMALL = 1
    LARGE = 2


class Work(Protocol):
    """What is to be done to a request's items. Items with equal work can share a batch."""

    def __call__(self, items: Sequence[Any]) -> Sequence[Any]:
        """One result per item."""


class Worker:
    """Does batches. This one just calls their work; a subclass takes the kind of work that it knows."""

    @property
    def ready(self) -> bool:
        return True

    def run(self, lane: Lane, work: Any, items: Sequence[Any], between_steps: Callable[[], None]) -> Sequence[Any]:
        """One result per item. `between_steps` shows that the work goes on, and raises if it is no longer wanted."""
        return work(items)


class QueueFull(Exception):
    """A lane has no room for a request, or the server is closing."""


class Abandoned(Exception):
    """Everyone who waited for a batch has left."""


class _Ticket(NamedTuple):
    """One item's place in a queue. The lowest `turn` goes first."""

    turn: float
    weight: float
    work: Any
    item: Any
    future: Future[Any]


class _Running:
    def __init__(self, tickets: list[_Ticket]) -> None:
        self.tickets = tickets
        self.last_step = time.monotonic()


class Batcher:
    """Gathers the items of many requests into batches, and hands those to the workers.

    It never waits for a batch to fill: a lone request starts at once, and batches form while the model is busy. Within
    a lane, requests take turns by weight (fair queueing), so a short one passes a long one and neither starves.
    `capacity` is each lane's. `on_batch` is told the work and results of every batch that is done.
    """

    def __init__(
        self,
        batch_size: int,
        capacity: int,
        workers: Sequence[Worker] = (Worker(),),
        on_batch: Callable[[Any, Sequence[Any]], None] = lambda work, results: None,
    ) -> None:
        self.batch_size = batch_size
        self.capacity = capacity
        self._on_batch = on_batch
        self._waiting: dict[Lane, list[_Ticket]] = {lane: [] for lane in Lane}
        self._turn = dict.fromkeys(Lane, 0.0)
        self._running: dict[Worker, dict[Lane, _Running]] = {worker: {} for worker in workers}
        self._changed = threading.Condition()
        self._closed = False
        self._threads = [
            threading.Thread(target=self._run, args=(worker, lane), name=lane.name.lower(), daemon=True)
            for worker in workers
            for lane in Lane
        ]

    def __enter__(self) -> "Batcher":
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
        deadline = time.monotonic() + 2  # A model that has hung mustn't keep the server from ending.
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def close(self) -> None:
        """Cancel all that waits or runs, and take no more."""
        with self._changed:
            self._closed = True
            for tickets in [*self._waiting.values(), *(batch.tickets for batch in self._batches())]:
                for ticket in tickets:
                    ticket.future.cancel()
            self._changed.notify_all()

    @property
    def waiting(self) -> int:
        return sum(map(self.waiting_in, Lane))

    def waiting_in(self, lane: Lane) -> int:
        with self._changed:
            return len(self._queue(lane))

    @property
    def running(self) -> int:
        """The items of the batches that are being done."""
        with self._changed:
            return sum(len(batch.tickets) for batch in self._batches())

    def stalled(self, seconds: float) -> bool:
        """Whether a batch has taken no step for this long."""
        with self._changed:
            return any(time.monotonic() - batch.last_step >= seconds for batch in self._batches())

    def submit(self, work: Any, items: Sequence[Any], lane: Lane = Lane.SMALL, weight: float = 1) -> list[Future[Any]]:
        """Queue all of the items or none. `weight` is each one's cost, in ordinary articles.

        Cancelling a future gives up its place, and cancelling all of a batch's stops the batch.
        """
        with self._changed:
            queue, turn = self._queue(lane), self._turn[lane]
            if self._closed or len(queue) + len(items) > self.capacity:
                raise QueueFull
            tickets = [_Ticket(turn + n * weight, weight, work, item, Future()) for n, item in enumerate(items, 1)]
            for ticket in tickets:
                insort(queue, ticket, key=lambda ticket: ticket.turn)
            self._changed.notify_all()
        return [ticket.future for ticket in tickets]

    def _queue(self, lane: Lane) -> list[_Ticket]:
        self._waiting[lane] = [ticket for ticket in self._waiting[lane] if not ticket.future.cancelled()]
        return self._waiting[lane]

    def _batches(self) -> list[_Running]:
        return [batch for lanes in self._running.values() for batch in lanes.values()]

    def _run(self, worker: Worker, lane: Lane) -> None:
        while batch := self._next_batch(worker, lane):
            self._do(worker, lane, batch, batch.tickets)
            with self._changed:
                del self._running[worker][lane]
                self._changed.notify_all()

    def _next_batch(self, worker: Worker, lane: Lane) -> _Running | None:
        """Wait for this worker's next batch in a lane; None once the batcher is closed.

        A batch goes to the least busy worker, and leaves their shares to the others that are free.
        """
        with self._changed:
            while not self._closed:
                free = {each: len(lanes) for each, lanes in self._running.items() if each.ready and lane not in lanes}
                if worker in free and free[worker] == min(free.values()) and (queue := self._queue(lane)):
                    batch = self._running[worker][lane] = _Running(self._take(lane, math.ceil(len(queue) / len(free))))
                    self._changed.notify_all()
                    return batch
                self._changed.wait(_SECONDS_TO_NOTICE)  # Nobody says when a worker becomes ready, or stops being so.
            return None

    def _take(self, lane: Lane, most: int) -> list[_Ticket]:
        """The ticket whose turn it is, and those that can join it."""
        first, *others = self._waiting[lane]
        size = min(most, self.batch_size, _HEAVIEST * self.batch_size // first.weight)
        batch, self._waiting[lane] = [first], []
        for ticket in others:
            (batch if len(batch) < size and ticket.work == first.work else self._waiting[lane]).append(ticket)
        self._turn[lane] = max(self._turn[lane], batch[-1].turn)
        return batch

    def _do(self, worker: Worker, lane: Lane, batch: _Running, tickets: Sequence[_Ticket]) -> None:
        def between_steps() -> None:
            batch.last_step = time.monotonic()
            if all(ticket.future.cancelled() for ticket in tickets):
                raise Abandoned

        try:
            between_steps()
            results = worker.run(lane, tickets[0].work, [ticket.item for ticket in tickets], between_steps)
            answers = list(zip(tickets, results, strict=True))
            self._on_batch(tickets[0].work, results)
        except Abandoned:
            return
        except Exception as error:
            if len(tickets) == 1:
                with suppress(InvalidStateError):
                    tickets[0].future.set_exception(error)
                return
        else:
            for ticket, result in answers:
                with suppress(InvalidStateError):  # It was cancelled.
                    ticket.future.set_result(result)
            return
        # One client's article mustn't fail the others that happened to share its batch.
        for ticket in tickets:
            self._do(worker, lane, batch, [ticket])
