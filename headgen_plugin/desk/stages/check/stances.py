"""Where a headline is surer than its article, or negates what the article doesn't."""

import re
from collections.abc import Iterator

from headgen_plugin.desk.stages.check import english
from headgen_plugin.desk.stages.check.alignment import Alignment, Mention
from headgen_plugin.desk.stages.check.english import Stance
from headgen_plugin.desk.stages.check.finding import Finding, span_of
from headgen_plugin.desk.stages.check.missing import QUOTATION
from headgen_plugin.desk.stages.check.scopes import SAYING
from headgen_plugin.desk.stages.check.sentence import Scope, Sentence, Word, Words

NEGATIVE = {Stance.NEGATED, Stance.DENIED, Stance.UNDONE}
_SET_OFF = re.compile(r":|\s[-–—]\s")
_HEDGES = {stance: Words(entries) for stance, entries in english.HEDGES.items()}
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
REPORTS = {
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
    stance, claimed = scope.stance, {other.sense for other in scope.words}
    near = headline.words if stance in (Stance.UNDONE, Stance.DENIED) else headline.statement_of(word)
    if "?" in headline.text or any(each.stance in _KEPT_BY[stance] and each.cue in near for each in headline.scopes):
        return True
    if stance in (Stance.DENIED, Stance.ALLEGED, Stance.POSSIBLE) and _is_credited(headline, word, claimed):
        return True
    if stance is Stance.PLANNED and any(other.low == "to" for other in headline.words[: word.index]):
        return True
    # "Ignored warnings" isn't hedged by "warnings": a word of the claim itself says nothing about the claim.
    near = headline.statement_of(word) if stance in (Stance.NEGATED, Stance.POSSIBLE) else headline.words
    if stance is Stance.ALLEGED and word.low.endswith("ed"):
        # Once "dentist billed state" has been said, a later "in fraud trial" doesn't take it back.
        near = [other for other in near if other.index < word.index or other.is_verb or _closes(headline, other)]
    return any(other in _HEDGES[stance] and other.sense not in claimed for other in near)


def _closes(headline: Sentence, word: Word) -> bool:
    return word in SAYING or word.low.endswith("s") or "," in headline.text[: word.start]


def _is_credited(headline: Sentence, word: Word, claimed: set[str]) -> bool:
    """By quotation marks, or by a speaker across a colon or a dash."""
    if any(match.end() > word.start and match.start() < word.end + 12 for match in QUOTATION.finditer(headline.text)):
        return True
    across = [other for other in headline.words if other.statement != word.statement]
    is_set_off = bool(across) and across[0].low not in english.STRONG_BREAKS and bool(_SET_OFF.search(headline.text))
    return is_set_off and any(other.is_content and other.sense not in claimed for other in across)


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
    return min(about, key=lambda pair: list(REPORTS).index(pair[1].stance), default=None)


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
    code, message = REPORTS[scope.stance]
    shown = [scope.cue, mention.word]
    if scope.cue.index > mention.word.index:
        shown.append(mention.sentence.clause_of(mention.word)[0])
    is_clear = scope.cue.low in ("could", "may", "might") and mention.word in mention.sentence.after(scope.cue, 2)
    is_clear = is_clear and mention.word.sense == words[0].sense
    return Finding(code, span_of(*words), message.format(mention.sentence.quote(shown)), mention.number, is_clear)


def retold(alignment: Alignment, number: int, words: list[Word]) -> list[Word]:
    """The headline's words that are among these of a sentence, if it takes nothing else from it but their subject."""
    senses = {word.sense for word in words}
    inside = [word for word in alignment.content if word.sense in senses]
    shared = alignment.shared[number]
    outside = [word for word in alignment.sentence(number).words if word.is_content and word.sense in shared - senses]
    if len(inside) < 2 or len(shared) < max(_MIN_SHARED, len(alignment.content) / 2):
        return []
    return (
        [] if any(word.is_verb or (word.index > words[-1].index and not word.is_name) for word in outside) else inside
    )


def reworded_claims(alignment: Alignment) -> Iterator[Finding]:
    """The headline retells what is only alleged or possible, or was voted down, though with another verb."""
    for number in filter(alignment.may_qualify, alignment.bearing[:1]):
        sentence = alignment.sentence(number)
        for scope in sentence.scopes:
            inside = retold(alignment, number, scope.words) if scope.stance is not Stance.PLANNED else []
            if inside and not (
                is_kept(alignment.headline, inside[0], scope) or _blames_nobody(alignment, sentence, scope)
            ):
                yield _finding(inside, Mention(number, sentence, (scope.heads or scope.words)[0]), scope)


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
