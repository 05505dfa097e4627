"""What a checker finds, before it is put in terms of the text that the user gave."""

from typing import NamedTuple

from headgen_plugin.desk.stages.check.alignment import Alignment
from headgen_plugin.desk.stages.check.sentence import Word
from headgen_plugin.desk.stages.results import Verdict
from headgen_plugin.desk.text.numbers import CURRENCIES
from headgen_plugin.desk.text.spans import Span


class Finding(NamedTuple):
    """One fault of a headline, at a `span` of it. It becomes a `Problem` in the check."""

    code: str
    span: Span
    message: str
    sentence: int | None = None
    """The number of the article's sentence that shows it."""
    is_clear: bool = False
    """Whether it stands whatever a model says, as "fares may rise" does against "fares rise"."""

    @classmethod
    def of_number(cls, headline: str, span: Span) -> "Finding":
        start = span.start - headline[: span.start].endswith(tuple(CURRENCIES))
        written = headline[start : span.end + headline[span.end :].startswith("%")]
        return cls("number_not_in_article", span, f"The article doesn't have the number “{written}”.")

    @classmethod
    def of_quotation(cls, headline: str, span: Span) -> "Finding":
        quoted = headline[span.start + 1 : span.end - 1]
        return cls("quote_not_in_article", span, f"The article doesn't have the words “{quoted}”.")


def span_of(*words: Word) -> Span:
    return Span(min(word.start for word in words), max(word.end for word in words))


class Assessment(NamedTuple):
    """What a checker makes of a headline."""

    verdict: Verdict
    findings: list[Finding]
    evidence: list[int]
    """The numbers of the sentences that bear on it."""
    alignment: Alignment | None = None
    """None if the headline couldn't be read as English beside its article."""
    support: float | None = None


Outcome = Assessment  # Its released name.
