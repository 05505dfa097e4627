"""Where a headline is surer than its article, or negates what the article doesn't."""

from collections.abc import Iterator

from headgen_plugin.desk.stages.check import english
from headgen_plugin.desk.stages.check.alignment import Alignment, Mention
from headgen_plugin.desk.stages.check.english import Stance
from headgen_plugin.desk.stages.check.finding import Finding, span_of
from headgen_plugin.desk.stages.check.sentence import Scope, Sentence, Word, Words

NEGATIVE = {Stance.NEGATED, Stance.DENIED, Stance.UNDONE}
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
_REPORTS = {
    Stance.UNDONE: ("outcome_dropped", "This no longer stands. The article says {}."),
    Stance.NEGATED: ("negation_dropped", "The article says {}."),
    Stance.DENIED: ("doubt_dropped", "This is stated as fact, but it is denied: {}."),
    Stance.ALLEGED: ("doubt_dropped", "This is stated as fact, but it is only alleged: {}."),
    Stance.POSSIBLE: ("possibility_as_fact", "This is stated as certain, but the article says {}."),
    Stance.PLANNED: ("plan_as_done", "This hasn't happened yet. The article says {}."),
}


def stances_of(sentence: Sentence) -> set[Stance]:
    """The stances that a headline takes anywhere, by a cue or by a word that implies one."""
    stances = {scope.stance for scope in sentence.scopes}
    stances.update(stance for stance, hedges in _HEDGES.items() if any(word in hedges for word in sentence.words))
    if ":" in sentence.text or "?" in sentence.text:
        stances.add(Stance.ALLEGED)
    return stances


def dropped_stances(alignment: Alignment) -> Iterator[Finding]:
    """A word of the headline that the article qualifies wherever it says the same thing."""
    taken = stances_of(alignment.headline)
    lost = [stance for stance in Stance if taken.isdisjoint(_KEPT_BY[stance])]
    for word in alignment.content:
        mentions = [] if word.is_number or not lost else alignment.closest_mentions(word)
        qualified = [[scope for scope in mention.word.scopes if scope.stance in lost] for mention in mentions]
        if not all(qualified):
            continue
        about = [
            (mention, scope)
            for mention, scopes in zip(mentions, qualified, strict=True)
            for scope in scopes
            if mention.word in scope.heads
        ]
        if about:
            yield _finding(word, *min(about, key=lambda pair: lost.index(pair[1].stance)))


def _finding(word: Word, mention: Mention, scope: Scope) -> Finding:
    code, message = _REPORTS[scope.stance]
    return Finding(
        code, span_of(word), message.format(mention.sentence.quote([scope.cue, mention.word])), mention.number
    )


def added_negations(alignment: Alignment) -> Iterator[Finding]:
    for scope in alignment.headline.scopes:
        if scope.stance is not Stance.NEGATED or not alignment.ranked:
            continue
        if any(stances_of(alignment.sentence(number)) & NEGATIVE for number in alignment.bearing):
            continue
        mentions = [mention for head in scope.heads for mention in alignment.closest_mentions(head)]
        if mentions and not any(other.stance in NEGATIVE for mention in mentions for other in mention.word.scopes):
            number, sentence, word = mentions[0]
            said = sentence.quote([*sentence.before(word, 2), word, *sentence.after(word, 2)])
            message = f"The article doesn't negate this. It says {said}."
            yield Finding("negation_added", span_of(scope.cue), message, number)
