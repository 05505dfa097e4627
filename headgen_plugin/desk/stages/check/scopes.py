"""How far each negation, allegation, possibility and plan in a sentence reaches."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from headgen_plugin.desk.stages.check import english
from headgen_plugin.desk.stages.check.english import Stance
from headgen_plugin.desk.stages.check.sentence import Scope, Sentence, Word, Words, sense_of, split
from headgen_plugin.desk.text.english import TIME_WORDS

SAYING = Words(english.SAYING)
DECISIONS = Words(english.DECISIONS)
_CUES = {stance: Words(entries) for stance, entries in english.CUES.items()}
_VERB_CUES = {stance: Words(entries) for stance, entries in english.VERB_CUES.items()}
_TRANSPARENT = Words(english.TRANSPARENT)
_UNDOING = Words(english.UNDOING)
_ALLEGING = Words(["claim", "allege"])
_ACCUSERS = Words(english.ACCUSERS)
_HEARINGS = Words(english.HEARINGS)
_CUE_ENTRIES = english.UNDOING.union(*english.CUES.values(), *english.VERB_CUES.values())
_ANY_CUE = Words(_CUE_ENTRIES | english.SAYING | {"=charged"})
CUE_SIGNS = {sense_of(entry.lstrip("=").split()[0]) for entry in _CUE_ENTRIES | english.ACCUSERS | english.HEARINGS}
"""A sentence with a scope has one of these senses, or a word that ends in "n't"."""
# How many words after a cue its noun or its verb may stand.
_NOUN_REACH, _VERB_REACH, _LONG_REACH = 4, 7, 20


@lru_cache(maxsize=2_000)
def parse(text: str) -> Sentence:
    """A sentence with its scopes. The result is shared, and must not be changed."""
    sentence = split(text)
    for cue in sentence.words:
        if (cue in _ANY_CUE or cue.low.endswith("n't")) and not _is_no_cue(sentence, cue):
            sentence.scopes.extend(_scopes(sentence, cue))
    for scope in sentence.scopes:
        for word in scope.words:
            word.scopes.append(scope)
    return sentence


def _is_no_cue(sentence: Sentence, cue: Word) -> bool:
    """The month of May, a man called Will, "No. 10" and "claimed the title"."""
    if cue.key == "claim" and sentence.text[cue.end :].lower().startswith((" the ", " a ", " his ", " her ", " its ")):
        return not any(word.is_verb or word.low in english.BEFORE_VERB for word in _following(sentence, cue)[:6])
    if cue.low in ("may", "will") and cue.is_name:
        return any(word.text.islower() and word.is_content for word in sentence.words)
    if cue.low == "will":
        return any(word.low in english.DETERMINERS - {"that", "this", "these"} for word in sentence.before(cue))
    return cue.low == "no" and sentence.text[cue.end : cue.end + 1] == "."


def _scopes(sentence: Sentence, cue: Word) -> Iterator[Scope]:
    for stance, cues in _CUES.items():
        if cue.low in cues.exact or cue.key in cues.keys or (stance is Stance.NEGATED and cue.low.endswith("n't")):
            yield _scope(stance, cue, _complement(sentence, cue, stance))
    for stance, cues in _VERB_CUES.items():
        if cue.low in cues.exact or cue.key in cues.keys:
            yield _scope(stance, cue, _object(sentence, cue))
    if cue.key in _UNDOING.keys and any(word in DECISIONS for word in _object(sentence, cue)[-12:]):
        yield _scope(Stance.UNDONE, cue, _object(sentence, cue))
    if _is_charge(sentence, cue) or (cue in SAYING and _is_one_sided(sentence, cue)):
        yield _scope(Stance.ALLEGED, cue, reported(sentence, cue))


def _is_charge(sentence: Sentence, cue: Word) -> bool:
    """As in "…, their union charged on Tuesday", where nobody is being prosecuted."""
    has_object = any(word.low not in TIME_WORDS | {"on"} for word in sentence.after(cue))
    return cue.low == "charged" and not has_object and _closes(sentence, cue) and not sentence.is_passive(cue)


def _is_one_sided(sentence: Sentence, saying: Word) -> bool:
    """As in "prosecutors said" and "a court heard", but not "the court said"."""
    near = [*sentence.before(saying, 4), *sentence.after(saying, 4 if saying.key in ("accord", "tel") else 0)]
    is_heard = saying.key in ("hear", "tel", "testify", "accord")
    return any(word in _ACCUSERS or (is_heard and word in _HEARINGS) for word in near)


def _scope(stance: Stance, cue: Word, words: list[Word]) -> Scope:
    content = [word for word in words if word.is_content and word is not cue]
    plain = [word for word in content if word.is_verb or not word.is_name]
    first = next((word for word in plain if word not in _TRANSPARENT), None)
    # "Did not say why he resigned" negates the saying alone, but "no evidence that he lied" reaches the lie.
    is_direct = first is not None and first is plain[0] and first.index > cue.index
    is_narrow = is_direct and stance in (Stance.NEGATED, Stance.PLANNED) and cue.low not in ("no", "nobody", "none")
    reach = _VERB_REACH if stance in (Stance.POSSIBLE, Stance.PLANNED, Stance.NEGATED) else _LONG_REACH
    verbs = [word for word in plain if word.is_verb and not is_narrow and word.index - cue.index <= reach]
    heads = [word for word in plain if word in verbs or (word is first and word.index - cue.index <= _NOUN_REACH)]
    return Scope(stance, cue, words, verbs if cue.low in ("if", "whether") else heads)


def _following(sentence: Sentence, cue: Word) -> list[Word]:
    return [word for word in sentence.words[cue.index + 1 :] if word.clause == cue.clause]


def _complement(sentence: Sentence, cue: Word, stance: Stance) -> list[Word]:
    if stance is Stance.ALLEGED and cue in _ALLEGING:
        opens_clause = any(word.low == "that" for word in sentence.after(cue))
        if opens_clause or _closes(sentence, cue):
            return reported(sentence, cue)
    is_predicate = cue.low in ("possible", "unlikely") and any(
        word.low in english.BE for word in sentence.before(cue, 2)
    )
    if is_predicate and not any(word.low in ("that", "to") for word in sentence.after(cue)):
        return [word for word in sentence.before(cue, 4) if word.clause == cue.clause]
    return _following(sentence, cue)


def _object(sentence: Sentence, cue: Word) -> list[Word]:
    following = _following(sentence, cue)
    has_object = bool(following) and (following[0].is_content or following[0].low in english.DETERMINERS)
    if has_object and not sentence.is_passive(cue):
        return following
    if following and following[0].low == "of" and not cue.low.endswith("ed"):
        return following  # "The repeal of the ban".
    subject = [word for word in sentence.statement_of(cue) if word.index < cue.index]
    return subject + following if following and following[0].low == "of" else subject


def _closes(sentence: Sentence, cue: Word) -> bool:
    """Whether it stands in a last clause that only says who spoke: "…, a former worker has claimed"."""
    clause = sentence.clause_of(cue)
    if not cue.clause or clause[0].low in english.WEAK_BREAKS | english.STRONG_BREAKS:
        return False
    if cue.low == "according":
        return True
    # A phrase that says where or when, as "in a petition to state regulators" does, may hold any words.
    rest = list(takewhile(lambda word: word.low not in english.PREPOSITIONS, _following(sentence, cue)))
    is_bare = not any(word.is_verb or word.low in english.BEFORE_VERB - {"to"} or word.low == "that" for word in rest)
    return is_bare and sum(word.is_verb for word in clause if word.index < cue.index) <= 1


def reported(sentence: Sentence, cue: Word) -> list[Word]:
    """What someone said: the rest of the statement, or all that came before a closing "…, a court heard"."""
    if _closes(sentence, cue):
        return [word for word in sentence.words if word.clause < cue.clause]
    return [word for word in sentence.words[cue.index + 1 :] if word.statement == cue.statement]
