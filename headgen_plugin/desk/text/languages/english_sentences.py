"""An English paragraph's sentences: sentencex proposes the breaks, and rules for news correct them."""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

_ALPHANUMERIC = re.compile(r"[^\W_]")
_QUOTES = "\"'`“”‘’«»"
_WITHOUT_QUOTES = str.maketrans("", "", _QUOTES)
_CLOSER = re.compile(r"''|[”’»)\]]+")
# A quotation this short is a title or a slogan, and a stop in it doesn't end the sentence around it.
_SHORT_QUOTATION = re.compile(r"""(?<![^\s(])(?:["“]|``)[^\s"“”][^"“”]{0,40}?(?<!\s)(?:["”]|'')(?!\w)""")

# Abbreviations that lead into a name or a number, and that sentencex lets end a sentence.
_BEFORE_NAME = re.compile(r"(?:Ms|Ald|Atty|Cdr|Cllr|Const|Dep|Ft|Gens|Govs|Lcpl|Secy|approx|\w+\.?-(?:Gen|Col|Gov))\.")
_BEFORE_NUMBER = re.compile(r"(?:Ch|Prop|Rte|Vol|est)\.")
# Whole words that sentencex takes for abbreviations. Before a number they may be, as in "no. 5" and "art. IV".
_NO_ABBREVIATION = re.compile(
    r"(?<![\w.])(?:[Mm]ay|me|no|art|con|[Ff]ed|fig|ill|miss|ore|OK|ID|SEC)(?=\. \(?(?![IVX]{2})[A-Z])"
)
# These may end a sentence too, so the next word decides: "the B.C. Liberals", but "in B.C. The".
_EITHER = re.compile(r"(?:B\.C|Md|Mass|Wash|Ph\.D)\.")
_OPENER = re.compile(
    r"""["“]|(?:The|An?|He|She|It|They|We|I|His|Her|Its|Their|Th(?:is|at|ere|ese)|In|On|At|As|But|If|When|After|"""
    r"According|However|Police|Officials)\b"
)
_TIME = re.compile(r"(?:\d[\d:.]*)?[ap]\.m\.", re.IGNORECASE)
_AFTER_TIME = re.compile(
    r"(?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[A-Z]{1,3}T|UTC|Eastern|Central|Mountain|Pacific|"
    r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.? \d+|[A-Z][a-z]+ time)\b|\("
)
_ATTRIBUTION = re.compile(r"(?:[A-Z][\w.'’-]* ){1,4}(?:said|says|asked|asks|added|shouted|replied|wrote)[.,]")
_LOOK_AHEAD = 5


def split_paragraph(paragraph: str) -> list[str]:
    """A paragraph's sentences. Breaks fall only on spaces, so the sentences joined by spaces are the paragraph."""
    words = paragraph.split(" ")
    quoted = _inside_short_quotations(paragraph)
    has_case = not paragraph.islower()
    breaks = [at for at in _proposed_breaks(words) if at not in quoted and not _continues(words, at, has_case)]
    sentences: list[list[str]] = []
    for start, end in pairwise([0, *breaks, len(words)]):
        # Stray punctuation is no sentence of its own: it stays with the one before it.
        if not sentences or any(map(_ALPHANUMERIC.search, words[start:end])):
            sentences.append([])
        sentences[-1].extend(words[start:end])
    if not any(map(_ALPHANUMERIC.search, sentences[0])):
        sentences[:2] = [sentences[0] + sentences[1]]
    return [" ".join(sentence) for sentence in sentences]


def _proposed_breaks(words: list[str]) -> Iterator[int]:
    """The index of each word that sentencex takes to start a sentence.

    It is shown no quotation marks. It never breaks between a pair of them, so a long speech would be one sentence, and
    one stray mark or apostrophe would shift every later break.
    """
    shown = [(index, bare) for index, word in enumerate(words) if (bare := word.translate(_WITHOUT_QUOTES))]
    text = _NO_ABBREVIATION.sub("word", " ".join(bare for _, bare in shown))
    passed = 0
    for piece in sentencex.segment("en", text):
        passed += piece.count(" ")
        if piece.endswith(" "):
            at = shown[passed - 1][0] + 1
            # Tokenised text sets closing marks apart from their sentence.
            yield at + 1 if at + 1 < len(words) and _CLOSER.fullmatch(words[at]) else at


def _inside_short_quotations(paragraph: str) -> set[int]:
    """The indices of the words of each short quotation, but for its first."""
    inside: set[int] = set()
    word = position = 0
    for quotation in _SHORT_QUOTATION.finditer(paragraph):
        word += paragraph.count(" ", position, quotation.start())
        position = quotation.start()
        inside.update(range(word + 1, word + 1 + quotation[0].count(" ")))
    return inside


def _continues(words: list[str], at: int, has_case: bool) -> bool:
    """Whether word `at` carries on the sentence, although the word before it looks like an end."""
    last, ahead = words[at - 1].lstrip(_QUOTES + "(["), " ".join(words[at : at + _LOOK_AHEAD])
    if has_case and ahead[0].islower() and words[at].islower():
        return True
    if _TIME.fullmatch(last):
        return bool(_AFTER_TIME.match(ahead))
    if last.endswith(tuple(_QUOTES)) and last.rstrip(_QUOTES).endswith(("?", "!")):
        return bool(_ATTRIBUTION.match(ahead))
    if _EITHER.fullmatch(last):
        return not _OPENER.match(ahead)
    return bool(_BEFORE_NAME.fullmatch(last) or (_BEFORE_NUMBER.fullmatch(last) and ahead[0].isdigit()))
