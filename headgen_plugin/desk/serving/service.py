"""Between a request and the model's thread: admission, waiting, and giving up when the client does."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

from headgen_plugin.desk.bundle.attention import Attention
from headgen_plugin.desk.bundle.headliner import Headliner
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.serving import limits
from headgen_plugin.desk.serving.batcher import Batcher, QueueFull, Work
from headgen_plugin.desk.serving.metrics import Metrics
from headgen_plugin.desk.serving.reading import read_body
from headgen_plugin.desk.serving.schemas import AttentionRequest, HeadlinesRequest
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.results import Result


@dataclass(frozen=True)
class _Write:
    headliner: Headliner
    metrics: Metrics
    options: Options

    def __call__(self, items: Sequence[Article]) -> list[Result]:
        results = self.headliner.write_batch(items, self.options)
        self.metrics.searched(results)
        return results


@dataclass(frozen=True)
class _Attend:
    headliner: Headliner
    article: str
    max_chars: int | None

    def __call__(self, items: Sequence[str]) -> list[Attention]:
        return self.headliner.attentions(self.article, items, max_chars=self.max_chars)


class Service:
    def __init__(self, headliner: Headliner, batch_size: int) -> None:
        self.headliner = headliner
        self.batcher = Batcher(batch_size, limits.QUEUED_ARTICLES)
        self.metrics = Metrics(lambda: self.batcher.waiting)
        self._open = 0

    async def headlines(self, request: Request) -> list[Result]:
        with self._admitted():
            body = await read_body(request, HeadlinesRequest)
            return await self._results(request, _Write(self.headliner, self.metrics, body.options()), body.records())

    async def attention(self, request: Request) -> list[Attention]:
        with self._admitted():
            body = await read_body(request, AttentionRequest)
            return await self._results(request, _Attend(self.headliner, body.article, body.max_chars), body.headlines)

    @contextmanager
    def _admitted(self) -> Iterator[None]:
        if self._open >= limits.OPEN_REQUESTS:
            raise _busy(f"{limits.OPEN_REQUESTS} requests are open")
        self._open += 1
        try:
            yield
        finally:
            self._open -= 1

    async def _results(self, request: Request, work: Work, items: Sequence[Any]) -> list[Any]:
        try:
            futures = self.batcher.submit(work, items)
        except QueueFull:
            raise _busy(f"its queue of {self.batcher.capacity} articles has no room for {len(items)} more") from None
        results = asyncio.gather(*map(asyncio.wrap_future, futures), return_exceptions=True)
        # The body has been read, so the only message left is that the client has gone.
        gone: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([results, gone], return_when=asyncio.FIRST_COMPLETED)
            if not results.done():
                raise ClientDisconnect
            return [future.result() for future in futures]
        finally:
            gone.cancel()
            for future in futures:
                future.cancel()


def _busy(reason: str) -> HTTPException:
    return HTTPException(429, f"the server is busy: {reason}; try again shortly", {"Retry-After": "1"})
