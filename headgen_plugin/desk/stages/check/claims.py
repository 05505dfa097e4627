"""A headline that states as fact what the article gives only as one side's word."""

from collections.abc import Iterator
from itertools import pairwise

from headgen_plugin.desk.stages.check import english
from headgen_plugin.desk.stages.check.alignment import Alignment, Mention
from headgen_plugin.desk.stages.check.english import Stance
from headgen_plugin.desk.stages.check.finding import Finding, span_of
from headgen_plugin.desk.stages.check.scopes import SAYING, reported
from headgen_plugin.desk.stages.check.sentence import Scope, Sentence, Word, Words
from headgen_plugin.desk.stages.check.stances import is_kept, retold

_BACK_REFERENCES = Words(english.BACK_REFERENCES)
_CLAIMS, _PROOF, _UNTRUE = Words(english.CLAIMS), Words(english.PROOF), Words(english.UNTRUE)
_WRONGS, _FINDINGS, _CULPRITS = Words(english.WRONGS), Words(english.FINDINGS), Words(english.CULPRITS)
_AUTHORITIES = Words(english.AUTHORITIES)
_REPLY_WITHIN = 5  # Sentences.


def contested_claims(alignment: Alignment) -> Iterator[Finding]:
    """What someone says may stand in a headline, unless it blames another or another disputes it."""
    for saying, claim in _attributed(alignment):
        for reply in _replies(alignment, saying, claim):
            yield _one_sided(reply, claim)
        if _blames(alignment.headline, claim) and not _is_decided(alignment):
            yield _one_sided(saying, claim)


def possible_accusation(alignment: Alignment) -> Finding | None:
    """The problem that the headline has if it accuses someone, which the list of wrongs may have failed to see."""
    words = alignment.headline.words
    if _is_decided(alignment) or any(word in _CULPRITS or (word in _WRONGS and word.is_verb) for word in words):
        return None
    for saying, claim in _attributed(alignment):
        if not any(word in _AUTHORITIES for word in saying.sentence.before(saying.word, 3)):
            return _one_sided(saying, claim)
    return None


def _attributed(alignment: Alignment) -> Iterator[tuple[Mention, list[Word]]]:
    """Each word of saying whose claim the headline states as its own, with the headline's words for the claim."""
    for number in alignment.bearing[:1]:
        sentence = alignment.sentence(number)
        for saying in (word for word in sentence.words if word in SAYING):
            said = reported(sentence, saying)
            claim = retold(alignment, number, said)
            if claim and not is_kept(alignment.headline, claim[0], Scope(Stance.ALLEGED, saying, said, [])):
                yield Mention(number, sentence, saying), claim


def _one_sided(sign: Mention, claim: list[Word]) -> Finding:
    number, sentence, word = sign
    said = sentence.quote(each for each in sentence.clause_of(word) if abs(each.index - word.index) <= 4)
    message = f"This is stated as fact, but it is one side's word: {said}."
    return Finding("doubt_dropped", span_of(*claim), message, number)


def _is_decided(alignment: Alignment) -> bool:
    """Whether the article opens with a conviction or a confession."""
    return any(number < 4 for number in alignment.having(_FINDINGS.keys))


def _blames(headline: Sentence, claim: list[Word]) -> bool:
    """Neither "man stabbed" nor "intruder stabs man" blames anyone who could be known."""
    wrongs = [word for word in claim if word in _WRONGS and word.index and not headline.is_passive(word)]
    has_object = any(
        word.index + 1 < len(headline.words) and (not word.is_verb or headline.after(word)[0].is_content)
        for word in wrongs
    )
    return has_object and not any(word in _CULPRITS for word in headline.words)


def _replies(alignment: Alignment, saying: Mention, claim: list[Word]) -> Iterator[Mention]:
    speaker = {word.sense for word in saying.sentence.before(saying.word, 3) if word.is_content}
    for number in range(len(alignment.reading.sentences))[saying.number :][:_REPLY_WITHIN]:
        sentence = alignment.sentence(number)
        cues = list(_disputing(sentence, {word.sense for word in claim}))
        is_new = any(word in SAYING for word in sentence.words) and not alignment.shared[number]
        is_new = is_new or any(scope.stance is Stance.ALLEGED for scope in sentence.scopes)
        if number > saying.number and is_new and not cues:
            return  # Any later denial answers this newer claim.
        for cue in cues:
            if speaker.isdisjoint(word.sense for word in sentence.before(cue, 3)):
                yield Mention(number, sentence, cue)


def _disputing(sentence: Sentence, claimed: set[str]) -> Iterator[Word]:
    """The words that deny a claim, say that it is unproven, or call it an allegation."""
    for scope in sentence.scopes:
        if scope.stance is Stance.DENIED:
            denied = [*scope.words[:2], *[word for word in scope.words if word.is_content][:2]]
            if not denied or any(word in _BACK_REFERENCES or word.sense in claimed for word in denied):
                yield scope.cue
        elif scope.stance is Stance.NEGATED and any(word in _PROOF for word in scope.words[:3]):
            yield scope.cue
    for before, word in pairwise(sentence.words):
        if word in _UNTRUE or (word in _CLAIMS and before.low in english.DETERMINERS - {"a", "an"}):
            yield word
