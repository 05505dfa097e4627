"""What can be compared in any language: numbers and quotations."""

from collections.abc import Iterator

from headgen_plugin.desk.stages.check.finding import Finding
from headgen_plugin.desk.stages.check.missing import QUOTATION
from headgen_plugin.desk.text.languages import ENGLISH, Language
from headgen_plugin.desk.text.spans import Span
from headgen_plugin.desk.text.terms import contains

# Common in English, and no words of its neighbours.
_TELLING = frozenset(
    {"the", "and", "of", "to", "that", "with", "for", "from", "has", "have", "said", "were", "at", "by", "is", "it"}
    | {"its", "after", "his", "she", "they", "this", "are", "been", "not", "would", "which", "who", "on"}
    | {"he", "when", "will", "had", "but", "says", "their"}
)
_SAMPLE = 1_500
_MIN_WORDS = 12
_MIN_SHARE = 0.06
UNKNOWN = Language("und")


def looks_english(sentences: list[str]) -> bool:
    """A text too short to tell by its words passes, unless its letters aren't Latin."""
    sample = " ".join(sentences[:12])[:_SAMPLE].lower()
    words = sample.split()
    has_words = len(words) < _MIN_WORDS or sum(map(_TELLING.__contains__, words)) >= _MIN_SHARE * len(words)
    return has_words and has_latin_letters(sample)


def has_latin_letters(text: str) -> bool:
    letters = [] if text.isascii() else list(filter(str.isalpha, text))
    return 2 * sum(letter > "\u024f" for letter in letters) <= len(letters)


def foreign_findings(article: str, headline: str, language: Language) -> Iterator[Finding]:
    """`language` is English where the text was taken for English and isn't."""
    language = UNKNOWN if language == ENGLISH else language
    message = "The checker reads English, so only this headline's numbers and quotations were compared."
    yield Finding("unknown_language", Span(0, len(headline)), message)
    theirs = list(language.numerals.amounts(article, ambiguous=True))
    values, counts = {amount.value for amount in theirs}, {amount.count for amount in theirs}
    for value, start, end, count, power in language.numerals.amounts(headline):
        if value not in values and (power or count not in counts):
            yield Finding.of_number(headline, Span(start, end))
    for match in QUOTATION.finditer(headline):
        if not contains(language.keys(article), language.keys(match[1] or match[2])):
            yield Finding.of_quotation(headline, Span(*match.span()))
