"""Whether some English words are a whole sentence. There is no parser, so it errs towards no."""

import re

from headgen_plugin.desk.text.english import DANGLING, IRREGULAR_VERBS, MODALS
from headgen_plugin.desk.text.terms import TERM, fold

_PREPOSITIONS = (
    "about above across after against along amid amidst among around as at before behind below beneath beside between "
    "beyond by despite during for from in inside into near of on onto outside over per since through throughout to "
    "toward towards under until upon v versus via vs with within without"
)
PREPOSITIONS = frozenset(_PREPOSITIONS.split())
CONJUNCTIONS = frozenset({"and", "but", "nor", "or"})
FINITE = MODALS | {"am", "are", "is", "was", "were", "has", "have", "had", "do", "does", "did", "says", "say"}
_SUBORDINATE = {"who", "which", "that", "whose", "whom", "where", "when", "while", "because", "how", "why", "what"}
_BEFORE_NO_VERB = FINITE | PREPOSITIONS | {"", "a", "an", "the", "its", "his", "her", "their", "be", "been", "being"}
# Most verbs before a preposition may be participles: "a study published in May". These can't be.
_NEVER_PASSIVE = re.compile(
    "died|arrived|resigned|voted|agreed|crashed|exploded|collapsed|occurred|appeared|erupted|gathered|failed|refused|"
    "began|came|fell|grew|rose|sank|shrank|spoke|took|went|withdrew|broke|became|gave"
)
_WANTS_MORE = re.compile(
    r"\w+(?:ed|ing|ly|self|selves)|(?:minute|hour|day|week|month|year)s|soon|just|even|earl(?:y|ier)|later?|place|part|"
    r"made|known|born|built|taken|given|seen|kept|put|due|prior|back|them|him|it|not|one|those|some|both|more|less"
)
_TELLING = re.compile(r".*\b(?:told|tells|asked|asks|urged|urges|said|says|confirmed|warned|informed)\b(?: that\b)?")
_FEWEST_WORDS = 6


def is_past(word: str) -> bool:
    return word.islower() and (word.endswith("ed") or word in IRREGULAR_VERBS or bool(_NEVER_PASSIVE.fullmatch(word)))


def starts_with_verb(text: str) -> bool:
    first = TERM.search(text)
    return bool(first and (first[0] in FINITE or is_past(first[0])))


def has_main_verb(text: str) -> bool:
    """Whether it has a finite verb for each lesser clause that it opens, and one more."""
    words = TERM.findall(text)
    keys = ["", *map(fold, words), ""]
    found, waiting = False, 0
    for word, before, key, after in zip(words, keys, keys[1:], keys[2:], strict=False):
        if key in _SUBORDINATE:
            waiting += 1
        elif _is_finite(word, before, after) or (waiting and before in _SUBORDINATE and word.endswith(("s", "ed"))):
            found, waiting = found or not waiting, max(0, waiting - 1)
    return found and not waiting


def can_stop(text: str, at_comma: bool) -> bool:
    """Whether a sentence can end after its first words. At a comma, its writer has said that the phrase is over."""
    words = TERM.findall(text)
    if len(words) < _FEWEST_WORDS or fold(words[-1]) in DANGLING | FINITE or not has_main_verb(text):
        return False
    # "The minister told reporters" has yet to say what.
    if (telling := _TELLING.match(text)) and not (has_main_verb(rest := text[telling.end() :]) or " to " in rest):
        return False
    is_verb = is_past(words[-1]) or words[-2] in MODALS or (words[-2] == "to" and words[-1].islower())
    return at_comma or not (is_verb or _WANTS_MORE.fullmatch(words[-1]))


def is_closed(text: str) -> bool:
    """Whether no quotation, bracket or pair of dashes is left open."""
    single = len(re.findall(r"(?<!\w)['‘]\w", text)) <= len(re.findall(r"\S['’](?!\w)", text))
    paired = text.count('"') % 2 == 0 and len(re.findall("—| – ", text)) % 2 == 0
    return (
        single and paired and all(text.count(opening) == text.count(closing) for opening, closing in ("“”", "()", "[]"))
    )


def _is_finite(word: str, before: str, after: str) -> bool:
    if word in FINITE:
        return before != "to" and before not in MODALS
    if not is_past(word) or before in _BEFORE_NO_VERB or before == "and":
        return False
    return bool(_NEVER_PASSIVE.fullmatch(word)) or (after not in PREPOSITIONS and after not in ("and", "earlier"))
