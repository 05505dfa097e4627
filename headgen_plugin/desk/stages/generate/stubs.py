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
    ending = f" {' '.join(root(fold(term)) for term in terms[-1 if alone else -2 :])} "
    return not any(ending in _roots(sentence) for sentence in article.split("\n"))


@lru_cache(maxsize=1000)
def _roots(sentence: str) -> str:
    return f" {' '.join(map(root, TERM.findall(fold(sentence))))} "
