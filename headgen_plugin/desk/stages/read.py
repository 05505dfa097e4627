"""Stage 1: an article becomes clean sentences, each with its place in the text that was given."""

from dataclasses import dataclass
from functools import cached_property

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.pasted import pasted_text
from headgen_plugin.desk.text.languages import ENGLISH, Language
from headgen_plugin.desk.text.segmenting import segment
from headgen_plugin.desk.text.spans import Span, sentence_spans, word_spans


@dataclass(frozen=True, eq=False)
class Reading:
    """An article that has been cleaned and split into sentences, which is how every later stage sees it."""

    article: Article
    sentences: list[str]
    cut: bool
    """Whether the article was too long to be read whole."""
    language: Language = ENGLISH

    @cached_property
    def word_spans(self) -> list[list[Span]]:
        """For each sentence, where each of its space-separated words stands in `article.text`."""
        return word_spans(self.article.text, self.sentences)

    @cached_property
    def spans(self) -> list[Span]:
        """Where each sentence stands in `article.text`, which may hold markup."""
        return sentence_spans(self.article.text, self.sentences)


def read(article: Article, language: Language = ENGLISH) -> Reading:
    return Reading(article, *segment(pasted_text(article.text), article.sentences, language), language)
