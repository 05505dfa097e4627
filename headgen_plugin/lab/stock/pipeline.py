"""What a model and a search can know of data that headgen didn't prepare, and what they lack."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from headgen_plugin.desk.inputs.extras import PARSED, Extra
from headgen_plugin.desk.inputs.pipeline import OtherEncoder, Style, TextPipeline
from headgen_plugin.desk.text.languages import language_of
from headgen_plugin.desk.text.segmenting import TextRules
from headgen_plugin.errors import UserError
from headgen_plugin.files import fingerprint
from headgen_plugin.lab.prepare.directory import MANIFEST
from headgen_plugin.lab.stock.subwords import DictionarySubwords
from headgen_plugin.lab.stock.vectors import LAYOUTS, map_vectors
from headgen_plugin.lab.stock.words import WORDS_FILE, WordVectors
from headgen_plugin.lab.vectors.store import store_files

STOCK = "dictionaries:"
"""Starts the fingerprint that a checkpoint keeps of such data."""


def is_stock(folder: Path) -> bool:
    return folder.is_dir() and not (folder / MANIFEST).exists()


class StockPipeline(TextPipeline):
    """What stands in for a `TextPipeline` on data from the stock fairseq-preprocess.

    The text was cut up elsewhere, so this is the two dictionaries and the vectors' width, and reads no new text.
    """

    subwords: DictionarySubwords

    def __init__(self, folder: Path, source: DictionarySubwords, target: DictionarySubwords) -> None:
        super().__init__(folder)
        self.source, self.subwords = source, target
        self.joined = source.symbols == target.symbols
        self.rules = TextRules(opening_tokens=0, mask_digits=False, recase=False)
        # With no list of common words, grounding takes every word from the source.
        self.style = Style(case=None, lexicon=[])
        self.fingerprint = STOCK + fingerprint([source.symbols, target.symbols])

    def set_language(self, code: str) -> None:
        self.rules = replace(self.rules, language=language_of(code).code)

    @cached_property
    def vectors_file(self) -> Path | None:
        """The file whose width the other splits must have."""
        training = self.folder / store_files("train")[0]
        return training if training.is_file() else min(self.folder.glob(store_files("[!.]*")[0]), default=None)

    @cached_property
    def other_encoder(self) -> OtherEncoder:
        dim = map_vectors(self.vectors_file).shape[-1] if self.vectors_file else 1
        return OtherEncoder("given", "fairseq-preprocess", dim)

    @cached_property
    def encoder(self) -> WordVectors:  # type: ignore[override]
        return WordVectors(self.folder / WORDS_FILE, self.vector_dim)

    def word_rows(self, tokens: Sequence[int], per_subword: bool) -> list[int]:
        return self.encoder.rows(self.source, tokens, per_subword)

    def describe_vectors(self, with_words: bool) -> dict[str, Any]:
        """What a checkpoint keeps of the vectors that it reads. Their encoder is unknown, so it can't be compared."""
        return {"vector_dim": self.vector_dim} | ({"word_list": self.encoder.fingerprint} if with_words else {})

    def check_vectors(self, described: Mapping[str, Any], model: object) -> None:
        if (dim := described.get("vector_dim")) and not self.vectors_file:
            raise self.lacks_vectors("SPLIT")
        if dim and dim != self.vector_dim:
            raise UserError(
                f"{model} was trained on sentence vectors of {dim} values, and {self.vectors_file} has "
                f"{self.vector_dim}; make them with the encoder that it was trained with"
            )
        if "word_list" in described and described["word_list"] != self.encoder.fingerprint:
            raise UserError(f"{model} was trained with other words than {self.folder / WORDS_FILE}; copy its own there")

    def lacks_vectors(self, split: str) -> UserError:
        return UserError(
            f"this model reads sentence vectors, and {self.folder / store_files(split)[0]} is missing; save them as "
            f"{LAYOUTS}. headgen_baseline needs none"
        )

    def lacks_extra(self, kind: Extra) -> UserError:
        what = f"{kind} from a parser" if kind in PARSED else "sentences as text"
        return UserError(
            f"this model reads each article's {what}, which fairseq-preprocess doesn't keep in {self.folder}; make the "
            f"data from the raw articles with headgen prepare{' --annotate' if kind in PARSED else ''}"
        )

    def require_joined(self, what: str, other_remedy: str) -> None:
        if not self.joined:
            raise UserError(
                f"{what} needs one dictionary for both sides, and {self.folder} has two ({len(self.source)} and "
                f"{len(self.subwords)} symbols); run fairseq-preprocess with --joined-dictionary, or {other_remedy}"
            )
