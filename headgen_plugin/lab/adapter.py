"""The search joined to networks and their text pipeline. `Headliner` and the fairseq task both write through it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import torch
from torch import Tensor

from headgen_plugin.desk.inputs.pipeline import Input, TextPipeline
from headgen_plugin.desk.stages.generate.search import Search, Source
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.results import Result
from headgen_plugin.desk.text.casing import apply_case
from headgen_plugin.desk.text.respelling import Respeller
from headgen_plugin.desk.text.segmenting import Segmented
from headgen_plugin.errors import UserError
from headgen_plugin.lab.nn.batch import collate
from headgen_plugin.lab.nn.network import Network

Form = Literal["plain", "quick", "int8"]
"""How a search runs its networks. Only "plain" follows weights that are still being trained."""


class Request(NamedTuple):
    id: str
    article: Segmented
    input: Input


class TooWide(Exception):
    """The beams of several articles would outgrow the memory that a search was given."""


class Ensemble:
    """The mean of one or more networks' distributions, behind the search's interface."""

    def __init__(self, networks: Sequence[Network], max_bytes: int | None = None, form: Form = "plain") -> None:
        self.networks = networks
        self.max_bytes = max_bytes
        self.device = next(networks[0].parameters()).device

    def encode(self, inputs: Sequence[Input], max_chars: int | None) -> list[Any]:
        sources = collate(inputs).to(self.device)
        return [network.start(sources, max_chars) for network in self.networks]

    def step(self, state: list[Any], tokens: Tensor) -> tuple[Tensor, list[Any]]:
        previous = tokens.to(self.device)[:, None]
        steps = [network.decode(previous, own) for network, own in zip(self.networks, state, strict=True)]
        log_probs = steps[0].log_probs
        if len(steps) > 1:
            log_probs = torch.stack([step.log_probs for step in steps]).logsumexp(0).log_softmax(2)
        return log_probs[:, 0].cpu(), [step.state for step in steps]

    def reorder(self, state: list[Any], rows: Tensor) -> list[Any]:
        if self.max_bytes is not None:
            articles = state[0].articles
            grown = len(rows) > len(articles) and _bytes(state) * len(rows) > self.max_bytes * len(articles)
            if grown and articles[0] != articles[-1]:
                raise TooWide
        return [own.select(rows.to(self.device)) for own in state]


def _bytes(state: Any) -> int:
    """Of every tensor in a state. T5 keeps most of its own in a cache object."""
    if isinstance(state, Tensor):
        return state.nbytes
    return sum(map(_bytes, state if isinstance(state, list | tuple) else getattr(state, "__dict__", {}).values()))


class Writer:
    """`max_bytes` bounds the decoder's state: a batch that would pass it is searched in halves."""

    def __init__(
        self, networks: Sequence[Network], pipeline: TextPipeline, max_bytes: int | None = None, form: Form = "plain"
    ) -> None:
        self.fold = pipeline.subwords.fold
        model = Ensemble(networks, max_bytes, form)
        style, splice_cost = pipeline.style, max(network.config.splice_cost for network in networks)
        self.search = Search(model, pipeline.subwords, style.case, style.lexicon, splice_cost=splice_cost)

    def write(self, requests: Sequence[Request], options: Options) -> list[Result]:
        """One result per request, searched as one batch. The search sees text as the vocabulary can spell it."""
        for phrase in (*options.require, *options.ban):
            # Python passes on an argument's undecodable bytes as surrogates, on which sentencepiece crashes.
            if any("\ud800" <= character <= "\udfff" for character in phrase):
                raise UserError(f"the phrase {phrase!r} holds bytes that aren't text; use a UTF-8 locale")
        texts = ["\n".join(request.article.sentences) for request in requests]
        sources = [
            Source(request.id, request.input, self.fold(text), request.input.tokens, request.article.cut)
            for request, text in zip(requests, texts, strict=True)
        ]
        folded = replace(options, require=list(map(self.fold, options.require)), ban=list(map(self.fold, options.ban)))
        with torch.inference_mode():
            results = self._run(sources, folded)
        for result, text in zip(results, texts, strict=True):
            respell = Respeller("\n".join([*options.require, text]), self.fold)
            result.headline = respell(result.headline)
            for candidate in result.candidates:
                candidate.text = respell(candidate.text)
        return results

    def _run(self, sources: Sequence[Source[Input]], options: Options) -> list[Result]:
        # How wide a beam grows shows only in the search: a hard request ends with twenty times the rows of an easy one.
        with suppress(TooWide):
            return self.search.run(sources, options)
        half = len(sources) // 2
        return self._run(sources[:half], options) + self._run(sources[half:], options)

    def finish(self, text: str, article: Segmented) -> str:
        """What another search wrote, as a plain search of ours would give it."""
        case = self.search.model_case
        return Respeller("\n".join(article.sentences), self.fold)(apply_case(text, case) if case else text)
