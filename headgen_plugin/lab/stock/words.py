"""The word vectors of a user's own Doc2Vec, which sent2vec_word2vec reads in place of subwords."""

import string
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from headgen_plugin.errors import UserError
from headgen_plugin.files import fingerprint
from headgen_plugin.lab.stock.subwords import DictionarySubwords

WORDS_FILE = "words.vec"
REMEDY = f'save them with gensim\'s model.wv.save_word2vec_format("{WORDS_FILE}")'


class WordVectors:
    """Word vectors from a file in word2vec's text format."""

    def __init__(self, path: Path, dim: int) -> None:
        from gensim.models import KeyedVectors

        if not path.is_file():
            raise UserError(f"this model reads Doc2Vec's word vectors, and {path} is missing; {REMEDY}")
        try:
            found = KeyedVectors.load_word2vec_format(path)
        except (EOFError, ValueError) as error:
            raise UserError(f"{path} isn't in word2vec's text format ({error}); {REMEDY}") from error
        if found.vector_size != dim:
            raise UserError(
                f"{path} has vectors of {found.vector_size} values, and the sentences' have {dim}; "
                "take both from one Doc2Vec model"
            )
        if not np.isfinite(found.vectors).all():
            raise UserError(f"{path} has values that aren't finite; {REMEDY}")
        self.words: list[str] = found.index_to_key
        self.word_vectors: np.ndarray = found.vectors
        self.fingerprint = fingerprint(self.words)
        self._rows: dict[str, int] = found.key_to_index

    def rows(self, subwords: DictionarySubwords, tokens: Sequence[int], per_subword: bool) -> list[int]:
        """As `TextPipeline.word_rows`: the row after the last stands for an unknown word, and for </s>."""
        rows = []
        for word, count in subwords.words(tokens[:-1]):
            forms = (word, word.lower(), word.lower().strip(string.punctuation))
            row = next((self._rows[form] for form in forms if form in self._rows), len(self.words))
            rows += [row] * (count if per_subword else 1)
        return [*rows, len(self.words)]
