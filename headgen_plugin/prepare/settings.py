"""What `headgen prepare` can be told, and its presets."""

from dataclasses import dataclass

from headgen_plugin.corpus.filters import FilterRule
from headgen_plugin.text.segmenting import TextRules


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

    @property
    def rules(self) -> TextRules:
        return TextRules(self.opening_tokens, self.mask_digits, self.recase)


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
