"""Warnings: what can't be guaranteed, but can be noticed. Each reads "code: explanation"."""

import re
from collections.abc import Callable, Collection
from functools import cached_property

from headgen_plugin.desk.text.english import DOUBTS, FUNCTION_WORDS, HEDGES, NEGATIONS, NEGATIVE_SENSE
from headgen_plugin.desk.text.terms import TERM, fold, root

# A headline is flagged if its mean log-probability per token is below this. docs/results.md shows the effect.
LOW_CONFIDENCE = -1.2
# An article is flagged if known words hold less than this share of the letters of its uncapitalised words.
MIN_KNOWN_SHARE = 0.4

CUT = "article_cut: the article was too long, and only its opening was read"
FOREIGN = "unknown_language: the text doesn't look like the language that the model was trained on"
UNSURE = "low_confidence: the model is unsure of this headline"
NEGATION_ADDED = "negation_added: the headline has a negation that the closest sentence of the article lacks"
NEGATION_DROPPED = "negation_dropped: the article negates something that the headline states"
DOUBT_DROPPED = "doubt_dropped: the article only alleges or suspects something that the headline states"
EXTRACTED = "extracted: the model found no wording that meets the request, so this is made of the article's words"
EMPTY = "empty_article: there are no words to write a headline from"
NO_HEADLINE = "no_headline: none was found that meets the request; loosen the limits or the required and banned words"
FEW_CANDIDATES = "few_candidates: fewer headlines that really differ were found than were asked for"

_SENTENCES = 12  # A headline's claim comes from the opening, and a later sentence matches it mostly by chance.
_LANGUAGE_SAMPLE = 1500
_MIN_LETTERS = 30
_SCOPE = 3  # How many words a negation or a doubt may stand before the word that it applies to.
# These deny nothing.
_IDIOMS = re.compile(r"\bnot (?:only|just)\b|\bno (?:fewer|less|more|later) than\b|\bno\. ?\d|\bor not\b", re.I)


class Review:
    """The warnings about one article and its headlines."""

    def __init__(self, article: str, cut: bool, lexicon: Collection[str]) -> None:
        self.article = article
        self.cut = cut
        self.lexicon = lexicon

    def of_article(self) -> list[str]:
        return [warning for warning, applies in ((CUT, self.cut), (FOREIGN, self._is_foreign())) if applies]

    def of_headline(self, headline: str, mean_log_probability: float) -> list[str]:
        words = _words(headline)
        roots = {root(word) for word in words if word not in FUNCTION_WORDS}
        closest = max(self._sentences, key=lambda sentence: len(roots.intersection(map(root, sentence))))
        negated, softened = any(map(_negates, words)), not NEGATIVE_SENSE.isdisjoint(words)
        findings = {
            NEGATION_ADDED: negated and not any(_negates(word) or word in NEGATIVE_SENSE for word in closest),
            NEGATION_DROPPED: not negated and not softened and _qualifies(_negates, closest, roots),
            DOUBT_DROPPED: HEDGES.isdisjoint(words) and _qualifies(DOUBTS.__contains__, closest, roots),
            UNSURE: mean_log_probability < LOW_CONFIDENCE,
        }
        return [warning for warning, applies in findings.items() if applies]

    def _is_foreign(self) -> bool:
        sample = self.article[:_LANGUAGE_SAMPLE]
        words = TERM.findall(sample.lower() if sample.isupper() else sample)
        plain = [word for word in words if word.isalpha() and word == word.lower()]
        letters = sum(map(len, plain))
        known = sum(len(word) for word in plain if word in self.lexicon or word in FUNCTION_WORDS)
        return bool(self.lexicon) and letters >= _MIN_LETTERS and known < MIN_KNOWN_SHARE * letters

    @cached_property
    def _sentences(self) -> list[list[str]]:
        return [_words(sentence) for sentence in self.article.split("\n", _SENTENCES)[:_SENTENCES]]


def _qualifies(is_qualifier: Callable[[str], bool], sentence: list[str], roots: Collection[str]) -> bool:
    """Whether the sentence first has one of the roots straight after a qualifier, such as "not"."""
    for index, word in enumerate(sentence):
        if is_qualifier(word):
            scope = (later for later in sentence[index + 1 : index + 1 + _SCOPE] if later not in FUNCTION_WORDS)
            qualified = root(next(scope, ""))
            if qualified in roots and qualified not in map(root, sentence[:index]):
                return True
    return False


def _words(text: str) -> list[str]:
    return TERM.findall(fold(_IDIOMS.sub(" ", text)))


def _negates(word: str) -> bool:
    return word in NEGATIONS or word.endswith("n't")
