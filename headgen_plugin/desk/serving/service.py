"""Between a request and the workers: admission, waiting, and giving up when the client does."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

from headgen_plugin.desk.bundle.attention import Attention
from headgen_plugin.desk.house.style import HouseStyle
from headgen_plugin.desk.serving import limits
from headgen_plugin.desk.serving.batcher import Batcher, Lane, QueueFull
from headgen_plugin.desk.serving.metrics import Metrics
from headgen_plugin.desk.serving.processes import WorkerLost
from headgen_plugin.desk.serving.reading import read_body, read_bytes
from headgen_plugin.desk.serving.schemas import (
    AttentionRequest,
    ChecksRequest,
    EvidenceRequest,
    HeadlinesRequest,
    Status,
)
from headgen_plugin.desk.serving.tasks import (
    Attending,
    Checking,
    LocalWorker,
    ModelWorker,
    Opening,
    Placing,
    WorkerTask,
    Writing,
)
from headgen_plugin.desk.serving.uploads import FILE_TYPE, ArticlesAnswer, Upload
from headgen_plugin.desk.stages.check.places import Evidence
from headgen_plugin.desk.stages.results import Check, Result
from headgen_plugin.errors import UserError

if TYPE_CHECKING:
    from headgen_plugin.desk.bundle.headliner import Headliner


class Service:
    """Answers requests through the queue and its workers.

    `headliner` works in this process. Workers may be given in its place.
    """

    def __init__(
        self, headliner: "Headliner | Sequence[ModelWorker]", batch_size: int, style: HouseStyle | None = None
    ) -> None:
        self.headliner, self.style = headliner, style
        self.workers = headliner if isinstance(headliner, Sequence) else [LocalWorker(headliner)]
        self.batcher = Batcher(batch_size, limits.QUEUED_ARTICLES, self.workers, self._count)
        self.metrics = Metrics(lambda: self.batcher.waiting, lambda: self.batcher.running, self.workers)
        self._open = 0

    async def headlines(self, request: Request) -> list[Result]:
        with self._admitted():
            body = await read_body(request, HeadlinesRequest)
            return await self._results(request, Writing(body.options(self.style)), body.records())

    async def checks(self, request: Request) -> list[Check]:
        with self._admitted():
            body, best = await read_body(request, ChecksRequest), self.workers[0].checker
            if body.checker == "model" != best:
                raise UserError("this server has only the words checker; ask for that, or serve with --checker model")
            task = Checking("words" if body.checker == "words" else best, body.style(self.style))
            return await self._results(request, task, body.records())

    async def evidence(self, request: Request) -> list[Evidence]:
        with self._admitted():
            body = await read_body(request, EvidenceRequest)
            return await self._results(request, Placing(body.article), body.headlines)

    async def articles(self, request: Request, name: str, encoding: str) -> ArticlesAnswer:
        with self._admitted():
            content = await read_bytes(request, FILE_TYPE, "bytes", limits.FILE_BYTES)
            answers: list[ArticlesAnswer] = await self._results(request, Opening(), [Upload(name, content, encoding)])
            return answers[0]

    async def attention(self, request: Request) -> list[Attention]:
        with self._admitted():
            body = await read_body(request, AttentionRequest)
            return await self._results(request, Attending(body.article, body.max_chars), body.headlines)

    def status(self) -> Status:
        """What a request for one headline would meet."""
        ready = [worker.ready for worker in self.workers]
        if not any(ready):
            return "down"
        if self.batcher.stalled(limits.STALL_SECONDS):
            return "stalled"
        if self._open >= limits.OPEN_REQUESTS or self.batcher.waiting_in(Lane.SMALL) >= self.batcher.capacity:
            return "busy"
        return "ok" if all(ready) else "degraded"

    def stop(self) -> None:
        """Give the open requests a moment, and then refuse those that are left."""
        asyncio.get_running_loop().call_later(limits.STOP_SECONDS, self.batcher.close)

    def _count(self, task: WorkerTask, results: Sequence[Any]) -> None:
        if isinstance(task, Writing):
            self.metrics.searched(results)
        elif isinstance(task, Checking):
            self.metrics.checked(results)

    @contextmanager
    def _admitted(self) -> Iterator[None]:
        if self._open >= limits.OPEN_REQUESTS:
            raise _busy(f"{limits.OPEN_REQUESTS} requests are open")
        self._open += 1
        try:
            yield
        finally:
            self._open -= 1

    async def _results(self, request: Request, task: WorkerTask, items: Sequence[Any]) -> list[Any]:
        try:
            futures = self.batcher.submit(task, items, task.lane(len(items)), task.weight)
        except QueueFull:
            raise _busy(f"its queue of {self.batcher.capacity} articles has no room for {len(items)} more") from None
        results = asyncio.gather(*map(asyncio.wrap_future, futures), return_exceptions=True)
        # The body has been read, so the only message left is that the client has gone.
        gone: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([results, gone], return_when=asyncio.FIRST_COMPLETED)
            if not results.done():
                raise ClientDisconnect
            if any(future.cancelled() for future in futures):
                raise _unavailable("the server is stopping")
            return [future.result() for future in futures]
        except WorkerLost:
            raise _unavailable("the worker that had this request was killed, perhaps for want of memory") from None
        finally:
            gone.cancel()
            for future in futures:
                future.cancel()


def _busy(reason: str) -> HTTPException:
    return HTTPException(429, f"the server is busy: {reason}; try again shortly", {"Retry-After": "1"})


def _unavailable(reason: str) -> HTTPException:
    return HTTPException(503, f"{reason}; try again shortly", {"Retry-After": "5"})
