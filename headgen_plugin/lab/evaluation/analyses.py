"""What ROUGE doesn't show of a system's headlines: length, copying, variety, repetition and invention."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

import numpy as np

from headgen_plugin.desk.text.casing import is_title_case
from headgen_plugin.desk.text.languages import ENGLISH, Language
from headgen_plugin.desk.text.terms import TERM, fold, is_content, stem, without_possessive
from headgen_plugin.lab.evaluation.invented import names_and_numbers


@dataclass(frozen=True)
class Profile:
    """The figures that describe one system's headlines.

    Shares are percentages. One of nothing, such as the copying of empty headlines, is None.

    So are the last three in any language but English, whose function words and capitals they depend on.
    """

    characters: float
    words: float
    copied_first: float | None
    """The mean share of a headline's words that the first sentence has (the thesis's table 6.7)."""
    copied_rest: float | None
    """Likewise, those that only later sentences have."""
    distinct: float
    repeated: float | None
    """The share of all content words that repeat an earlier one of their headline."""
    absent: float | None
    """The share of all names and numbers that their article lacks."""
    with_absent: float | None
    """The share of headlines with such a name or number."""


def profile(
    headlines: Sequence[str], articles: Sequence[Sequence[str]], common: Collection[str], language: Language = ENGLISH
) -> Profile:
    """Describe one system's headlines.

    `articles` holds each headline's sentences, and `common` the lower-case words that aren't names.
    """
    pairs = list(zip(headlines, articles, strict=True))
    words_of = _words if language == ENGLISH else language.keys
    copied = [_copied(words, sentences, words_of) for headline, sentences in pairs if (words := words_of(headline))]
    english = pairs if language == ENGLISH else []
    checked = [
        [found for _, found in names_and_numbers(headline, "\n".join(sentences), common, is_title_case(headline))]
        for headline, sentences in english
    ]
    return Profile(
        characters=fmean(map(len, headlines)),
        words=fmean(
            len(headline.split() if language == ENGLISH else language.keys(headline)) for headline in headlines
        ),
        copied_first=_percent(first for first, _ in copied),
        copied_rest=_percent(rest for _, rest in copied),
        distinct=100 * len({" ".join(headline.casefold().split()) for headline in headlines}) / len(headlines),
        repeated=_percent(repeats for headline, _ in english for repeats in _repeats(headline)),
        absent=_percent(not found for names in checked for found in names),
        with_absent=_percent(not all(names) for names in checked),
    )


def disagreement(headlines: Sequence[Sequence[str]]) -> float:
    """100 less the mean ROUGE-1 F1 between each two of one article's headlines, given as their tokens."""
    pairs = combinations(map(Counter, headlines), 2)
    shared = [2 * (one & other).total() / size if (size := (one + other).total()) else 1 for one, other in pairs]
    return 100 * (1 - fmean(shared or [1]))


def principal_components(states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows' places [N, 2] on the two axes of largest variance, and each axis's share of the variance."""
    centred = states - states.mean(0)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    places = centred @ axes[:, :-3:-1]
    # An axis has no direction of its own, so its farthest point is put on the positive side.
    places *= np.sign(places[np.abs(places).argmax(0), [0, 1]])
    return places, variances[:-3:-1] / (variances.sum() or 1)


def _words(text: str) -> list[str]:
    return [fold(without_possessive(term)) for term in TERM.findall(text)]


def _copied(
    words: Sequence[str], sentences: Sequence[str], words_of: Callable[[str], Sequence[str]]
) -> tuple[float, float]:
    first = set(words_of(" ".join(sentences[:1])))
    rest = set(words_of(" ".join(sentences[1:]))) - first
    return fmean(word in first for word in words), fmean(word in rest for word in words)


def _repeats(headline: str) -> list[bool]:
    stems = [stem(term) for term in TERM.findall(headline) if is_content(term)]
    return [key in stems[:index] for index, key in enumerate(stems)]


def _percent(values: Iterable[float]) -> float | None:
    values = list(values)
    return 100 * fmean(values) if values else None
