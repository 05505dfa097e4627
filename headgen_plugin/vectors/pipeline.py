"""The one way from an article to a model's input.

A data directory and a bundle hold the same pipeline files, so training, fairseq-interactive and `write` can't disagree.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from headgen_plugin.files import checksum, fingerprint, read_json
from headgen_plugin.text.segmenting import TextRules
from headgen_plugin.text.subwords import END, Subwords
from headgen_plugin.text.t5_subwords import load_subwords
from headgen_plugin.vectors.doc2vec import ARRAYS_FILE, SETTINGS_FILE, Doc2Vec

RULES_FILE = "text-rules.json"
SUBWORDS_FILE = "subwords.model"
STYLE_FILE = "style.json"
INPUT_FILES = (RULES_FILE, SUBWORDS_FILE, ARRAYS_FILE, SETTINGS_FILE)
"""The files that give a model's inputs their meaning. The style can change under a model; these can't."""
PIPELINE_FILES = (*INPUT_FILES, STYLE_FILE)
MAX_OPENING_TOKENS = 400


class ModelInput(NamedTuple):
    tokens: Sequence[int]
    """The opening's subwords, ending in </s>."""
    vectors: np.ndarray
    """[sentences, dim]."""


@dataclass(frozen=True)
class Style:
    """What the training corpus says about how to write."""

    case: Literal["sentence", "title"] | None
    """The letter case to restore on a model's output; None if headlines weren't recased."""
    lexicon: list[str]


class TextPipeline:
    """The pipeline files in a folder. Each is read when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def rules(self) -> TextRules:
        return TextRules(**read_json(self.folder / RULES_FILE))

    @cached_property
    def subwords(self) -> Subwords:
        return load_subwords((self.folder / SUBWORDS_FILE).read_bytes())

    @cached_property
    def encoder(self) -> Doc2Vec:
        return Doc2Vec.load(self.folder)

    @cached_property
    def style(self) -> Style:
        return Style(**read_json(self.folder / STYLE_FILE))

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint([checksum(self.folder / name) for name in INPUT_FILES])

    def inputs(self, articles: Sequence[Sequence[str]]) -> list[ModelInput]:
        """The model's input for each article, given as its sentences."""
        vectors = self.vectors([[self.rules.lower_words(sentence) for sentence in article] for article in articles])
        return [
            ModelInput([*self.opening(article), END], rows) for article, rows in zip(articles, vectors, strict=True)
        ]

    def vectors(self, articles: Sequence[Sequence[Sequence[str]]]) -> list[np.ndarray]:
        """Each article's sentence vectors, from its sentences' lower-cased words."""
        vectors = self.encoder.infer([words for article in articles for words in article])
        return np.split(vectors, list(accumulate(map(len, articles))))[:-1]

    def opening(self, sentences: Sequence[str]) -> list[int]:
        """The subwords that the word encoder reads."""
        tokens: list[int] = []
        for sentence in sentences:
            more = self.subwords.encode(self.rules.mask(sentence))
            if tokens and len(tokens) + len(more) > self.rules.opening_tokens:
                break
            tokens += more
        return tokens[:MAX_OPENING_TOKENS]

    def word_rows(self, tokens: Sequence[int], per_subword: bool) -> list[int]:
        """An opening as rows of Doc2Vec's word vectors, one per word or, for copying, one per subword.

        The row after the last stands for an unknown word, and for </s>.
        """
        unknown = len(self.encoder.words)
        words = self.rules.words(self.subwords.decode(tokens))
        rows = [self.encoder.rows.get(word.lower(), unknown) for word in words] + [unknown]
        if not per_subword:
            return rows
        # Words and subwords spell the same bytes, spaces aside, so offsets in those bytes align them.
        word_ends = list(accumulate(len(word.encode()) for word in words))
        sizes = (len(self.subwords.spellings[token].replace(b" ", b"")) for token in tokens[:-1])
        return [rows[bisect_right(word_ends, start)] for start in accumulate(sizes, initial=0)]
