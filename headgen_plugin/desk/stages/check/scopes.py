"""How far each negation, allegation, possibility and plan in a sentence reaches."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from headgen_plugin.desk.stages.check import english
from headgen_plugin.desk.stages.check.english import Stance
from headgen_plugin.desk.stages.check.sentence import Scope, Sentence, Word, Words, split

_CUES = {stance: Words(entries) for stance, entries in english.CUES.items()}
_VERB_CUES = {stance: Words(entries) for stance, entries in english.VERB_CUES.items()}
_TRANSPARENT = Words(english.TRANSPARENT)
_LEGAL_UNDOING = Words(english.LEGAL_UNDOING)
_ACCUSERS = Words(english.ACCUSERS)
_SAYING = Words(english.SAYING)
LEGAL_STEPS = Words(english.LEGAL_STEPS)
_ANY_CUE = Words(
    [
        *(entry for table in (english.CUES, english.VERB_CUES) for entries in table.values() for entry in entries),
        *english.LEGAL_UNDOING,
        *english.SAYING,
    ]
)


@lru_cache(maxsize=2_000)
def parse(text: str) -> Sentence:
    """A sentence with its scopes. The result is shared, and must not be changed."""
    sentence = split(text)
    for cue in sentence.words:
        if cue in _ANY_CUE or cue.low.endswith("n't"):
            sentence.scopes.extend(_scopes(sentence, cue))
    for scope in sentence.scopes:
        for word in scope.words:
            word.scopes.append(scope)
    return sentence


def _scopes(sentence: Sentence, cue: Word) -> Iterator[Scope]:
    if _is_no_cue(sentence, cue):
        return
    for stance, cues in _CUES.items():
        if cue in cues or (stance is Stance.NEGATED and cue.low.endswith("n't")):
            yield _scope(stance, cue, _following(sentence, cue, stance))
    for stance, cues in _VERB_CUES.items():
        if cue in cues and not cue.low.endswith(" to"):
            yield _scope(stance, cue, _object(sentence, cue, stance))
    if cue in _LEGAL_UNDOING and any(word in LEGAL_STEPS for word in sentence.clause_of(cue)):
        yield _scope(Stance.UNDONE, cue, _object(sentence, cue, Stance.UNDONE))
    if cue in _SAYING and any(word in _ACCUSERS for word in (*sentence.before(cue, 4), *sentence.after(cue, 4))):
        yield _scope(Stance.ALLEGED, cue, _reported(sentence, cue))


def _is_no_cue(sentence: Sentence, cue: Word) -> bool:
    """The month of May, a man called Will, and "No. 10"."""
    if cue.low in ("may", "will") and cue.text.istitle() and cue.index:
        return any(word.text.islower() and word.is_content for word in sentence.words)
    return cue.low == "no" and sentence.text[cue.end : cue.end + 1] == "."


def _scope(stance: Stance, cue: Word, words: list[Word]) -> Scope:
    content = [word for word in words if word.is_content and not word.is_number and word is not cue]
    first = next((word for word in content if word not in _TRANSPARENT), None)
    # "Did not say why he resigned" negates the saying alone, but "no evidence that he lied" reaches the lie.
    is_narrow = stance in (Stance.NEGATED, Stance.PLANNED) and content[:1] == [first] and content[0].index > cue.index
    heads = [word for word in content if word is first or (word.is_verb and not is_narrow)]
    return Scope(stance, cue, words, heads)


def _following(sentence: Sentence, cue: Word, stance: Stance) -> list[Word]:
    rest = sentence.words[cue.index + 1 :]
    if stance is Stance.ALLEGED and cue.is_verb and not any(word.clause == cue.clause for word in rest):
        return _reported(sentence, cue)
    return list(takewhile(lambda word: word.clause == cue.clause, rest))


def _object(sentence: Sentence, cue: Word, stance: Stance) -> list[Word]:
    following = _following(sentence, cue, stance)
    has_object = bool(following) and (following[0].is_content or following[0].low in english.DETERMINERS)
    if has_object and not sentence.is_passive(cue):
        return following
    subject = [word for word in sentence.statement_of(cue) if word.index < cue.index]
    return subject + following if following[:1] and following[0].low == "of" else subject


def _reported(sentence: Sentence, cue: Word) -> list[Word]:
    """What someone said: the rest of the sentence, or all that came before a closing "…, a court heard"."""
    rest = sentence.words[cue.index + 1 :]
    if cue.clause and sum(word.is_verb for word in rest) <= (cue.low == "according") and len(rest) < 12:
        return [word for word in sentence.words if word.clause < cue.clause]
    return [word for word in rest if word.statement == cue.statement]
