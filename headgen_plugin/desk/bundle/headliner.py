"""Raw articles in, headlines out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file

from headgen_plugin.desk.bundle import BATCH_SIZE
from headgen_plugin.desk.bundle.attention import Attention, attend
from headgen_plugin.desk.bundle.folder import INDEX, Bundle
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.inputs.pipeline import TextPipeline, extended
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.results import Result
from headgen_plugin.desk.text.segmenting import segment
from headgen_plugin.errors import UserError
from headgen_plugin.lab.adapter import Form, Request, Writer
from headgen_plugin.lab.nn.build import build_network, read_config
from headgen_plugin.lab.nn.network import Network
from headgen_plugin.lab.nn.precision import warn_if_bf16_is_slow


class Headliner:
    """Writes headlines with one model. Options are the fields of `Options`, which docs/guarantees.md describes."""

    def __init__(
        self, network: Network, pipeline: TextPipeline, search_bytes: int | None = None, form: Form = "quick"
    ) -> None:
        self.network = network
        self.pipeline = pipeline
        self._writer = Writer([network], pipeline, search_bytes, form)

    @classmethod
    def load(
        cls, model: str | Path = "fast", *, bf16: bool = False, search_bytes: int | None = None, int8: bool = False
    ) -> "Headliner":
        """`model` is "fast", "best" or a bundle's folder.

        `bf16` speeds up T5 on some CPUs, and `int8` a large cGRU; both are less exact. A batch whose search would hold
        more than `search_bytes` is split, with the same results.
        """
        bundle = Bundle(model)
        with torch.random.fork_rng(devices=[]):  # Building draws start values, which mustn't move the caller's seed.
            try:
                network = build_network(read_config(bundle.arch, bundle.config), bundle.pipeline)
            except (TypeError, KeyError) as error:
                raise UserError(
                    f"{bundle.folder / INDEX} has a config that this headgen can't build ({error}); "
                    "export the bundle again, or upgrade headgen"
                ) from error
        network.load_weights(load_file(bundle.weights_file), bundle.weights_file)
        network.prepare_for_search()
        if bf16:
            warn_if_bf16_is_slow()
        return cls(network.bfloat16() if bf16 else network, bundle.pipeline, search_bytes, "int8" if int8 else "quick")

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
        return (result for batch in _batches(numbered, batch_size) for result in self.write_batch(batch, checked))

    def write_batch(self, articles: Sequence[Article], options: Options) -> list[Result]:
        """One result per article, from one search."""
        return self._writer.write(self.requests(articles), options)

    def attention(self, article: str, headline: str, *, max_chars: int | None = None) -> Attention:
        """What the model attends to at each word of a headline. `max_chars` is the limit that it was written to."""
        return self.attentions(article, [headline], max_chars=max_chars)[0]

    def attentions(self, article: str, headlines: Sequence[str], *, max_chars: int | None = None) -> list[Attention]:
        """The same for several headlines, reading the article once."""
        if isinstance(headlines, str) or not all(isinstance(text, str) for text in (article, *headlines)):
            raise UserError("attention takes an article and a headline as str, and attentions a list of headlines")
        limit = Options(max_chars=max_chars).max_chars
        [request] = self.requests([Article("", article)])
        return [attend(self.network, self.pipeline, article, request, headline, limit) for headline in headlines]

    def requests(self, articles: Sequence[Article]) -> list[Request]:
        """The articles as the model reads them."""
        segmented = [segment(article.text, article.sentences) for article in articles]
        inputs = self.pipeline.inputs([item.sentences for item in segmented], self.network.reads_vectors)
        requests = []
        for article, item, own in zip(articles, segmented, inputs, strict=True):
            extras = self.pipeline.extras(item.sentences, self.network.extras, article.parses)
            requests.append(Request(article.id, item, extended(own, extras)))
        return requests


def _as_article(article: str | Article, number: int) -> Article:
    if not isinstance(article, str | Article):
        raise UserError(f"article {number} is {type(article).__name__}, not text; give a str")
    return Article(str(number), article) if isinstance(article, str) else article


def _batches(articles: Iterable[Article], size: int) -> Iterator[list[Article]]:
    batch: list[Article] = []
    try:
        for article in articles:
            batch.append(article)
            if len(batch) == size:
                yield batch
                batch = []
    except UserError:
        # The articles before a bad one get their headlines, whatever the batch size.
        if batch:
            yield batch
        raise
    if batch:
        yield batch
