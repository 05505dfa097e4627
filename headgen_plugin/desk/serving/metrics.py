"""What /metrics reports. No label holds anything that a client chose, so their number is bounded."""

import time
from collections.abc import Callable, Sequence

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from headgen_plugin.desk.stages.results import Result


class Metrics:
    def __init__(self, waiting: Callable[[], int]) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter("headgen_requests", "Requests answered.", ["route", "status"], registry=registry)
        self.seconds = Histogram("headgen_request_seconds", "Time to an answer.", ["route"], registry=registry)
        self.batches = Histogram(
            "headgen_batch_articles", "Articles per search.", buckets=(1, 2, 4, 8, 16, 32, 64), registry=registry
        )
        self.warnings = Counter("headgen_warnings", "Warnings on results.", ["code"], registry=registry)
        Gauge("headgen_queued_articles", "Articles waiting for the model.", registry=registry).set_function(waiting)

    def searched(self, results: Sequence[Result]) -> None:
        self.batches.observe(len(results))
        for result in results:
            for warning in result.warnings:
                self.warnings.labels(warning.partition(":")[0]).inc()


class Measured:
    """Middleware that counts and times every request."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self.app = app
        self.metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        started, status = time.perf_counter(), 500

        async def watch(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self.app(scope, receive, watch)
        finally:
            route = getattr(scope.get("route"), "path", "other")
            self.metrics.requests.labels(route, status).inc()
            self.metrics.seconds.labels(route).observe(time.perf_counter() - started)
