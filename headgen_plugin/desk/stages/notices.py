"""The warnings that don't come from a check. Each reads "code: explanation", and its code is stable."""

from collections.abc import Collection

from headgen_plugin.desk.text.english import FUNCTION_WORDS
from headgen_plugin.desk.text.terms import TERM

# A headline is flagged if its mean log-probability per token is below this. docs/results.md shows the effect.
LOW_CONFIDENCE = -1.2
# An article is flagged if known words hold less than this share of the letters of its uncapitalised words.
MIN_KNOWN_SHARE = 0.4

CUT = "article_cut: the article was too long, and only its opening was read"
FOREIGN = "unknown_language: the text doesn't look like the language that the model was trained on"
UNSURE = "low_confidence: the model is unsure of this headline"
EXTRACTED = "extracted: the model found no wording that meets the request, so this is made of the article's words"
EMPTY = "empty_article: there are no words to write a headline from"
NO_HEADLINE = "no_headline: none was found that meets the request; loosen the limits or the required and banned words"
FEW_CANDIDATES = "few_candidates: fewer headlines that really differ were found than were asked for"
OUT_OF_BUDGET = "out_of_budget: the search stopped at its limit of work; ask for fewer candidates or looser limits"
WITHHELD = "withheld: the article supports none of the headlines that were found, so none is given"

_LANGUAGE_SAMPLE = 1500
_MIN_LETTERS = 30


def is_foreign(article: str, lexicon: Collection[str]) -> bool:
    """Whether the text is unlike that which the `lexicon` of common words was made from."""
    sample = article[:_LANGUAGE_SAMPLE]
    words = TERM.findall(sample.lower() if sample.isupper() else sample)
    plain = [word for word in words if word.isalpha() and word == word.lower()]
    letters = sum(map(len, plain))
    known = sum(len(word) for word in plain if word in lexicon or word in FUNCTION_WORDS)
    return bool(lexicon) and letters >= _MIN_LETTERS and known < MIN_KNOWN_SHARE * letters
