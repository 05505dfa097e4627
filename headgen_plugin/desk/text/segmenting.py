"""The rules that turn an article into the sentences and words that a model reads."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from headgen_plugin.desk.text.cleaning import clean_line, mask_digits
from headgen_plugin.desk.text.datelines import strip_dateline
from headgen_plugin.desk.text.languages import ENGLISH, Language, language_of
from headgen_plugin.desk.text.sentences import split_sentences

MAX_ARTICLE_CHARS = 100_000
MAX_SENTENCES = 100
MAX_SENTENCE_CHARS = 2000


class Segmented(NamedTuple):
    """An article's sentences. `cut` says whether it was too long to be kept whole."""

    sentences: list[str]
    """Cleaned, with their real digits."""
    cut: bool


def segment(text: str, sentences: Sequence[str] | None = None, language: Language = ENGLISH) -> Segmented:
    """An article's first sentences. `sentences` is the corpus's own split, where it has one."""
    if sentences is None:
        text = text.strip()
        whole, too_long = split_sentences(text[:MAX_ARTICLE_CHARS], language), len(text) > MAX_ARTICLE_CHARS
        if too_long and len(whole) > 1:
            whole.pop()  # It may have lost its end.
    else:
        lines = list(filter(None, map(clean_line, sentences)))
        whole, too_long = list(filter(None, [*map(strip_dateline, lines[:1]), *lines[1:]])), False
    kept = [_shorten(sentence) for sentence in whole[:MAX_SENTENCES]]
    return Segmented(kept, too_long or kept != whole)


def _shorten(sentence: str) -> str:
    return sentence if len(sentence) <= MAX_SENTENCE_CHARS else sentence[:MAX_SENTENCE_CHARS].rsplit(" ", 1)[0]


@dataclass(frozen=True)
class TextRules:
    """How text is prepared for a model. A data directory stores these rules, and its bundles keep them."""

    opening_tokens: int
    """The word encoder reads the first sentence, and the next ones while they fit in this many subwords."""
    mask_digits: bool
    recase: bool
    """Whether headlines are learned in their article's letter case, which lets a model copy their words."""
    whole_words: bool = False
    """Whether the vocabulary is lower-cased words. The opening then fills `opening_tokens`, even in mid-sentence."""
    language: str = ENGLISH.code

    def as_json(self) -> dict[str, Any]:
        """The rules as they are stored.

        A newer rule is left out while it is off, since the stored text is part of what ties a model to its data.
        """
        unstated = {("whole_words", False), ("language", ENGLISH.code)}
        return dict(item for item in asdict(self).items() if item not in unstated)

    def mask(self, text: str) -> str:
        return mask_digits(text) if self.mask_digits else text

    def target(self, headline: str, sentences: Sequence[str]) -> str:
        """A cleaned headline as a model learns to write it."""
        language = language_of(self.language)
        return self.mask(language.recase(headline, "\n".join(sentences)) if self.recase else headline)

    def words(self, sentence: str) -> list[str]:
        """A sentence's word tokens, in their own case."""
        return language_of(self.language).words(self.mask(sentence))

    def lower_words(self, sentence: str) -> list[str]:
        """A sentence's word tokens in lower case, which is what Doc2Vec reads."""
        return [word.lower() for word in self.words(sentence)]
