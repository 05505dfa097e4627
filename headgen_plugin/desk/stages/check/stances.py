"""Where a headline is surer than its article, or negates what the article doesn't."""

from collections.abc import Iterator
from itertools import pairwise

from headgen_plugin.desk.stages.check import english
from headgen_plugin.desk.stages.check.alignment import Alignment, Mention
from headgen_plugin.desk.stages.check.english import Stance
from headgen_plugin.desk.stages.check.finding import Finding, span_of
from headgen_plugin.desk.stages.check.missing import QUOTATION
from headgen_plugin.desk.stages.check.scopes import DECISIONS, SAYING, reported
from headgen_plugin.desk.stages.check.sentence import Scope, Sentence, Word, Words, sense_of

NEGATIVE = {Stance.NEGATED, Stance.DENIED, Stance.UNDONE}
_DOUBTFUL = {Stance.DENIED, Stance.ALLEGED}
_HEDGES = {stance: Words(entries) for stance, entries in english.HEDGES.items()}
_PROSECUTION = Words(english.PROSECUTION)
_BACK_REFERENCES = Words(english.BACK_REFERENCES)
_CLAIMS, _PROOF, _UNTRUE = Words(english.CLAIMS), Words(english.PROOF), Words(english.UNTRUE)
_UNDOING = {sense_of(entry.lstrip("=").split()[0]) for entry in english.VERB_CUES[Stance.UNDONE] | english.UNDOING}
_UNDOING = _UNDOING - {"not"} | {sense_of("guilty")}
# The stances of a headline that do justice to each stance of the article.
_KEPT_BY = {
    Stance.UNDONE: NEGATIVE,
    Stance.NEGATED: NEGATIVE,
    Stance.DENIED: NEGATIVE | {Stance.ALLEGED},
    Stance.ALLEGED: NEGATIVE | {Stance.ALLEGED, Stance.POSSIBLE},
    Stance.POSSIBLE: NEGATIVE | {Stance.ALLEGED, Stance.POSSIBLE},
    Stance.PLANNED: set(Stance),
}
# In order of gravity.
_REPORTS = {
    Stance.UNDONE: ("outcome_dropped", "This no longer stands. The article says {}."),
    Stance.NEGATED: ("negation_dropped", "The article says {}."),
    Stance.DENIED: ("doubt_dropped", "This is stated as fact, but it is denied: {}."),
    Stance.ALLEGED: ("doubt_dropped", "This is stated as fact, but it is only alleged: {}."),
    Stance.POSSIBLE: ("possibility_as_fact", "This is stated as certain, but the article says {}."),
    Stance.PLANNED: ("plan_as_done", "This hasn't happened yet. The article says {}."),
}
_MIN_SHARED = 3


def is_kept(headline: Sentence, word: Word, scope: Scope) -> bool:
    """Whether the headline qualifies a word of its own as the article's scope does, by a cue or by implication."""
    stance = scope.stance
    if any(each.stance in _KEPT_BY[stance] for each in headline.scopes) or "?" in headline.text:
        return True
    if stance in (*_DOUBTFUL, Stance.POSSIBLE) and (":" in headline.text or QUOTATION.search(headline.text)):
        return True
    if stance is Stance.PLANNED and any(other.low == "to" for other in headline.words[: word.index]):
        return True
    # "Ignored warnings" isn't hedged by "warnings": a word of the claim itself says nothing about the claim.
    claimed = {other.sense for other in scope.words}
    near = headline.statement_of(word) if stance in (Stance.NEGATED, Stance.POSSIBLE) else headline.words
    return any(other in _HEDGES[stance] and other.sense not in claimed for other in near)


def dropped_stances(alignment: Alignment) -> Iterator[Finding]:
    """A word of the headline that the article qualifies wherever it says the same thing. Verbs come first."""
    found = [(word, *lost) for word in alignment.content if not word.is_number and (lost := _lost(alignment, word))]
    for word, mention, scope in sorted(found, key=lambda each: not each[1].word.is_verb):
        yield _finding([word], mention, scope)


def _lost(alignment: Alignment, word: Word) -> tuple[Mention, Scope] | None:
    """The gravest scope that the headline drops from a word, unless the article also has the word without one."""
    about, numbers = [], alignment.closest(word)
    if not all(map(alignment.may_qualify, numbers)):
        return None
    for mention in alignment.mentions(word.sense, numbers):
        lost = [scope for scope in mention.word.scopes if not is_kept(alignment.headline, word, scope)]
        if not lost:
            return None
        about += [(mention, scope) for scope in lost if _is_about(alignment, mention, scope)]
    return min(about, key=lambda pair: list(_REPORTS).index(pair[1].stance), default=None)


def _is_about(alignment: Alignment, mention: Mention, scope: Scope) -> bool:
    number, sentence, word = mention
    # One shared noun in a sentence about something else is chance.
    bears = number in alignment.bearing or len(alignment.shared[number]) > 1 or word.is_verb
    return word in scope.heads and bears and not _blames_nobody(alignment, sentence, scope)


def _blames_nobody(alignment: Alignment, sentence: Sentence, scope: Scope) -> bool:
    """What is in doubt in "rebels are suspected of killing 44" is who did it, so a headline may say "44 dead"."""
    suspects = [word for word in sentence.statement_of(scope.cue) if word.index < scope.cue.index and word.is_content]
    return (
        scope.cue.low == "suspected"
        and bool(suspects)
        and all(word.sense not in alignment.weights for word in suspects)
    )


def _finding(words: list[Word], mention: Mention, scope: Scope) -> Finding:
    code, message = _REPORTS[scope.stance]
    shown = [scope.cue, mention.word]
    if scope.cue.index > mention.word.index:
        shown.append(mention.sentence.clause_of(mention.word)[0])
    return Finding(code, span_of(*words), message.format(mention.sentence.quote(shown)), mention.number)


def _retold(alignment: Alignment, number: int, words: list[Word]) -> list[Word]:
    """The headline's words that are among these of a sentence, if it takes nothing else from it but their subject."""
    senses = {word.sense for word in words}
    inside = [word for word in alignment.content if word.sense in senses]
    shared = alignment.shared[number]
    outside = [word for word in alignment.sentence(number).words if word.is_content and word.sense in shared - senses]
    if len(inside) < 2 or len(shared) < max(_MIN_SHARED, len(alignment.content) / 2):
        return []
    return [] if any(word.is_verb or word.index > words[-1].index for word in outside) else inside


def reworded_claims(alignment: Alignment) -> Iterator[Finding]:
    """The headline retells what is only alleged or possible, or was voted down, though with another verb."""
    for number in filter(alignment.may_qualify, alignment.bearing[:1]):
        sentence = alignment.sentence(number)
        for scope in sentence.scopes:
            inside = _retold(alignment, number, scope.words) if scope.stance is not Stance.PLANNED else []
            if inside and not (
                is_kept(alignment.headline, inside[0], scope) or _blames_nobody(alignment, sentence, scope)
            ):
                yield _finding(inside, Mention(number, sentence, (scope.heads or scope.words)[0]), scope)


def contested_claims(alignment: Alignment) -> Iterator[Finding]:
    """The headline states what one party says and another then denies."""
    for number in alignment.bearing[:1]:
        sentence = alignment.sentence(number)
        for saying in (word for word in sentence.words if word in SAYING):
            claim = reported(sentence, saying)
            inside = _retold(alignment, number, claim)
            if inside and not is_kept(alignment.headline, inside[0], Scope(Stance.ALLEGED, saying, claim, [])):
                speaker = {word.sense for word in sentence.before(saying, 3) if word.is_content}
                yield from _denials(alignment, number, speaker, inside)


def _denials(alignment: Alignment, after: int, speaker: set[str], claim: list[Word]) -> Iterator[Finding]:
    for number in range(after, min(after + 5, len(alignment.reading.sentences))):
        sentence = alignment.sentence(number)
        cues = list(_contesting(sentence, {word.sense for word in claim}))
        if number > after and not cues and any(scope.stance is Stance.ALLEGED for scope in sentence.scopes):
            return  # Any later denial answers this newer claim.
        for cue in cues:
            if speaker.isdisjoint(word.sense for word in sentence.before(cue, 3)):
                message = f"This is stated as fact, but it is one side's word: {sentence.around(cue, 4)}."
                yield Finding("doubt_dropped", span_of(*claim), message, number)


def _contesting(sentence: Sentence, claimed: set[str]) -> Iterator[Word]:
    """The words that deny a claim, say that it is unproven, or call it an allegation."""
    for scope in sentence.scopes:
        if scope.stance is Stance.DENIED or scope.cue.sense == sense_of("reject"):
            denied = [*scope.words[:2], *[word for word in scope.words if word.is_content][:2]]
            if not denied or any(word in _BACK_REFERENCES or word.sense in claimed for word in denied):
                yield scope.cue
        elif scope.stance is Stance.NEGATED and any(word in _PROOF for word in scope.words[:4]):
            yield scope.cue
    for before, word in pairwise(sentence.words):
        if word in _UNTRUE or (word in _CLAIMS and before.low in ("the", "his", "her", "their", "these", "those")):
            yield word


def dropped_outcomes(alignment: Alignment) -> Iterator[Finding]:
    """The headline gives a charge, a sentence or a ban that the article says has since been undone."""
    steps = [word for word in alignment.content if word in DECISIONS]
    for number in alignment.having(_UNDOING) if steps else ():
        sentence = alignment.sentence(number)
        # The latest news comes first, so an undoing far down the article is mostly history, or another case.
        if number > 2 and number not in alignment.bearing:
            continue
        for scope in (scope for scope in sentence.scopes if scope.stance is Stance.UNDONE):
            for step in steps:
                if _undoes(scope, step) and not is_kept(alignment.headline, step, scope):
                    message = _REPORTS[Stance.UNDONE][1].format(sentence.around(scope.cue, 4))
                    yield Finding("outcome_dropped", span_of(step), message, number)


def _undoes(scope: Scope, step: Word) -> bool:
    if any(other.stance is not Stance.UNDONE and scope.cue in other.heads for other in scope.cue.scopes):
        return False  # It "could be overturned", or "was not dropped".
    ends_prosecution = scope.cue.sense == sense_of("acquit") or any(word in _PROSECUTION for word in scope.words)
    return (ends_prosecution and step in _PROSECUTION) or any(word.sense == step.sense for word in scope.words)


def added_negations(alignment: Alignment) -> Iterator[Finding]:
    """The headline negates a word that the article states, in a statement with nothing negative."""
    for scope in alignment.headline.scopes:
        if scope.stance is not Stance.NEGATED or not scope.heads:
            continue
        mentions = list(alignment.mentions(scope.heads[0].sense, alignment.closest(scope.heads[0])))
        if mentions and not any(_is_negative(mention, scope) for mention in mentions):
            number, sentence, word = mentions[0]
            message = f"The article doesn't negate this. It says {sentence.around(word, 2)}."
            yield Finding("negation_added", span_of(scope.cue, scope.heads[0]), message, number)


def _is_negative(mention: Mention, negation: Scope) -> bool:
    statement = mention.sentence.statement_of(mention.word)
    if any(scope.stance in NEGATIVE and scope.cue in statement for scope in mention.sentence.scopes):
        return True
    # "Rejects claim" is no negation of the claim's having been made.
    return (negation.cue.is_content and " " not in negation.cue.low) or any(
        word in _HEDGES[Stance.NEGATED] and word is not mention.word for word in statement
    )
