"""A problem, with what the checkers need to weigh it and to show its evidence."""

from typing import NamedTuple

from headgen_plugin.desk.stages.check.sentence import Word
from headgen_plugin.desk.text.spans import Span


class Finding(NamedTuple):
    code: str
    span: Span
    message: str
    sentence: int | None = None
    """The number of the article's sentence that shows it."""


def span_of(*words: Word) -> Span:
    return Span(min(word.start for word in words), max(word.end for word in words))
