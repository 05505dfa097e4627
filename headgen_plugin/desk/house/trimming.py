"""A full sentence for an alert or a standfirst: one of the article's own, with parts left out and nothing added.

A cut is refused wherever it could change what is claimed, so the doubtful sentence goes unused.
"""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from headgen_plugin.desk.text.english import DANGLING, DOUBTS, IRREGULAR_VERBS, MODALS, NEGATIONS
from headgen_plugin.desk.text.terms import TERM, fold

_DAY = r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DATE = rf"(?:{_MONTH} \d\d?(?:st|nd|rd|th)?|\d\d? {_MONTH})(?:,? \d{{4}})?"
_WHEN = (
    rf"(?:(?:earl(?:y|ier)|late) )?(?:(?:on|last|this) )?"
    rf"(?:{_DAY}(?:,? {_DATE})?|(?<=on ){_DATE}|today|yesterday|(?<=last )night|(?<=this )(?:week|morning))"
    r"(?: (?:morning|afternoon|evening|night))?"
)
_ASIDES = (
    re.compile(r" [(\[][^()\[\]]*[)\]]"),
    re.compile(rf"^{_WHEN},? (?=\w)", re.IGNORECASE),
    re.compile(r", (?:aged )?\d\d?,(?= )"),
    re.compile(r", (?:who|which|whose|also known as) [^,;]+,(?= )"),
    re.compile(r"(?<=[\w.)]), (?:an?|the|one of|former) [^,;]+,(?= [a-z])"),
    re.compile(r" [–—] [^–—]+ [–—](?= )"),
)
_SAYS = (
    r"(?:said|says?|reported|reports?|announced|confirmed|claim(?:s|ed)?|told|warn(?:s|ed)?|show(?:s|ed)?|heard|found)"
)
_SOURCE = re.compile(rf", (?:according to [^,;]+|(?:[\w.'’-]+ ){{1,7}}{_SAYS}(?: [^,;]{{1,40}})?|{_SAYS} [^,;]+)$")
# Where a sentence has said its main thing, and how much it loses by stopping there.
_STOPS = (
    (
        re.compile(
            r"; |,? (?:and|with) (?=\w+ing )|, (?=(?:which|who|where|after|as|while|following|and|with|\w+ing) )"
        ),
        0.0,
    ),
    (
        re.compile(
            r" (?=(?:after|following|amid|during|because|while|ahead of|in order to|in an? (?:bid|effort|attempt)) )"
        ),
        0.1,
    ),
    (re.compile(rf" (?=(?:in|at|near) (?:the )?[A-Z]|(?i:{_WHEN})(?:,|$| (?:in|at|after|when) ))"), 0.25),
)
_FINITE = MODALS | {"am", "are", "is", "was", "were", "has", "have", "had", "do", "does", "did", "says", "say"}
_SUBORDINATE = frozenset({"who", "which", "that", "whose", "whom", "where", "when", "after", "while", "as", "because"})
_OBJECTS = frozenset({"a", "an", "the", "that", "its", "his", "her", "their", "to"})
# What follows these limits or reverses what came before.
_QUALIFYING = DOUBTS | {"if", "unless", "until", "but", "although", "though", "however", "except", "only", "provided"}
_QUALIFYING |= {"according", "denied", "denies", "deny", "false", "falsely", "hoax", "wrongly", "mock", "drill"}
_LEANING = re.compile(
    r"""["“‘']|(?:He|She|It|They|We|I|His|Her|Its|Their|This|That|These|Those|But|And|However|Also|Meanwhile|So)\b"""
)
_END = re.compile(r"""(?<!\.[A-Z])\.(["”’']?)$""")
_FEWEST_WORDS = 6
_MOST_ASIDES = 4
_LONGEST = 700


class Trim(NamedTuple):
    text: str
    loss: float
    """About the share of the sentence that is gone, with less for an aside and more for a risky cut."""


def stands_alone(sentence: str) -> bool:
    """Whether an English sentence can be read without the one before it."""
    return not _LEANING.match(sentence)


def is_sentence(text: str) -> bool:
    """Unlike a heading or a caption, it ends as a sentence does."""
    return bool(re.search(r"""[.!。।؟۔።]["”’'»)]?$""", text))


def trims(sentence: str) -> list[Trim]:
    """An English sentence, and every safe way to shorten it. The least changed come first."""
    found = {sentence: 0.0}
    if len(sentence) <= _LONGEST and sentence.rstrip("\"”’'").endswith("."):
        for shorter in _without_asides(_END.sub(r"\1", sentence)):
            for text, risk in _stopped(shorter):
                loss = risk + (0.3 * (len(sentence) - len(shorter)) + len(shorter) - len(text)) / len(sentence)
                text = _as_sentence(text)
                found[text] = min(loss, found.get(text, loss))
    return sorted((Trim(*each) for each in found.items()), key=lambda trim: trim.loss)


def _without_asides(sentence: str) -> Iterator[str]:
    spans = sorted(
        match.span()
        for pattern in _ASIDES
        for match in pattern.finditer(sentence)
        if _is_closed(sentence[: match.start()]) and _is_closed(match[0]) and _is_spare(match[0])
    )[:_MOST_ASIDES]
    for count in range(len(spans) + 1):
        for chosen in combinations(spans, count):
            starts, ends = [0, *(end for _, end in chosen)], [*(start for start, _ in chosen), len(sentence)]
            if all(start <= end for start, end in zip(starts, ends, strict=True)):
                yield "".join(sentence[start:end] for start, end in zip(starts, ends, strict=True))


def _stopped(sentence: str) -> Iterator[tuple[str, float]]:
    """The sentence ended early. Whoever it is credited to at its end stays there."""
    yield sentence, 0.0
    source = _SOURCE.search(sentence)
    body, credit = (sentence[: source.start()], source[0]) if source else (sentence, "")
    for pattern, risk in _STOPS:
        for match in pattern.finditer(body):
            head, tail = body[: match.start()].rstrip(","), body[match.end() :]
            if _is_closed(head) and _is_spare(tail) and _is_whole(head, tail, risk):
                yield head + credit, risk


def _is_spare(text: str) -> bool:
    words = set(TERM.findall(fold(text)))
    return words.isdisjoint(_QUALIFYING) and not re.search(rf"\b{_SAYS}\b", text)


def _is_whole(head: str, tail: str, risk: float) -> bool:
    """Whether the head is a sentence, which means what it did with its tail."""
    words = TERM.findall(head)
    keys = list(map(fold, words))
    if len(words) < _FEWEST_WORDS or keys[-1] in DANGLING or keys[-1] in _FINITE:
        return False
    # "No one was hurt in Leeds" and "the biggest in Europe" aren't true everywhere.
    if risk and any(key in NEGATIONS or key.endswith(("n't", "est")) or key in _RANKING for key in keys):
        return False
    if risk and (re.fullmatch(_SPAN, keys[-1]) or "between" in keys or _is_participle(words)):
        return False
    return _clauses(words) > 0 and (_clauses(TERM.findall(tail), sure=True) <= 0 or not risk)


_RANKING = frozenset({"first", "only", "most", "worst", "least", "last", "record"})
_SPAN = r"(?:minute|hour|day|week|month|year)s?|shortly|soon|just|immediately|even|early|late|earlier|later"


def _is_participle(words: list[str]) -> bool:
    """Whether it ends like "a firm based", which wants its place."""
    return words[-1].endswith(("ed", "ing")) and fold(words[-2]) not in ("been", "has", "have", "was", "were")


def _clauses(words: list[str], sure: bool = False) -> int:
    """How many more finite verbs there are than words that open a lesser clause. Above 0, one is a main verb."""
    keys = ["", *map(fold, words), ""]
    verbs = opened = 0
    for word, before, key, after in zip(words, keys, keys[1:], keys[2:], strict=False):
        is_past = word.islower() and (key.endswith("ed") or key in IRREGULAR_VERBS)
        is_past = is_past and before not in _FINITE | _OBJECTS | {"been", "be", "being", "and", "of", "in", ""}
        if (key in _FINITE and word.islower() and before != "to") or (is_past and after != "by" and not sure):
            verbs += 1
        elif key in _SUBORDINATE and (key not in ("as", "after") or not before or sure):
            opened += 1
    return verbs - opened


def _is_closed(text: str) -> bool:
    """Whether no quotation or bracket is left open."""
    single = len(re.findall(r"(?<!\w)['‘]\w", text)) <= len(re.findall(r"\S['’](?!\w)", text))
    return single and text.count('"') % 2 == 0 and all(text.count(a) == text.count(b) for a, b in ("“”", "()", "[]"))


def _as_sentence(text: str) -> str:
    text = re.sub(r""",(["”’']?)$""", r"\1", text)
    first = text.partition(" ")[0]
    text = text[0].upper() + text[1:] if first.islower() else text
    return text if is_sentence(text) else f"{text}."
