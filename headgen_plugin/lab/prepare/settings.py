"""What `headgen prepare` can be told, and its presets."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, get_args

from headgen_plugin.desk.corpus.filters import FilterRule
from headgen_plugin.desk.inputs.pipeline import MAX_OPENING_TOKENS, TextPipeline
from headgen_plugin.desk.text.languages import ENGLISH, language_of
from headgen_plugin.desk.text.segmenting import TextRules
from headgen_plugin.errors import UserError
from headgen_plugin.lab.vectors.given import SUFFIX

DOC2VEC, NO_ENCODER = "doc2vec", "none"
# Their characters alone would fill a small vocabulary.
_LEAST_VOCAB_SIZES = {"zh": 8000, "ja": 8000, "ko": 8000}


@dataclass(frozen=True)
class Settings:
    opening_tokens: int
    mask_digits: bool
    recase: bool
    filter: FilterRule
    filter_test: bool
    held_out: int | None
    """The most pairs to keep for validation, and for a filtered test set."""
    vocab_size: int
    vector_dim: int
    vector_epochs: int
    vector_min_count: int
    vector_sentences: int | None
    """The most sentences to train Doc2Vec on; None for the thesis's one per article."""
    pretrained: str | None = None
    """The T5 model whose subwords to use instead of learning new ones."""
    encoder: str = DOC2VEC
    """Or a sentence-transformers model, an .npz file of precomputed vectors, or NO_ENCODER."""
    whole_words: bool = False
    annotate: bool = False
    """Whether to store the opening's tags and facts."""
    language: str = ENGLISH.code

    @property
    def given_vectors(self) -> Path | None:
        return Path(self.encoder) if self.encoder.lower().endswith(SUFFIX) else None

    @property
    def rules(self) -> TextRules:
        return TextRules(self.opening_tokens, self.mask_digits, self.recase, self.whole_words, self.language)


PRESETS = {
    "small": Settings(
        opening_tokens=96,
        mask_digits=False,
        recase=True,
        filter="basic",
        filter_test=False,
        held_out=None,
        vocab_size=4000,
        vector_dim=100,
        vector_epochs=20,
        vector_min_count=3,
        vector_sentences=500_000,
    ),
    "thesis": Settings(
        opening_tokens=0,
        mask_digits=True,
        recase=False,
        filter="namas",
        filter_test=True,
        held_out=10_000,
        vocab_size=10_000,
        vector_dim=500,
        vector_epochs=60,
        vector_min_count=10,
        vector_sentences=None,
    ),
}
PRESETS["report"] = replace(
    PRESETS["small"],
    opening_tokens=100,
    mask_digits=True,
    recase=False,
    whole_words=True,
    filter="namas",
    held_out=1000,
    vocab_size=60_000,
)


def choose_settings(preset: str | None, like: TextPipeline | None, **flags: Any) -> Settings:
    """A preset, changed by those `flags` that aren't None."""
    given = {name: value for name, value in flags.items() if value is not None}
    if "language" in given:
        given["language"] = language_of(given["language"]).code
        if like and given["language"] == like.language.code:
            del given["language"]
    if (preset or "small") not in PRESETS:
        raise UserError(f"there is no preset {preset!r}; choose one of {', '.join(PRESETS)}")
    if given.get("filter", "basic") not in get_args(FilterRule):
        raise UserError(f"there is no filter {given['filter']!r}; choose one of {', '.join(get_args(FilterRule))}")
    free = {"filter", "annotate", *(["encoder"] if like and like.takes_given_vectors else [])}
    if like and (fixed := sorted(given.keys() - free)):
        raise UserError(f"--like reuses a text pipeline as it is; leave out --{fixed[0].replace('_', '-')}")
    if {"pretrained", "vocab_size"} <= given.keys():
        raise UserError("--pretrained brings its own subwords; leave out --vocab-size")
    if given.get("opening_tokens", 0) > MAX_OPENING_TOKENS:
        raise UserError(f"a model reads at most {MAX_OPENING_TOKENS} subwords; lower --opening-tokens")
    settings = replace(PRESETS[preset or "small"], **{"annotate": bool(like and like.is_annotated), **given})
    if "vocab_size" not in given:
        settings = replace(settings, vocab_size=max(settings.vocab_size, _LEAST_VOCAB_SIZES.get(settings.language, 0)))
    if settings.annotate and (like.language.code if like else settings.language) != ENGLISH.code:
        raise UserError("tags and facts come from an English parser; leave out --annotate, or --language")
    if settings.pretrained and settings.whole_words:
        raise UserError(f"--pretrained brings subwords, and --preset {preset} has whole words; leave out one of them")
    if settings.encoder != DOC2VEC and (unused := given.keys() & {"vector_dim", "vector_epochs"}):
        raise UserError(f"--{min(unused).replace('_', '-')} is for Doc2Vec; leave it out, or leave out --encoder")
    if like and not settings.given_vectors:
        like.require_encoder()
    return settings
