"""The common words of a training text: what a headline may use although its article doesn't."""

import re
from collections import Counter
from collections.abc import Iterable

from headgen_plugin.desk.text.casing import scan
from headgen_plugin.desk.text.english import FUNCTION_WORDS, PARTICLES
from headgen_plugin.desk.text.terms import inflections

MAX_WORDS = 30_000
MAX_ADDED = 3_000
MIN_COUNT = 3
# A short string is often a fragment or a foreign word, so it has to be seen more often.
MIN_COUNT_BY_LENGTH = {2: 25, 3: 6}
# "president" is capitalised more often than not, and is still a common word. "bush" and "china" are not.
MIN_LOWER_SHARE = 0.2
# Below this many words of text, a word seen once is all the evidence that there can be.
SMALL_TEXT = 100_000
_MAX_TRACKED = 500_000
_SPELLED = re.compile(r"[^\W\d_]{2,}(?:'[a-z]+)?")


def build_lexicon(lines: Iterable[str]) -> list[str]:
    """The words that the text often writes in lower case, sorted. Memory doesn't grow with the text."""
    counts: Counter[str] = Counter()
    for line in lines:
        counts.update(word.text for word in scan(line.replace("’", "'")) if not word.opens or word.text.islower())
        if len(counts) > _MAX_TRACKED:
            counts = Counter(dict(counts.most_common(_MAX_TRACKED // 2)))
    totals: Counter[str] = Counter()
    for word, count in counts.items():
        totals[word.lower()] += count
    small = counts.total() < SMALL_TEXT
    common = [
        word
        for word, count in counts.most_common()
        if (small or count >= MIN_COUNT_BY_LENGTH.get(len(word), MIN_COUNT))
        and count >= MIN_LOWER_SHARE * totals[word]
        and word.islower()
        and _is_word(word)
    ]
    # Prose says "killed" where a headline says "kills", so each verb brings its present tense.
    known = set(common)
    present = (form for word in common if word.endswith(("ed", "ing")) for form in inflections(word, known))
    added = dict.fromkeys(form for form in present if counts[form] >= MIN_LOWER_SHARE * totals[form])
    return sorted({*common[: MAX_WORDS - MAX_ADDED], *list(added)[:MAX_ADDED]})


def _is_word(word: str) -> bool:
    if word in PARTICLES:
        return word == "van"
    return word in FUNCTION_WORDS or bool(_SPELLED.fullmatch(word))
