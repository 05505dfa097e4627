"""Raw articles in, headlines out."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file

from headgen_plugin.bundle.folder import Bundle
from headgen_plugin.corpus.article import Article
from headgen_plugin.decoding.options import Options
from headgen_plugin.decoding.results import Result
from headgen_plugin.decoding.writer import Request, Writer
from headgen_plugin.errors import UserError
from headgen_plugin.nn.build import build_network, read_config
from headgen_plugin.nn.network import Network
from headgen_plugin.text.segmenting import segment
from headgen_plugin.vectors.pipeline import TextPipeline

BATCH_SIZE = 16


class Headliner:
    """Writes headlines with one model. Options are the fields of `Options`, which docs/guarantees.md describes."""

    def __init__(self, network: Network, pipeline: TextPipeline) -> None:
        self.network = network
        self.pipeline = pipeline
        self._writer = Writer([network], pipeline)

    @classmethod
    def load(cls, model: str | Path = "fast", *, bf16: bool = False) -> "Headliner":
        """`model` is "fast", "best" or a bundle's folder. `bf16` speeds up T5 on a CPU that has it, and is less exact."""
        bundle = Bundle(model)
        with torch.random.fork_rng(devices=[]):  # Building draws start values, which mustn't move the caller's seed.
            network = build_network(read_config(bundle.arch, bundle.config), bundle.pipeline)
        network.load_weights(load_file(bundle.weights_file), bundle.weights_file)
        network.prepare_for_search()
        return cls(network.bfloat16() if bf16 else network, bundle.pipeline)

    def write(self, article: str | Article, **options: Any) -> Result:
        return next(self.write_many([article], **options))

    def write_many(
        self, articles: Iterable[str | Article], *, batch_size: int = BATCH_SIZE, **options: Any
    ) -> Iterator[Result]:
        """One result per article, in order, reading a batch at a time. A string's id is its place, from 1."""
        if isinstance(articles, str | bytes):
            raise UserError("write_many takes several articles; use write for one")
        if batch_size < 1:
            raise UserError(f"batch_size must be at least 1, not {batch_size}")
        checked = Options(**options)
        numbered = (_as_article(article, number) for number, article in enumerate(articles, 1))
        batches = iter(lambda: list(islice(numbered, batch_size)), [])
        return (result for batch in batches for result in self._writer.write(self.requests(batch), checked))

    def requests(self, articles: Sequence[Article]) -> list[Request]:
        """The articles as the model reads them."""
        segmented = [segment(article.text, article.sentences) for article in articles]
        inputs = self.pipeline.inputs([item.sentences for item in segmented])
        return list(map(Request, [article.id for article in articles], segmented, inputs))


def _as_article(article: str | Article, number: int) -> Article:
    if not isinstance(article, str | Article):
        raise UserError(f"article {number} is {type(article).__name__}, not text; give a str")
    return Article(str(number), article) if isinstance(article, str) else article
