"""The lead baseline: an article's opening words as its headline. A model that can't beat it has learned little."""

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.text.sentences import split_sentences
from headgen_plugin.errors import UserError

DEFAULT_WORDS = 16


def lead_headline(article: Article, *, words: int | None = None, chars: int | None = None) -> str:
    """The first `words` words or `chars` characters after the dateline, on one line.

    `chars` may cut a word, as the prefix baseline of DUC-2004 does.
    """
    if words is not None and chars is not None:
        raise UserError("The lead has one length. Give --words or --chars, not both.")
    tokens = " ".join(split_sentences(article.text)).split()
    if chars is not None:
        return " ".join(tokens)[:chars].rstrip()
    return " ".join(tokens[: DEFAULT_WORDS if words is None else words])
