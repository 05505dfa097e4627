"""Which article and headline pairs are fit to train on (thesis section 5.1.1, after Rush's NAMAS scripts)."""

import re
from collections.abc import Callable
from typing import Literal

FilterRule = Literal["basic", "namas", "namas-substring"]

# Beyond either of these, the "headline" is a summary or a misplaced column.
MAX_HEADLINE_WORDS = 60
MAX_HEADLINE_CHARACTERS = 400

_SENTENCE_TOKENS = range(11, 100)
_HEADLINE_TOKENS = range(4, 50)
_SHARED_TOKEN_LENGTH = 4

# What wire editors write to each other in the headline field. Each digit is a `#`.
_WIRE_WORDS = (
    "adds|adv##|ap|attention|background|byline|corrects|dateline|djlfx|edits|embargo|embargoed|gmt|grafs|incorporates|"
    "inserts|ld-writethru|ny###|overline|quotes|recaps|recasts|repetition|retransmitting|thruout|undated|update|"
    "update#|updates|urgent|writethru"
)
_WIRE_PATTERNS = {
    "namas": re.compile(rf"(?<![\w#])(?:{_WIRE_WORDS})(?![\w#])"),
    "namas-substring": re.compile(_WIRE_WORDS),
}
_MARKS = re.compile(r"[?()\[\]{}]|-[lr][rsc]b-")  # Line-aligned copies spell brackets as the Treebank does.
_FREE_STANDING = frozenset({"i", "-", "by"})
# Not found among the tokens, because Moses also splits the colon of 10:30, which Gigaword's tokeniser leaves whole.
_FREE_COLON = re.compile(r"(?<!#):|:(?!#)")
_DIGIT = re.compile(r"\d")


def drop_reason(
    headline: str, first_sentence: str, rule: FilterRule, tokenize: Callable[[str], list[str]]
) -> str | None:
    """Why `rule` drops a pair, or None if it stays. Both texts are cleaned, with real digits, and "" if missing."""
    if not any(map(str.isalnum, first_sentence)):
        return "empty_article"
    if not any(map(str.isalnum, headline)):
        return "empty_headline"
    if len(headline) > MAX_HEADLINE_CHARACTERS or len(headline.split()) > MAX_HEADLINE_WORDS:
        return "long_headline"
    if rule == "basic":
        return None
    folded = _fold(headline)
    if _WIRE_PATTERNS[rule].search(folded):
        return "wire_word"
    if _MARKS.search(folded):
        return "question_or_bracket"
    # Tokens come before folding: a tokeniser needs case to tell a full stop from an abbreviation's.
    headline_tokens = list(map(_fold, tokenize(headline)))
    if _FREE_STANDING.intersection(headline_tokens) or _FREE_COLON.search(folded):
        return "byline_or_label"
    return _token_reason(headline_tokens, list(map(_fold, tokenize(first_sentence))))


def _fold(text: str) -> str:
    return _DIGIT.sub("#", text.lower())


def _token_reason(headline: list[str], sentence: list[str]) -> str | None:
    if not _has_full_stop(sentence):
        return "no_full_stop"
    if len(sentence) not in _SENTENCE_TOKENS:
        return "short_sentence" if len(sentence) < _SENTENCE_TOKENS.start else "long_sentence"
    if len(headline) not in _HEADLINE_TOKENS:
        return "short_headline" if len(headline) < _HEADLINE_TOKENS.start else "long_headline"
    if not any(len(token) >= _SHARED_TOKEN_LENGTH for token in set(headline).intersection(sentence)):
        return "no_shared_word"
    return None


def _has_full_stop(sentence: list[str]) -> bool:
    """Whether a sentence has a full stop.

    The stop in a final `U.S.` counts: Gigaword's tokeniser gives it a token of its own, and Moses doesn't.
    """
    return "." in sentence or "".join(sentence).rstrip("\"'”’)").endswith(".")
