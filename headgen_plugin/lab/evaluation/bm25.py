"""The report's retrieval baseline: the headline of the training article that Okapi BM25 ranks first.

It shows how far remembering headlines goes.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import count, islice

import bm25s

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.text.cleaning import clean_line
from headgen_plugin.desk.text.languages import ENGLISH, Language
from headgen_plugin.desk.text.segmenting import segment
from headgen_plugin.errors import UserError

WORDS = 100
_WORD = re.compile(r"\w+")


class Retriever:
    """Indexes the first words of each article that has a headline, in memory."""

    def __init__(self, articles: Iterable[Article], language: Language = ENGLISH) -> None:
        self.language = language
        ids: dict[str, int] = defaultdict(count().__next__)
        self.headlines: list[str] = []
        documents = []
        for article in articles:
            headline, words = next(filter(None, map(clean_line, article.headlines)), ""), _words(article, language)
            if headline and words:
                self.headlines.append(headline)
                documents.append([ids[word] for word in words])
        if not documents:
            raise UserError("no training article has both text and a headline; give --train a corpus with headlines")
        self.ids = dict(ids)
        self.index = bm25s.BM25()
        self.index.index((documents, dict(ids)), show_progress=False)

    def headline(self, article: Article) -> str:
        """The headline of the most similar article.

        Empty if the article shares no word with any of them. Of equals, the first wins.
        """
        known = [self.ids[word] for word in _words(article, self.language) if word in self.ids]
        return self.headlines[self.index.get_scores(known).argmax()] if known else ""


def _words(article: Article, language: Language) -> list[str]:
    text = " ".join(segment(article.text, article.sentences, language).sentences)
    pattern = _WORD if language == ENGLISH else language.term
    return [word[0].lower() for word in islice(pattern.finditer(text), WORDS)]
