"""The search as it was released: over torch tensors, and giving finished results."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.stages.check.checker import Checker
from headgen_plugin.desk.stages.effort import Effort
from headgen_plugin.desk.stages.generate import beam, search
from headgen_plugin.desk.stages.generate.wording import Wording
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.pool import Passage
from headgen_plugin.desk.stages.rank import rank
from headgen_plugin.desk.stages.read import Reading
from headgen_plugin.desk.stages.results import Result
from headgen_plugin.desk.stages.writer import check
from headgen_plugin.desk.text.casing import Style
from headgen_plugin.desk.text.subwords import PAD
from headgen_plugin.desk.text.vocabulary import Vocabulary
from headgen_plugin.lab import adapter


class _OverArrays:
    """A model that takes and gives tensors, for the search."""

    def __init__(self, model: Any) -> None:
        self.model = model
        self.encode = model.encode

    def step(self, state: Any, tokens: np.ndarray) -> tuple[np.ndarray, Any]:
        log_probs, state = self.model.step(state, torch.from_numpy(tokens))
        return log_probs.float().cpu().numpy(), state

    def reorder(self, state: Any, rows: np.ndarray) -> Any:
        return self.model.reorder(state, torch.from_numpy(rows))


@torch.no_grad()
def beam_search(
    model: Any, inputs: Sequence[Any], settings: beam.BeamSettings, guides: Any = None, bonus: Tensor | None = None
) -> list[beam.Outcome]:
    return beam.beam_search(_OverArrays(model), inputs, settings, guides, None if bonus is None else bonus.numpy())


def top_k(scores: Tensor, k: int) -> tuple[Tensor, Tensor]:
    return scores.topk(k)


class Search(search.Search[Any]):
    def __init__(
        self,
        model: Any,
        vocabulary: Vocabulary,
        model_case: Style | None,
        lexicon: Collection[str] = (),
        pad: int = PAD,
        splice_cost: float = 0.0,
    ) -> None:
        super().__init__(_OverArrays(model), vocabulary, lexicon, pad, splice_cost)
        self.model_case = model_case

    @torch.no_grad()
    def run(self, sources: Sequence[search.SearchArticle[Any]], options: Options) -> list[Result]:
        readings = [
            Reading(Article(each.id, each.text), [line for line in each.text.split("\n") if line.strip()], each.cut)
            for each in sources
        ]
        passages = [Passage(reading, ()) for reading in readings]
        pools = [
            Wording(source.text, options, self.model_case, self.lexicon).finish(pool)
            for source, pool in zip(sources, self.pools(sources, options), strict=True)
        ]
        checks = check(Checker.load("words"), passages, pools, options, Effort())
        return [rank(*found, options, self.lexicon) for found in zip(passages, pools, checks, strict=True)]


class Ensemble(adapter.Ensemble):
    def __init__(self, networks: Sequence[Any], max_bytes: int | None = None, form: adapter.Form = "plain") -> None:
        super().__init__(networks, max_bytes)

    def step(self, state: list[Any], tokens: Any) -> tuple[Any, list[Any]]:
        log_probs, state = super().step(state, tokens)
        return torch.from_numpy(log_probs), state
