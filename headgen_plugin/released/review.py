"""The first release's `Review`, answered by the `words` checker."""

from collections.abc import Collection

from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.stages import notices
from headgen_plugin.desk.stages.check import words
from headgen_plugin.desk.stages.read import Reading

NEGATION_ADDED = "negation_added: the headline has a negation that the closest sentence of the article lacks"
NEGATION_DROPPED = "negation_dropped: the article negates something that the headline states"
DOUBT_DROPPED = "doubt_dropped: the article only alleges or suspects something that the headline states"


class Review:
    """The warnings about one article, which has a sentence a line, and its headlines."""

    def __init__(self, article: str, cut: bool, lexicon: Collection[str]) -> None:
        self.article = article
        self.cut = cut
        self.lexicon = lexicon

    def of_article(self) -> list[str]:
        return [notices.CUT] * self.cut + [notices.FOREIGN] * notices.is_foreign(self.article, self.lexicon)

    def of_headline(self, headline: str, mean_log_probability: float) -> list[str]:
        reading = Reading(Article("", self.article), self.article.split("\n"), self.cut)
        codes = {finding.code for finding in words.compare(reading, headline).findings}
        found = [each for each in (NEGATION_ADDED, NEGATION_DROPPED, DOUBT_DROPPED) if each.partition(":")[0] in codes]
        return found + [notices.UNSURE] * (mean_log_probability < notices.LOW_CONFIDENCE)
