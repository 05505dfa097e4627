"""Names, quotations and grave words that the article lacks."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import groupby

from headgen_plugin.desk.stages.check import english
from headgen_plugin.desk.stages.check.alignment import Alignment
from headgen_plugin.desk.stages.check.finding import Finding, span_of
from headgen_plugin.desk.stages.check.sentence import Word, key_of, sense_of
from headgen_plugin.desk.text.casing import is_title_case
from headgen_plugin.desk.text.english import FUNCTION_WORDS
from headgen_plugin.desk.text.spans import Span
from headgen_plugin.desk.text.terms import TERM, fold

QUOTATION = re.compile(r"""(?<!\w)(?:["“„«]([^"“”«»]+)["”“»]|['‘](\w.*?)['’])(?!\w)""")
# What is left of a place's name and of its people's is the same: Ital-y, Ital-ian.
PEOPLE = re.compile(r"(?<=\w{3})(?:ians?|eans?|[ie]an|ans?|ese|ish|is?|ia|[aeoysn])$")
_GRAVE = {sense_of(word): {sense_of(other) for other in others} for word, others in english.GRAVE.items()}
_MIN_SHARED = 0.2


@cache
def _common_words() -> frozenset[str]:
    return frozenset(files(__package__).joinpath("common_words.txt").read_text("utf-8").split())


def is_common(word: str) -> bool:
    """Whether it is an ordinary English word, in any inflection, or two of them joined."""
    word, known = fold(word).removesuffix("'s"), _common_words()
    forms = {word, *(word.removesuffix(end) + add for end in ("s", "es", "ed", "ing", "y") for add in ("", "e"))}
    halves = ((word[:cut], word[cut:]) for cut in range(3, len(word) - 3))
    return not known.isdisjoint(forms) or any(first in known and second in known for first, second in halves)


def missing_names(alignment: Alignment) -> Iterator[Finding]:
    headline = alignment.headline
    lacking = [word for word in alignment.content if word.sense not in alignment.weights and not word.is_number]
    names = [word for word in lacking if _is_name(alignment, word) and not _is_named_otherwise(alignment, word)]
    for _, run in groupby(enumerate(names), lambda pair: pair[1].index - pair[0]):
        span = span_of(*(word for _, word in run))
        yield Finding("name_not_in_article", span, f"The article doesn't name “{headline.text[slice(*span)]}”.")


def _is_name(alignment: Alignment, word: Word) -> bool:
    if (
        word.text.islower()
        or not word.text[0].isalpha()
        or word.text.upper() == word.low
        or len(word.text) < 2
        or " " in word.text
    ):
        return False
    if word.low.removesuffix("s") in english.SHORT_FORMS:
        return False
    if not is_common(word.text):
        # A rare word may owe its capital to its place. Its ending then gives it away.
        is_placed = not word.index or is_title_case(alignment.headline.text)
        return not (is_placed and word.low.endswith(english.WORD_ENDINGS))
    # "Gordon Brown": an ordinary word is a name where nothing else explains its capital.
    before = alignment.headline.before(word)
    follows_name = bool(before) and before[0].text.istitle() and not is_common(before[0].text)
    return follows_name and before[0].end + 1 == word.start and not is_title_case(alignment.headline.text)


def _plain(text: str) -> str:
    """Without capitals, accents, dots or hyphens."""
    letters = text if text.isascii() else re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return fold(letters).replace(".", "").replace("-", " ")


def _is_named_otherwise(alignment: Alignment, word: Word) -> bool:
    """By its people, its initials, its full form or another name."""
    name, text = _plain(word.text).removesuffix("'s"), _plain(alignment.text)
    stem = re.escape(PEOPLE.sub("", name))
    forms = [rf"{stem}(?:ians?|eans?|ans?|ese|ish|is?|ia|[aeoysn])?\b"]
    forms += [
        rf"{_plain(alias)}s?\b" for aliases in english.ALIASES if {name, name[:-1]} & aliases for alias in aliases
    ]
    if len(name) <= 4 or alignment.headline.text[word.end : word.end + 1] == ".":
        forms.append(re.escape(name))
    if word.text.removesuffix("'s").removesuffix("s").isupper() and name.isalpha():
        initials = name.removesuffix("s") if word.text[-1] == "s" else name
        forms.append(r"\w*+ (?:(?:of|and|for|the|on) ){0,2}".join(initials))
    run = [other.low[0] for other in alignment.headline.clause_of(word) if other.text.istitle()]
    forms += [re.escape("".join(run[n : n + 2])) + r"\b" for n in range(len(run) - 1) if word.low[0] in run[n : n + 2]]
    return bool(re.search(rf"\b(?:{'|'.join(forms)})", text)) or (len(name) > 5 and name in text.replace(" ", ""))


def missing_quotations(alignment: Alignment) -> Iterator[Finding]:
    """Quoted words have to be the article's, in its order. Small words and endings may differ."""
    for match in QUOTATION.finditer(alignment.headline.text):
        quoted = match[1] or match[2]
        if _keys(quoted).strip() and quoted not in alignment.text and _keys(quoted) not in _keys(alignment.text):
            yield Finding.of_quotation(alignment.headline.text, Span(*match.span()))


def _keys(text: str) -> str:
    words = (word for word in TERM.findall(fold(text)) if word not in FUNCTION_WORDS or word in ("no", "not", "never"))
    return f" {' '.join(map(key_of, words))} "


def missing_words(alignment: Alignment) -> Iterator[Finding]:
    """A grave word, such as "arrested", that nothing bears out; or a headline on something else altogether."""
    lacking = [word for word in alignment.content if word.sense not in alignment.weights]
    for word in lacking:
        if word.sense in _GRAVE and not word.scopes and not _is_borne_out(alignment, word):
            yield Finding("not_in_article", span_of(word), f"Nothing in the article says “{word.text}”.")
    if lacking and len(alignment.content) - len(lacking) < _MIN_SHARED * len(alignment.content):
        yield Finding("unrelated", span_of(*lacking), "Few of the headline's words are in the article.")


def _is_borne_out(alignment: Alignment, word: Word) -> bool:
    if alignment.having(_GRAVE[word.sense]):
        return True
    return any(alignment.mentions(word.sense, alignment.ranked[:6]))  # As a phrase, such as "stepped down".
