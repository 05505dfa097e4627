"""The sentences that the model is shown as evidence. Its time grows with every word of them."""

from collections.abc import Callable, Iterable

from headgen_plugin.desk.stages.check import english
from headgen_plugin.desk.stages.check.alignment import Alignment
from headgen_plugin.desk.stages.check.sentence import Word

CountTokens = Callable[[str], int]
MAX_TOKENS = 160
_PREFIX = 5


def passage(alignment: Alignment, count_tokens: CountTokens) -> list[int]:
    """The first sentence and those that cover the headline's words, by number and in the article's order."""
    return _fitting(alignment, _close(alignment), count_tokens)


def wider_passage(alignment: Alignment, count_tokens: CountTokens) -> list[int]:
    """The same, filled up with what may hold the headline's other words in another form, and then with the opening."""
    sentences = alignment.reading.sentences
    lacking = [word for word in alignment.content if word.sense not in alignment.weights]
    alike = [n for word in lacking for n in _alike(word, sentences)[:1]]
    return _fitting(
        alignment, [*_close(alignment), *alike, *alignment.bearing, *range(len(sentences))[:8]], count_tokens
    )


def _close(alignment: Alignment) -> list[int]:
    sentences, covering = alignment.reading.sentences, alignment.covering
    # A sentence that opens with "she" needs the one that names her.
    before = [n - 1 for n in covering if n and not english.PRONOUNS.isdisjoint(sentences[n].lower().split()[:4])]
    return [*covering[:1], 0, *covering[1:], *before]


def _alike(word: Word, sentences: list[str]) -> list[int]:
    """Where "detainees" may be "detained"."""
    prefix = word.low[:_PREFIX]
    return [n for n, sentence in enumerate(sentences) if len(prefix) == _PREFIX and prefix in sentence.lower()]


def _fitting(alignment: Alignment, wanted: Iterable[int], count_tokens: CountTokens) -> list[int]:
    chosen: list[int] = []
    spent = 0
    for number in dict.fromkeys(wanted):
        tokens = count_tokens(alignment.reading.sentences[number])
        if not chosen or spent + tokens <= MAX_TOKENS:
            chosen.append(number)
            spent += tokens
    return sorted(chosen)
