"""A full sentence for an alert or a standfirst: one of the article's own, with parts left out and nothing added.

A cut is refused wherever it could change what is claimed, even if that leaves no way to use the sentence.
"""

import re
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from headgen_plugin.desk.house.clauses import FINITE, can_stop, has_main_verb, is_closed, starts_with_verb
from headgen_plugin.desk.text.english import DOUBTS, NEGATIONS
from headgen_plugin.desk.text.terms import TERM, fold

_DAY = r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
_WHEN = (
    rf"(?:(?:earl(?:y|ier)|late) )?(?:(?:(?:on|last|this past) )?{_DAY}|today|yesterday|last night|this week)"
    r"(?: (?:morning|afternoon|evening|night))?(?![\w'’])"
)
_SAYS = r"(?:said|says?|told|heard|found|announce[sd]|(?:report|confirm|claim|warn|show|state?)(?:s|ed)?)"
_OPENING = re.compile(rf"(?:(?:In|At|On|During|After|Following|Since|As|While) [^,;]+,|(?i:{_WHEN}),?) (?=[A-Za-z])")
_BRACKETS = re.compile(r" [(\[][^()\[\]]*[)\]]| [–—] [^–—]+ [–—](?= )")
_DESCRIPTION = re.compile(r", (?:(?:aged )?\d\d?|(?:who|which|whose|also known|an?|the|one of|former) [^,;]+),(?= )")
_CREDIT = re.compile(
    r",? according to (?:[^,;](?! (?:\w+ed|on) ))+[^,;]|"
    rf", (?!(?:who|which|that|and|after|as|but|\w+ing) )(?:[^\s,]+ ){{1,8}}?{_SAYS}\b"
    rf"(?=(?: (?:in|at|on|{_WHEN})[^,;]*)?$)"
)
_ADDITION = re.compile(r"; |, (?=(?:which|who|where|after|as|while|and|with|in|an?|the|[a-z]+ing) )")
_VERB = "|".join([*sorted(FINITE), "[a-z]+(?:ed|s)"])
_REASON = re.compile(
    r" (?=(?:after|following|amid|during|because|while|ahead of|due to|in (?:order|response) to|in light of|"
    rf"as (?:part|a result|the result) of|in an? (?:bid|effort|attempt)|(?:that|which|who) (?:{_VERB})) )"
)
_SETTING = re.compile(rf" (?=(?:in|at|on|near|outside|across) (?:the |an? |[A-Z\d])|{_WHEN})")
# Where a sentence may have said its main thing, and the risk of stopping there.
_STOPS = ((_ADDITION, 0.0), (_REASON, 0.1), (_SETTING, 0.15))
# Words that limit or reverse the rest of their sentence.
_QUALIFYING = DOUBTS | {"if", "unless", "until", "but", "although", "though", "however", "except", "provided"}
_QUALIFYING |= {"according", "denied", "denies", "deny", "false", "falsely", "hoax", "wrongly", "mock", "drill"}
# "Nobody was hurt in Leeds" and "the biggest in Europe" aren't true everywhere, and a ship is "named after" someone.
_NEEDS_ITS_END = re.compile(
    rf"\b(?:{'|'.join(sorted(NEGATIONS))}|\w+n['’]t|all|every|any|can|could|first|only|most|worst|record|between|(?:re)?named|"
    r"(?:the|\w+['’]s) \w{3,}est|ban(?:s|ned)?|stop(?:s|ped)?|den(?:y|ies|ied)|refus\w+)\b",
    re.IGNORECASE,
)
_LEANING = re.compile(r"""["“‘']|(?:he|she|it|they|we|i|his|her|its|their|this|that|these|those|but|and|so)\b""", re.I)
_END = re.compile(r"""(?<!\.[A-Z])\.(["”’']?)$""")
_MOST_ASIDES = 4
_LONGEST = 700


class Trim(NamedTuple):
    text: str
    loss: float
    """About the share of the sentence that is gone, with less for an aside and more for a risky cut."""


def stands_alone(sentence: str) -> bool:
    """Whether an English sentence can be read without the one before it."""
    return not (_LEANING.match(sentence) or sentence.startswith(("However", "Also", "Meanwhile", "In addition")))


def is_sentence(text: str) -> bool:
    """Unlike a heading or a caption, it ends as a sentence does."""
    return bool(re.search(r"""[.!。।۔።]["”’'»)]?$""", text))


def trims(sentence: str) -> list[Trim]:
    """An English sentence, and every safe way to shorten it. The least changed come first."""
    found = {sentence: 0.0}
    if len(sentence) <= _LONGEST and sentence.rstrip("\"”’'").endswith("."):
        for shorter in _without_asides(_END.sub(r"\1", sentence)):
            for text, risk in _stopped(shorter):
                loss = risk + (0.4 * (len(sentence) - len(shorter)) + len(shorter) - len(text)) / len(sentence)
                text = _as_sentence(text)
                found[text] = min(loss, found.get(text, loss))
    return sorted((Trim(*each) for each in found.items()), key=lambda trim: trim.loss)


def _asides(sentence: str) -> Iterator[tuple[int, int]]:
    opening = _OPENING.match(sentence)
    if opening and not _NEEDS_ITS_END.search(sentence) and not re.search(rf"\b{_SAYS}\b", opening[0]):
        rest = sentence[opening.end() :]
        # "In Leeds, England, a man…" has only half of its opening before the first comma.
        clause = _DESCRIPTION.sub("", rest, count=1).partition(", ")[0]
        if has_main_verb(clause) and stands_alone(rest) and not starts_with_verb(rest):
            yield opening.span()
    yield from (match.span() for match in _BRACKETS.finditer(sentence))
    for match in _DESCRIPTION.finditer(sentence):
        if (
            starts_with_verb(sentence[match.end() :])
            and "," not in sentence[opening.end() if opening else 0 : match.start()]
        ):
            yield match.span()


def _without_asides(sentence: str) -> Iterator[str]:
    spans = sorted(
        (start, end)
        for start, end in _asides(sentence)
        if is_closed(sentence[:start]) and is_closed(sentence[start:end]) and _is_spare(sentence[start:end])
    )[:_MOST_ASIDES]
    for count in range(len(spans) + 1):
        for chosen in combinations(spans, count):
            starts, ends = [0, *(end for _, end in chosen)], [*(start for start, _ in chosen), len(sentence)]
            if all(start <= end for start, end in zip(starts, ends, strict=True)):
                yield "".join(sentence[start:end] for start, end in zip(starts, ends, strict=True))


def _stopped(sentence: str) -> Iterator[tuple[str, float]]:
    """The sentence ended early. Whoever it is credited to at its end stays there."""
    yield sentence, 0.0
    source = _CREDIT.search(sentence)
    body, credit = (sentence[: source.start()], source[0]) if source else (sentence, "")
    if source and not (has_main_verb(body) and _is_spare(sentence[source.end() :])):
        return
    if source and is_closed(body + credit):
        yield body + credit, 0.0
    opening = _OPENING.match(body)
    for pattern, risk in _STOPS:
        for match in pattern.finditer(body, opening.end() if opening else 0):
            head, tail = body[: match.start()], body[match.end() :]
            is_credited = re.search(rf",(?! who| which)[^,]* {_SAYS}\b[^,]*$", body[match.start() :])
            if head.endswith(",") or is_credited or (risk and _NEEDS_ITS_END.search(head)):
                continue
            if is_closed(head) and _is_spare(tail) and can_stop(head, at_comma=not risk):
                yield head + credit, risk


def _is_spare(text: str) -> bool:
    return _QUALIFYING.isdisjoint(TERM.findall(fold(text)))


def _as_sentence(text: str) -> str:
    text = re.sub(r""",(["”’']?)$""", r"\1", text)
    text = text[0].upper() + text[1:] if text.partition(" ")[0].islower() else text
    return text if is_sentence(text) else f"{text}."
