"""Passages from inside articles, which a strong model can title so that a small one has more to learn from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.text.languages import ENGLISH, Language
from headgen_plugin.desk.text.segmenting import segment

LEAD_WORDS = range(12, 61)
# A sentence that opens so leans on the one before it, which a lead can't.
_DEPENDENT = re.compile(
    r"(?:He|She|It|They|We|I|You|His|Her|Its|Their|Our|My|This|That|These|Those|But|And|So|Or|However|Also|Yet|If|"
    r"What|How|Why|Such|Both|Other|Others)\b"
)
_QUOTE = re.compile(r"[\"“”]")
_MOST_QUOTED = 0.4


def passages(
    articles: Iterable[Article], length: int, most: int | None = None, language: Language = ENGLISH
) -> Iterator[Article]:
    """Each article that has no headline, whole; and of every article, `length` sentences from each possible lead.

    `most` keeps only an article's first passages, which are the likeliest to read as news.
    """
    seen: set[int] = set()
    for article in articles:
        sentences = segment(article.text, article.sentences, language).sentences
        if sentences and not any(map(str.strip, article.headlines)):
            yield Article(article.id, "\n\n".join(sentences))
        for start in islice(_new_leads(sentences, seen, language), most):
            yield Article(f"{article.id}#{start + 1}", "\n\n".join(sentences[start : start + length]))


def _new_leads(sentences: Sequence[str], seen: set[int], language: Language) -> Iterator[int]:
    for start, sentence in enumerate(sentences[1:], 1):
        # Outlets repeat background paragraphs and boilerplate from story to story.
        if could_lead(sentence, language) and hash(sentence) not in seen:
            seen.add(hash(sentence))
            yield start


def could_lead(sentence: str, language: Language = ENGLISH) -> bool:
    """Whether it is a statement of a lead's length that stands alone and isn't mostly a quotation."""
    quoted = sum(map(len, _QUOTE.split(sentence)[1::2]))
    if language != ENGLISH:
        is_statement = not sentence.endswith(tuple("?!？！؟"))
        return is_statement and len(language.keys(sentence)) in LEAD_WORDS and quoted <= _MOST_QUOTED * len(sentence)
    return (
        len(sentence.split()) in LEAD_WORDS
        and sentence[0].isupper()
        and sentence.rstrip("\"”'’)").endswith(".")
        and not _DEPENDENT.match(sentence)
        and quoted <= _MOST_QUOTED * len(sentence)
    )
