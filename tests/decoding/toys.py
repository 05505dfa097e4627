"""Articles, a vocabulary and small models for the search's tests."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.special import log_softmax

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.stages.check.checker import Checker
from headgen_plugin.desk.stages.effort import Effort
from headgen_plugin.desk.stages.generate.search import Search, SearchArticle
from headgen_plugin.desk.stages.generate.wording import Wording
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.pool import Passage
from headgen_plugin.desk.stages.rank import rank
from headgen_plugin.desk.stages.read import Reading
from headgen_plugin.desk.stages.results import Result
from headgen_plugin.desk.stages.writer import check
from headgen_plugin.desk.text.lexicon import build_lexicon
from headgen_plugin.desk.text.subwords import Subwords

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
        generator = np.random.default_rng(seed)
        self.embeddings, self.recurrent, self.output = (
            generator.standard_normal(shape) for shape in ((size, 8), (8, 8), (8, size))
        )
        self.output *= sharpness / 2
        self.bias = np.zeros(size)
        self.bias[Subwords.end] = eagerness

    def encode(self, inputs: Sequence[Sequence[int]], max_chars: int | None) -> np.ndarray:
        return np.sin([self.embeddings[list(tokens)].sum(0) for tokens in inputs])

    def step(self, state: np.ndarray, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        state = np.tanh(state @ self.recurrent / 2 + self.embeddings[tokens])
        return log_softmax(state @ self.output + self.bias, -1).astype(np.float32), state

    def reorder(self, state: np.ndarray, rows: np.ndarray) -> np.ndarray:
        return state[rows]


class ScriptedModel:
    """A model that wants to write the given texts, each a fifth as much as the one before, and little else."""

    def __init__(self, *texts: str) -> None:
        self.scripts = [(*subwords().encode(text), Subwords.end) for text in texts]
        self.noise = np.random.default_rng(0).random(len(subwords()), np.float32) * 1e-7
        self.planned: list[int | None] = []

    def encode(self, inputs: Sequence[object], max_chars: int | None) -> list[tuple[int, ...]]:
        self.planned.append(max_chars)
        return [() for _ in inputs]

    def step(self, state: list[tuple[int, ...]], tokens: np.ndarray) -> tuple[np.ndarray, list[tuple[int, ...]]]:
        state = [(*read, token) for read, token in zip(state, tokens.tolist(), strict=True)]
        weights = np.tile(self.noise, (len(state), 1))
        for row, read in enumerate(state):
            written = read[1:]
            # It is slow to stop, so that a plain beam doesn't fill up with early endings.
            weights[row, Subwords.end] = 1e-5 if len(read) >= max(map(len, self.scripts)) else 1e-8
            for place, script in enumerate(self.scripts):
                if script[: len(written)] == written:
                    weights[row, script[len(written)]] += 0.2**place
        return np.log(weights / weights.sum(1, keepdims=True)), state

    def reorder(self, state: list[tuple[int, ...]], rows: np.ndarray) -> list[tuple[int, ...]]:
        return [state[row] for row in rows.tolist()]


class LoopingModel(RandomModel):
    """A model that wants each token of a text to follow the one before it, round and round."""

    def __init__(self, text: str) -> None:
        super().__init__(seed=0, eagerness=2)
        loop = subwords().encode(text)
        self.following = dict(zip([Subwords.end, *loop], [*loop, loop[0]], strict=True))

    def step(self, state: np.ndarray, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        log_probs, state = super().step(state, tokens)
        for row, token in enumerate(tokens.tolist()):
            if token in self.following:
                log_probs[row, self.following[token]] = math.log(99)
        return log_softmax(log_probs, -1), state


def source(article: str) -> SearchArticle:
    tokens = subwords().encode(article.partition("\n")[0])
    return SearchArticle(article[:8], tokens, article, tokens)


def write_sources(model, sources, options, *, model_case="sentence", lexicon=LEXICON, splice_cost=0.0, cut=False):
    """The stages from the search on: the toys have no text pipeline, which the earlier ones need."""
    pools = Search(model, subwords(), lexicon, splice_cost=splice_cost).pools(sources, options)
    pools = [
        Wording(each.text, options, model_case, lexicon).finish(pool) for each, pool in zip(sources, pools, strict=True)
    ]
    passages = [Passage(Reading(Article(each.id, each.text), each.text.splitlines(), cut), ()) for each in sources]
    checks = check(Checker.load("words"), passages, pools, options, Effort())
    return [rank(*found, options, lexicon) for found in zip(passages, pools, checks, strict=True)]


def write(model: object, article: str, **options: object) -> Result:
    return write_sources(model, [source(article)], Options(**options))[0]
