"""What a request asks of the models, and the worker that does it in this process."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from headgen_plugin.desk.bundle.attention import Attention
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.house.checking import check_in_style
from headgen_plugin.desk.house.style import HouseStyle
from headgen_plugin.desk.serving import limits
from headgen_plugin.desk.serving.batcher import Lane, Worker
from headgen_plugin.desk.serving.uploads import ArticlesAnswer, Upload, articles_in
from headgen_plugin.desk.stages.check.checker import Checker
from headgen_plugin.desk.stages.check.places import Evidence, evidence
from headgen_plugin.desk.stages.effort import Effort
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.results import Check, Result

if TYPE_CHECKING:
    from headgen_plugin.desk.bundle.headliner import Headliner

_USUAL_CHARS = 60
_GIVE_WAY = 3
"""A lane pauses for an earlier one for up to this many times as long as it has just run, so it never starves."""
_LONGEST_PAUSE = 1.0


class WorkerTask:
    """What a request asks a worker to do to each of its items. Items with equal tasks can share a batch."""

    @property
    def weight(self) -> float:
        """A guess at one item's cost, in ordinary articles."""
        return 1

    def lane(self, items: int) -> Lane:
        return Lane.SMALL if items * self.weight <= limits.SMALL_REQUEST else Lane.LARGE

    def do(self, worker: "LocalWorker", items: Sequence[Any], effort: Effort) -> Sequence[Any]:
        raise NotImplementedError


@dataclass(frozen=True)
class Writing(WorkerTask):
    """The task of writing headlines. An item is an article."""

    options: Options

    @property
    def weight(self) -> float:
        options = self.options
        width = max(options.beam, options.candidates, Options.beam) / Options.beam
        searches = (2 if options.candidates > 1 else 1) * max(1, len(options.slots))
        return width * searches * (1 + len(options.require) / 2) * max(1, (options.min_chars or 0) / _USUAL_CHARS)

    def do(self, worker: "LocalWorker", items: Sequence[Article], effort: Effort) -> list[Result]:
        return worker.headliner.write_batch(items, self.options, effort)


@dataclass(frozen=True)
class Checking(WorkerTask):
    """The task of checking. An item is an article with one headline, and with its slots and keyword as fields."""

    kind: str
    style: HouseStyle | None = None

    def lane(self, items: int) -> Lane:
        return Lane.WORDS if self.kind == "words" else super().lane(items)

    def do(self, worker: "LocalWorker", items: Sequence[Article], effort: Effort) -> list[Check]:
        checker = worker.checkers[self.kind]
        # Several headlines for one article are the usual case, and it is read once.
        readings = {text: checker.read(Article("", text)) for text in {item.text for item in items}}
        pairs = [(readings[item.text], item.headlines[0]) for item in items]
        places = [(item.fields.get("slots", ()), item.fields.get("keyword")) for item in items]
        checks = check_in_style(checker, pairs, self.style, places, effort)
        return [replace(check, id=item.id) for check, item in zip(checks, items, strict=True)]


@dataclass(frozen=True)
class Placing(WorkerTask):
    """The task of finding where an article has each word of a headline. An item is a headline."""

    article: str

    def lane(self, items: int) -> Lane:
        return Lane.WORDS

    def do(self, worker: "LocalWorker", items: Sequence[str], effort: Effort) -> list[Evidence]:
        reading = worker.checkers["words"].read(Article("", self.article))
        return [evidence(reading, headline) for headline in items]


@dataclass(frozen=True)
class Opening(WorkerTask):
    """The task of reading the articles in a file. An item is an upload."""

    def do(self, worker: "LocalWorker", items: Sequence[Upload], effort: Effort) -> list[ArticlesAnswer]:
        return [articles_in(upload) for upload in items]


@dataclass(frozen=True)
class Attending(WorkerTask):
    """The task of showing what the model attends to as it writes a headline. An item is a headline."""

    article: str
    max_chars: int | None

    def lane(self, items: int) -> Lane:
        return Lane.SMALL

    def do(self, worker: "LocalWorker", items: Sequence[str], effort: Effort) -> list[Attention]:
        return worker.headliner.attentions(self.article, items, max_chars=self.max_chars)


class ModelWorker(Worker):
    """A worker whose work is a `WorkerTask`."""

    checker: str
    """The best kind of checker that it has."""
    pid: int | None = None
    """Its process, if it has one to itself."""


class LocalWorker(ModelWorker):
    """A worker that runs its model in this process."""

    def __init__(self, headliner: "Headliner") -> None:
        self.headliner = headliner
        words = Checker.load("words", language=headliner.pipeline.language.code)
        best = headliner.checker or words
        self.checker, self.checkers = best.kind, {"words": words, best.kind: best}
        self._busy: set[Lane] = set()
        self._changed = threading.Condition()

    def run(
        self, lane: Lane, work: WorkerTask, items: Sequence[Any], between_steps: Callable[[], None]
    ) -> Sequence[Any]:
        resumed = time.monotonic()

        def give_way() -> None:
            nonlocal resumed
            with self._changed:
                pause = min(_GIVE_WAY * (time.monotonic() - resumed), _LONGEST_PAUSE)
                self._changed.wait_for(lambda: min(self._busy) == lane, pause)
            between_steps()
            resumed = time.monotonic()

        with self._changed:
            self._busy.add(lane)
        try:
            return work.do(self, items, Effort(limits.ARTICLE_STEPS, give_way))
        finally:
            with self._changed:
                self._busy.remove(lane)
                self._changed.notify_all()


Task = WorkerTask  # Its released name.
