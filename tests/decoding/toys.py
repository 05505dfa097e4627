"""Articles, a vocabulary and small models for the search's tests."""

import math
from collections.abc import Sequence
from functools import cache

import torch

from headgen_plugin.desk.stages.generate.search import SearchArticle
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.results import Result
from headgen_plugin.desk.text.lexicon import build_lexicon
from headgen_plugin.desk.text.subwords import Subwords
from headgen_plugin.released.decoding import Search

TRAINING_TEXT = [
    "The council in Nigeria agreed to a new plan for the port, and the mayor of Australia's capital will meet it.",
    'Police say that 170 people were injured in a fire at a plant (the second this year), "a disaster" for the town.',
    "A company buys a unit of its rival for $25 million, as talks on a deal end without a vote.",
    "Workers strike over pay; the union meets ministers and wins an investment in schools, trains and roads.",
    "Floods kill seventeen in the north, where a storm hits farms and the government opens an inquiry.",
    "The bank did not sell the shares, officials said on Monday, but it sells them now for 3 billion.",
]
DEAL = (
    "Zyxtel agreed on Monday to buy a wind unit of Ørsted for $4.2 billion.\n"
    'The deal, which Amara Okonjo called "a new start", gives the U.S. company 1,000 workers in Denmark.'
)
FIRE = (
    "A fire at a Quorvex plant in Niger left 17 injured on Friday, police said.\n"
    "Officials in Niamey opened an inquiry into the fire."
)
CAFE = "Café owners in São Tomé protested against a new crème tax on Tuesday, the señora who leads their união said."
ARTICLES = [DEAL, FIRE, CAFE, "Storm closes three schools"]

LEXICON = build_lexicon(TRAINING_TEXT)


@cache
def subwords() -> Subwords:
    return Subwords.train(TRAINING_TEXT * 3, 520)


class RandomModel:
    """A recurrent net with random weights. `sharpness` makes it confident, and `eagerness` makes it end sooner."""

    def __init__(self, seed: int, size: int | None = None, sharpness: float = 1.0, eagerness: float = 0.0) -> None:
        size = size or len(subwords())
        generator = torch.Generator().manual_seed(seed)
        self.embeddings, self.recurrent, self.output = (
            torch.randn(shape, generator=generator, dtype=torch.float64) for shape in ((size, 8), (8, 8), (8, size))
        )
        self.output *= sharpness / 2
        self.bias = torch.zeros(size, dtype=torch.float64)
        self.bias[Subwords.end] = eagerness

    def encode(self, inputs: Sequence[Sequence[int]], max_chars: int | None) -> torch.Tensor:
        return torch.stack([self.embeddings[list(tokens)].sum(0).sin() for tokens in inputs])

    def step(self, state: torch.Tensor, tokens: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        state = torch.tanh(state @ self.recurrent / 2 + self.embeddings[tokens])
        return (state @ self.output + self.bias).log_softmax(-1).float(), state

    def reorder(self, state: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        return state[rows]


class ScriptedModel:
    """A model that wants to write the given texts, each a fifth as much as the one before, and little else."""

    def __init__(self, *texts: str) -> None:
        self.scripts = [(*subwords().encode(text), Subwords.end) for text in texts]
        self.noise = torch.rand(len(subwords()), generator=torch.Generator().manual_seed(0)) * 1e-7
        self.planned: list[int | None] = []

    def encode(self, inputs: Sequence[object], max_chars: int | None) -> list[tuple[int, ...]]:
        self.planned.append(max_chars)
        return [() for _ in inputs]

    def step(self, state: list[tuple[int, ...]], tokens: torch.Tensor) -> tuple[torch.Tensor, list[tuple[int, ...]]]:
        state = [(*read, token) for read, token in zip(state, tokens.tolist(), strict=True)]
        weights = self.noise.repeat(len(state), 1)
        for row, read in enumerate(state):
            written = read[1:]
            # It is slow to stop, so that a plain beam doesn't fill up with early endings.
            weights[row, Subwords.end] = 1e-5 if len(read) >= max(map(len, self.scripts)) else 1e-8
            for rank, script in enumerate(self.scripts):
                if script[: len(written)] == written:
                    weights[row, script[len(written)]] += 0.2**rank
        return (weights / weights.sum(1, keepdim=True)).log(), state

    def reorder(self, state: list[tuple[int, ...]], rows: torch.Tensor) -> list[tuple[int, ...]]:
        return [state[row] for row in rows.tolist()]


class LoopingModel(RandomModel):
    """A model that wants each token of a text to follow the one before it, round and round."""

    def __init__(self, text: str) -> None:
        super().__init__(seed=0, eagerness=2)
        loop = subwords().encode(text)
        self.following = dict(zip([Subwords.end, *loop], [*loop, loop[0]], strict=True))

    def step(self, state: torch.Tensor, tokens: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        log_probs, state = super().step(state, tokens)
        for row, token in enumerate(tokens.tolist()):
            if token in self.following:
                log_probs[row, self.following[token]] = math.log(99)
        return log_probs.log_softmax(-1), state


def source(article: str, cut: bool = False) -> SearchArticle:
    tokens = subwords().encode(article.partition("\n")[0])
    return SearchArticle(article[:8], tokens, article, tokens, cut)


def write(model: object, article: str, **options: object) -> Result:
    return Search(model, subwords(), "sentence", LEXICON).run([source(article)], Options(**options))[0]
