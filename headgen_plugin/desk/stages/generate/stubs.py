"""Telling a further candidate that is worth offering from one that only fills the list."""

from functools import lru_cache

from headgen_plugin.desk.text.numbers import is_number
from headgen_plugin.desk.text.terms import TERM, fold, is_content, root


def ends_in_stub(headline: str, article: str) -> bool:
    """Whether an English headline ends on a word that isn't the article's.

    Pressed for one more, a model fills the last few characters with "bout" for "boutique", or "Toe" for "to".
    """
    terms = TERM.findall(headline)
    if not terms or is_number(terms[-1]):
        return False
    # "down", or the end of "six-nation", means something only with the word before it.
    alone = is_content(terms[-1]) and len(TERM.findall(headline.rpartition(" ")[2])) < 2
    last = terms[-1 if alone else -2 :]
    if alone and f" {last[0]} " in article:
        return False
    return f" {' '.join(root(fold(term)) for term in last)} " not in _roots(article)


@lru_cache(maxsize=64)
def _roots(article: str) -> str:
    return f" {' '.join(map(root, TERM.findall(fold(article))))} "
