"""The warnings that don't come from a check. Each reads "code: explanation", and its code is stable."""

import re
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from headgen_plugin.desk.text.english import FUNCTION_WORDS
from headgen_plugin.desk.text.terms import TERM, is_content, root, without_accents

# A headline is flagged if its mean log-probability per token is below this.
LOW_CONFIDENCE = -1.2
# The `model` checker is the model that `best` was tuned from, and passes most of its errors. So where that checker is
# used, the least hesitation of either is flagged. docs/results.md has what these bars catch, and what they cost.
SURE_CONFIDENCE, SURE_SUPPORT = -0.8, 0.995
# An article is flagged if known words hold less than this share of the letters of its uncapitalised words.
MIN_KNOWN_SHARE = 0.4

CUT = "article_cut: the article was too long, and only its opening was read"
FOREIGN = "unknown_language: the text doesn't look like the language that the model was trained on"
CASE_GUESSED = "case_guessed: the article is all in capitals or all in lower case, so check the headline's capitals"
SECOND_CHOICE = "second_choice: the model's choice failed the words checker, which can't tell if this one reads well"
UNSURE = "low_confidence: the model is unsure of this headline"
PLAIN = "plain: none of the model's headlines looked sound, so this is a main clause from the article"
SPLICED = "spliced: this may be garbled, since it doesn't join its words as the key sentence does"
REWORDED = "reworded: this departs from the key sentence's wording, so read it against the article"
EXTRACTED = "extracted: the model found no wording that meets the request, so this is made of the article's words"
EMPTY = "empty_article: there are no words to write a headline from"
NO_HEADLINE = "no_headline: none was found that meets the request; loosen the limits or the required and banned words"
FEW_CANDIDATES = "few_candidates: fewer headlines that really differ were found than were asked for"
OUT_OF_BUDGET = "out_of_budget: the search stopped at its limit of work; ask for fewer candidates or looser limits"
WITHHELD = "withheld: the article supports none of the headlines that were found, so none is given"

_LANGUAGE_SAMPLE = 1500
_MIN_LETTERS = 30
_LATIN, _NOT_LATIN = re.compile("[A-Za-z]"), re.compile(r"[^\W\d\0-\u024f]")
_SIMILAR = 0.75


def is_foreign(article: str, lexicon: Collection[str]) -> bool:
    """Whether the text is unlike that which the `lexicon` of common words was made from."""
    sample = article[:_LANGUAGE_SAMPLE]
    if (foreign := len(_NOT_LATIN.findall(sample))) and foreign > len(_LATIN.findall(sample)) and _is_latin(lexicon):
        return True  # Such text may have no spaces, and its letters then join its digits in one long word.
    words = TERM.findall(sample.lower() if sample.isupper() else sample)
    plain = [word for word in words if word.isalpha() and word == word.lower()]
    letters = sum(map(len, plain))
    known = sum(len(word) for word in plain if word in lexicon or word in FUNCTION_WORDS)
    return bool(lexicon) and letters >= _MIN_LETTERS and known < MIN_KNOWN_SHARE * letters


def _is_latin(lexicon: Collection[str]) -> bool:
    return 2 * sum(map(str.isascii, lexicon)) > len(lexicon)


def of_required(phrases: Iterable[str], passage: str, article: str) -> list[str]:
    """The warnings about phrases that the user required, but that the model had no text for."""
    warnings = []
    for phrase in phrases:
        if missing := _missing(phrase, article):
            close = get_close_matches(missing[0], set(TERM.findall(article)), 1, _SIMILAR)
            hint = f"; it has “{close[0]}”" if close else ""
            warnings.append(f"not_in_article: “{missing[0]}” was required, and the article doesn't have it{hint}")
        elif _missing(phrase, passage):
            warnings.append(f"not_in_passage: “{phrase}” was required, and isn't in the sentences that the model read")
    return warnings


def _missing(phrase: str, text: str) -> list[str]:
    """A phrase's content words that the text lacks, in any inflection."""
    plain = without_accents(text)
    roots = set(map(root, TERM.findall(plain)))
    words = [(word, without_accents(word)) for word in TERM.findall(phrase) if is_content(word)]
    return [word for word, key in words if root(key) not in roots and (key.isascii() or key not in plain)]
