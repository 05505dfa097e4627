"""The one way from an article to a model's input.

A data directory and a bundle hold the same pipeline files, so training, fairseq-interactive and `write` can't disagree.
"""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from headgen_plugin.desk.inputs.extras import MAX_TOKENS, PARSED, Extra, fact_ids, tag_ids, text_ids
from headgen_plugin.desk.text.features import Frequencies
from headgen_plugin.desk.text.languages import ENGLISH, Language, language_of
from headgen_plugin.desk.text.parses import MAX_PARSED, Parse, parse
from headgen_plugin.desk.text.segmenting import TextRules
from headgen_plugin.desk.text.subwords import END, Subwords
from headgen_plugin.desk.text.t5_subwords import load_subwords
from headgen_plugin.desk.text.whole_words import WholeWords
from headgen_plugin.desk.vectors.doc2vec import ARRAYS_FILE, SETTINGS_FILE, Doc2Vec
from headgen_plugin.desk.vectors.transformer import ARCHIVE_FILE, TransformerEncoder
from headgen_plugin.errors import UserError
from headgen_plugin.files import checksum, fingerprint, read_json, verify

RULES_FILE = "text-rules.json"
SUBWORDS_FILE = "subwords.model"
STYLE_FILE = "style.json"
ENCODER_FILE = "sentence-encoder.json"
"""Describes a sentence encoder other than Doc2Vec."""
FREQUENCIES_FILE = "word-frequencies.json"
"""For IDF. It is there if the articles were annotated."""
INPUT_FILES = (RULES_FILE, SUBWORDS_FILE, ARRAYS_FILE, SETTINGS_FILE)
"""With Doc2Vec, the files that give a model's inputs their meaning. The style can change under a model; these can't."""
PIPELINE_FILES = (*INPUT_FILES, STYLE_FILE)
MAX_OPENING_TOKENS = MAX_TOKENS


class ModelInput(NamedTuple):
    """What a model reads of one article."""

    tokens: Sequence[int]
    """The opening's subwords, ending in </s>."""
    vectors: np.ndarray
    """[sentences, dim]."""


class ExtendedInput(NamedTuple):
    """A `ModelInput` for a model that reads more."""

    tokens: Sequence[int]
    vectors: np.ndarray
    extras: Mapping[Extra, np.ndarray]


Input = ModelInput | ExtendedInput


def extended(item: ModelInput, extras: Mapping[Extra, np.ndarray]) -> Input:
    return ExtendedInput(*item, extras) if extras else item


@dataclass(frozen=True)
class Style:
    """What the training corpus says about how to write."""

    case: Literal["sentence", "title"] | None
    """The letter case to restore on a model's output; None if headlines weren't recased."""
    lexicon: list[str]


@dataclass(frozen=True)
class OtherEncoder:
    """A sentence encoder that isn't Doc2Vec, or the lack of one."""

    kind: Literal["sentence-transformers", "given", "none"]
    name: str
    dim: int
    """The vectors' width; 0 if there are none."""


class TextPipeline:
    """All that turns text into a model's input: the text rules, the subwords and the sentence encoder.

    Their files lie in a data directory or a bundle, and each is read when it is first needed.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def rules(self) -> TextRules:
        return TextRules(**read_json(self.folder / RULES_FILE))

    @property
    def language(self) -> Language:
        return language_of(self.rules.language)

    @cached_property
    def subwords(self) -> Subwords:
        serialized = (self.folder / SUBWORDS_FILE).read_bytes()
        return WholeWords(serialized, self.language) if self.rules.whole_words else load_subwords(serialized)

    @cached_property
    def other_encoder(self) -> OtherEncoder | None:
        path = self.folder / ENCODER_FILE
        try:
            return OtherEncoder(**read_json(path)) if path.is_file() else None
        except TypeError as error:
            raise UserError(f"{path} is damaged; restore it, or make its folder again") from error

    @cached_property
    def encoder(self) -> Doc2Vec:
        self.require_doc2vec()
        return Doc2Vec.load(self.folder)

    def require_doc2vec(self) -> None:
        if self.other_encoder:
            raise UserError(
                f"this model reads Doc2Vec's word vectors, and {self.folder} was made with {self.other_encoder.name}; "
                "choose another --arch, or prepare without --encoder"
            )

    @cached_property
    def transformer(self) -> TransformerEncoder:
        self.require_encoder()
        return TransformerEncoder(self.folder)

    @property
    def vector_dim(self) -> int:
        return (self.other_encoder or self.encoder).dim

    @property
    def takes_given_vectors(self) -> bool:
        return self.other_encoder is not None and self.other_encoder.kind == "given"

    def require_vectors(self, remedy: str) -> None:
        if not self.vector_dim:
            raise UserError(
                f"this model reads sentence vectors, and {self.folder} was made with none; {remedy}, "
                "or run headgen prepare without --encoder none and --like best"
            )

    def require_encoder(self) -> None:
        if self.takes_given_vectors:
            raise UserError(
                f"{self.folder} was made from precomputed vectors, so it has no encoder for new articles; "
                "run headgen prepare --like with --encoder VECTORS.npz, and decode with fairseq-generate"
            )

    @property
    def input_files(self) -> tuple[str, ...]:
        if not self.other_encoder:
            return INPUT_FILES
        archive = [ARCHIVE_FILE] if self.other_encoder.kind == "sentence-transformers" else []
        return (RULES_FILE, SUBWORDS_FILE, ENCODER_FILE, *archive)

    @property
    def files(self) -> tuple[str, ...]:
        return (*self.input_files, STYLE_FILE)

    @property
    def is_annotated(self) -> bool:
        return (self.folder / FREQUENCIES_FILE).is_file()

    def require_annotations(self) -> None:
        if not self.is_annotated:
            raise UserError(f"{self.folder} has no tags and facts; run headgen prepare again with --annotate")

    @cached_property
    def frequencies(self) -> Frequencies:
        self.require_annotations()
        return Frequencies(**read_json(self.folder / FREQUENCIES_FILE))

    @cached_property
    def style(self) -> Style:
        return Style(**read_json(self.folder / STYLE_FILE))

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint([checksum(self.folder / name) for name in self.input_files])

    def inputs(
        self, articles: Sequence[Sequence[str]], with_vectors: bool = True, passage_sizes: Sequence[int] | None = None
    ) -> list[ModelInput]:
        """The model's input for each article, given as its sentences. The word encoder stops at `passage_sizes`."""
        none = [np.zeros((0, self.vector_dim), dtype=np.float16)] * len(articles)
        vectors = self.sentence_vectors(articles) if with_vectors else none
        found = zip(articles, passage_sizes or map(len, articles), vectors, strict=True)
        return [ModelInput([*self.opening(article[:size]), END], rows) for article, size, rows in found]

    def extras(
        self, sentences: Sequence[str], kinds: Collection[Extra], parses: Sequence[Parse] = ()
    ) -> dict[Extra, np.ndarray]:
        """An article's extras of these kinds. Without the corpus's own `parses`, spaCy parses its opening."""
        found: dict[Extra, np.ndarray] = {}
        if "text" in kinds:
            found["text"] = text_ids(sentences, self.rules, self.subwords)
        if PARSED.intersection(kinds):
            tokens, count = self._opening(sentences)
            parses = parses[:count] if parses else parse(sentences[: min(count, MAX_PARSED)])
            if "facts" in kinds:
                found["facts"] = fact_ids(parses, self.rules, self.subwords)
            if "tags" in kinds:
                found["tags"] = tag_ids(sentences, parses, len(tokens), self.rules, self.subwords, self.frequencies)
        return found

    def sentence_vectors(self, articles: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """Each article's sentence vectors, from any encoder."""
        if not self.other_encoder:
            return self.vectors([[self.rules.lower_words(sentence) for sentence in article] for article in articles])
        if not self.vector_dim:
            return [np.zeros((len(article), 0), dtype=np.float16) for article in articles]
        vectors = self.transformer.encode([self.rules.mask(sentence) for article in articles for sentence in article])
        return _by_article(vectors.reshape(-1, self.vector_dim), articles)

    def vectors(self, articles: Sequence[Sequence[Sequence[str]]]) -> list[np.ndarray]:
        """Each article's Doc2Vec vectors, from its sentences' lower-cased words."""
        return _by_article(self.encoder.infer([words for article in articles for words in article]), articles)

    def opening(self, sentences: Sequence[str]) -> list[int]:
        """The subwords that the word encoder reads."""
        return self._opening(sentences)[0]

    def opening_count(self, sentences: Sequence[str]) -> int:
        """How many of the sentences the word encoder reads."""
        return self._opening(sentences)[1]

    def _opening(self, sentences: Sequence[str]) -> tuple[list[int], int]:
        """With the number of sentences that they come from."""
        room, cuts = self.rules.opening_tokens, self.rules.whole_words
        tokens: list[int] = []
        count = 0
        for sentence in sentences:
            more = self.subwords.encode(self.rules.mask(sentence))
            if tokens and len(tokens) + (1 if cuts else len(more)) > room:
                break
            tokens, count = tokens + more, count + 1
        return tokens[: room if cuts and room else MAX_OPENING_TOKENS], count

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


def checked_pipeline(folder: Path, checksums: Mapping[str, str], remedy: str) -> TextPipeline:
    pipeline = TextPipeline(folder)
    verify(folder, checksums, checksums.keys() & {ENCODER_FILE, FREQUENCIES_FILE}, remedy)  # Only some have these.
    verify(folder, checksums, pipeline.files, remedy)
    return pipeline


def language_of_files(paths: Iterable[Path], code: str | None = None) -> Language:
    """The language with this code, or else that of the data directory which the files are in, or else English."""
    if code is not None:
        return language_of(code)
    folders = (path.parent for path in paths if (path.parent / RULES_FILE).is_file())
    return next((TextPipeline(folder).language for folder in folders), ENGLISH)


def _by_article(vectors: np.ndarray, articles: Sequence[Sized]) -> list[np.ndarray]:
    return np.split(vectors, list(accumulate(map(len, articles))))[:-1]
