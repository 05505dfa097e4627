"""What /metrics reports. No label holds anything that a client chose, so their number is bounded."""

import time
from collections.abc import Callable, Iterator, Sequence

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Metric, ProcessCollector
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from headgen_plugin.desk.serving.tasks import ModelWorker
from headgen_plugin.desk.stages.results import Check, Result


class Metrics:
    def __init__(
        self, waiting: Callable[[], int], running: Callable[[], int] = lambda: 0, workers: Sequence[ModelWorker] = ()
    ) -> None:
        self.registry = registry = CollectorRegistry()
        registry.register(_Processes(workers))
        self.requests = Counter("headgen_requests", "Requests answered.", ["route", "status"], registry=registry)
        self.seconds = Histogram("headgen_request_seconds", "Time to an answer.", ["route"], registry=registry)
        self.batches = Histogram(
            "headgen_batch_articles", "Articles per search.", buckets=(1, 2, 4, 8, 16, 32, 64), registry=registry
        )
        self.warnings = Counter("headgen_warnings", "Warnings on results.", ["code"], registry=registry)
        self.checks = Counter("headgen_checks", "Answers of /v1/checks.", ["checker", "verdict"], registry=registry)
        Gauge("headgen_queued_articles", "Articles waiting for the model.", registry=registry).set_function(waiting)
        Gauge("headgen_running_articles", "Articles being worked on.", registry=registry).set_function(running)
        ready = Gauge("headgen_ready_workers", "Workers that have their model loaded.", registry=registry)
        ready.set_function(lambda: sum(worker.ready for worker in workers))

    def searched(self, results: Sequence[Result]) -> None:
        self.batches.observe(len(results))
        for result in results:
            for warning in result.warnings:
                self.warnings.labels(warning.partition(":")[0]).inc()

    def checked(self, checks: Sequence[Check]) -> None:
        for check in checks:
            self.checks.labels(check.checker, check.verdict).inc()


class _Processes(Collector):
    """The memory and CPU time of this process, and under the label `worker` those of each worker's."""

    def __init__(self, workers: Sequence[ModelWorker]) -> None:
        self._workers = workers

    def collect(self) -> Iterator[Metric]:
        families = {family.name: family for family in ProcessCollector(registry=None).collect()}
        for number, pid in enumerate((worker.pid for worker in self._workers if worker.pid), 1):
            for family in ProcessCollector(pid=pid.__str__, registry=None).collect():
                for sample in family.samples:
                    families[family.name].add_sample(sample.name, {"worker": str(number)}, sample.value)
        yield from families.values()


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
