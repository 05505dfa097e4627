"""Raw articles in, headlines out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, NamedTuple

from headgen_plugin.desk.bundle import BATCH_SIZE
from headgen_plugin.desk.bundle.attention import Attention, attention_of
from headgen_plugin.desk.bundle.engines import graph_engine
from headgen_plugin.desk.bundle.folder import Bundle, resolve_model
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.batches import batched
from headgen_plugin.desk.engine.session import Runtime
from headgen_plugin.desk.inputs.pipeline import Input, TextPipeline
from headgen_plugin.desk.stages.check.checker import KINDS, Checker
from headgen_plugin.desk.stages.effort import Effort
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.read import read
from headgen_plugin.desk.stages.results import Result
from headgen_plugin.desk.stages.select import Selector, select
from headgen_plugin.desk.stages.writer import Stages, plain_checker
from headgen_plugin.desk.text.segmenting import Segmented
from headgen_plugin.errors import UserError

Form = Literal["plain", "quick", "int8"]
"""How a search runs a torch network. Only "plain" follows weights that are still being trained."""


class Request(NamedTuple):
    """An article, and what a model reads of it."""

    id: str
    article: Segmented
    input: Input


class Headliner:
    """Writes headlines with one model. Options are the fields of `Options`, which docs/guarantees.md describes."""

    _bundle: Bundle

    def __init__(
        self, network: Any, pipeline: TextPipeline, search_bytes: int | None = None, form: Form = "quick"
    ) -> None:
        """For a torch network in memory. `load` opens a bundle."""
        self.network = network
        engine = _torch_adapter("a network").network_engine([network], pipeline, search_bytes, form)
        self.stages = Stages(engine, pipeline, plain_checker(pipeline))

    @classmethod
    def load(
        cls,
        model: str | Path = "fast",
        *,
        bf16: bool = False,
        search_bytes: int | None = None,
        int8: bool = False,
        checker: str | Checker | None = "auto",
        device: str = "cpu",
        threads: int | None = None,
        float32: bool = False,
    ) -> "Headliner":
        """`model` is "fast", "best", "auto" or a bundle's folder, and `checker` is "auto", "words", "model" or "none".

        `int8` speeds up a large cGRU, and `bf16` a model that torch runs; both are less exact. T5's graphs run in 8
        bits unless `float32`. A batch whose search would hold more than `search_bytes` is split, with the same results.
        """
        model = resolve_model(model) if isinstance(model, str) else model
        bundle, runtime = Bundle(model), Runtime(device, threads)
        if not (checker in (*KINDS, "none", None) or isinstance(checker, Checker)):
            raise UserError(f"there is no checker called {checker!r}; choose {', '.join(KINDS)} or none")
        headliner = cls.__new__(cls)
        if bundle.engine:
            engine = graph_engine(bundle, runtime, int8, search_bytes, float32)
        else:
            adapter = _torch_adapter(f"{model} has no ONNX graphs (`headgen upgrade` may add them), so it")
            headliner.network = adapter.load_network(bundle, bf16, device)
            engine = adapter.network_engine(
                [headliner.network], bundle.pipeline, search_bytes, "int8" if int8 else "plain"
            )
        if checker == "auto" and model != "best":
            checker = plain_checker(bundle.pipeline)
        if isinstance(checker, str):
            checker = None if checker == "none" else Checker.load(checker, runtime=runtime)
        headliner._bundle = bundle
        selector = Selector.load() if bundle.selects else None
        headliner.stages = Stages(
            engine, bundle.pipeline, checker, bundle.folder.resolve().name, selector, bundle.plain
        )
        return headliner

    @cached_property
    def network(self) -> Any:
        """The model as a torch network, for study. Writing doesn't use it if the bundle has graphs."""
        return _torch_adapter("`network`").load_network(self._bundle)

    @property
    def pipeline(self) -> TextPipeline:
        return self.stages.pipeline

    @property
    def checker(self) -> Checker | None:
        return self.stages.checker

    def write(self, article: str | Article, **options: Any) -> Result:
        return next(self.write_many([article], **options))

    def write_many(
        self, articles: Iterable[str | Article], *, batch_size: int = BATCH_SIZE, **options: Any
    ) -> Iterator[Result]:
        """One result per article, in order, reading a batch at a time. A string's id is its place, from 1."""
        if isinstance(articles, str | bytes):
            raise UserError("write_many takes several articles; use write for one")
        if not isinstance(batch_size, int) or batch_size < 1:
            raise UserError(f"batch_size must be a whole number of at least 1, not {batch_size!r}")
        names = [field.name for field in fields(Options)]
        if unknown := options.keys() - names:
            raise UserError(f"there is no option {min(unknown)}; choose from {', '.join(names)}")
        checked = Options(**options)
        numbered = (_as_article(article, number) for number, article in enumerate(articles, 1))
        return (result for batch in batched(numbered, batch_size) for result in self.write_batch(batch, checked))

    def write_batch(self, articles: Sequence[Article], options: Options, effort: Effort = Effort()) -> list[Result]:
        """One result per article, from one search."""
        return self.stages.write(articles, options, effort)

    def attention(self, article: str, headline: str, *, max_chars: int | None = None) -> Attention:
        """What the model attends to at each word of a headline. `max_chars` is the limit that it was written to."""
        return self.attentions(article, [headline], max_chars=max_chars)[0]

    def attentions(
        self,
        article: str,
        headlines: Sequence[str],
        *,
        max_chars: int | None = None,
        passage: Sequence[tuple[int, int]] = (),
    ) -> list[Attention]:
        """The same for several headlines, reading the article once."""
        if isinstance(headlines, str) or not all(isinstance(text, str) for text in (article, *headlines)):
            raise UserError("attention takes an article and a headline as str, and attentions a list of headlines")
        limit = Options(max_chars=max_chars).max_chars
        generator, options = self.stages.generator, Options(passage=passage)
        reading = read(Article("", article), self.pipeline.language)
        chosen = select(reading, self.pipeline, options, self.stages.selector)
        [item] = generator.inputs([chosen])
        return [attention_of(generator, chosen, item, headline, limit) for headline in headlines]

    def requests(self, articles: Sequence[Article]) -> list[Request]:
        """The articles as the model reads them."""
        readings = [read(article, self.pipeline.language) for article in articles]
        passages = [select(reading, self.pipeline, Options(), self.stages.selector) for reading in readings]
        generator = self.stages.generator
        return [
            Request(passage.reading.article.id, Segmented(generator.sentences(passage), passage.reading.cut), item)
            for passage, item in zip(passages, generator.inputs(passages), strict=True)
        ]


def _torch_adapter(subject: str) -> ModuleType:
    """The desk's one way into the lab."""
    if not find_spec("torch"):
        raise UserError(f"{subject} needs torch; in headgen's folder, run: pip install .")
    from headgen_plugin.lab import adapter

    return adapter


def _as_article(article: str | Article, number: int) -> Article:
    if not isinstance(article, str | Article):
        raise UserError(f"article {number} is {type(article).__name__}, not text; give a str")
    return Article(str(number), article) if isinstance(article, str) else article
