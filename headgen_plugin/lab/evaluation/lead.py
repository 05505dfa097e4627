"""The lead baseline: an article's opening words as its headline. A model that can't beat it has learned little."""

import re
from itertools import islice

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.text.languages import ENGLISH, Language
from headgen_plugin.desk.text.scripts import MARKS, UNSPACED
from headgen_plugin.desk.text.sentences import split_sentences
from headgen_plugin.errors import UserError

DEFAULT_WORDS = 16
_WORD = re.compile(rf"[{UNSPACED}][{MARKS}]*|[^\s{UNSPACED}]+")


def lead_headline(
    article: Article, *, words: int | None = None, chars: int | None = None, language: Language = ENGLISH
) -> str:
    """The first `words` words or `chars` characters after the dateline, on one line.

    `chars` may cut a word, as the prefix baseline of DUC-2004 does. In a language that is written without spaces,
    a character counts as a word, as it does in ROUGE.
    """
    if words is not None and chars is not None:
        raise UserError("The lead has one length. Give --words or --chars, not both.")
    text = " ".join(split_sentences(article.text, language))
    if chars is None:
        found = re.finditer(r"\S+" if language == ENGLISH else _WORD, text)
        chars = max((word.end() for word in islice(found, DEFAULT_WORDS if words is None else words)), default=0)
    return text[:chars].rstrip()
