"""A word turned into its opposite, and a deed given to the wrong party."""

from collections.abc import Iterator
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from headgen_plugin.desk.stages.check import english
from headgen_plugin.desk.stages.check.alignment import Alignment, Mention
from headgen_plugin.desk.stages.check.finding import Finding, span_of
from headgen_plugin.desk.stages.check.sentence import Sentence, Word, Words, likeness, sense_of
from headgen_plugin.desk.stages.check.stances import NEGATIVE


def _both_ways(pairs: list[tuple[str, str]]) -> dict[str, str]:
    return {sense_of(one): sense_of(other) for pair in pairs for one, other in (pair, pair[::-1])}


_OPPOSITES = _both_ways(english.OPPOSITES)
_CONVERSES = _both_ways(english.CONVERSES)
_PERSONAL = Words(english.GRAVE)
_RELATIVES = Words(english.RELATIVES)
_MUTUAL = Words(english.MUTUAL)


def _is_negated(word: Word) -> bool:
    return any(scope.stance in NEGATIVE and word in scope.heads for scope in word.scopes)


def opposites(alignment: Alignment) -> Iterator[Finding]:
    """The article has the opposite word where it is closest to the headline."""
    for word in alignment.content:
        opposite = _OPPOSITES.get(word.sense) or _CONVERSES.get(word.sense)
        if not opposite or _is_negated(word) or any(other.sense == opposite for other in alignment.content):
            continue
        having = alignment.having({word.sense, opposite})
        numbers = [number for number in alignment.ranked[:6] if number in having or number in alignment.bearing]
        against = [mention for mention in alignment.mentions(opposite, numbers) if not _is_negated(mention.word)]
        if word.sense in _CONVERSES:
            doer = _parties(alignment.headline, word).doer
            against = [mention for mention in against if doer & _parties(mention.sentence, mention.word).doer]
        if not against:
            continue
        ours = alignment.headline.company(word)
        scores = [likeness(ours, each.sentence.company(each.word)) for each in against]
        same = [each for each in alignment.mentions(word.sense, numbers) if not _is_negated(each.word)]
        rival = max((likeness(ours, each.sentence.company(each.word)) for each in same), default=0)
        if max(scores) > max(1.2 * rival, 0.35):
            number, sentence, theirs = against[scores.index(max(scores))]
            yield Finding(
                "reversed", span_of(word), f"The article says the opposite: {sentence.around(theirs, 3)}.", number
            )


class Parties(NamedTuple):
    doer: set[str]
    done_to: set[str]


def _parties(sentence: Sentence, verb: Word) -> Parties:
    """The senses on each side of a verb, with a passive turned round."""
    statement = sentence.statement_of(verb)
    before = [word for word in statement if word.index < verb.index and word.is_content]
    subject = [word for word in before if word.clause == verb.clause] or before
    rest = [word for word in statement if word.index > verb.index and not word.is_number]
    if sentence.is_passive(verb):
        agent = list(dropwhile(lambda word: word.low != "by", rest[:6]))
        return Parties(_phrase(rest[rest.index(agent[0]) :]) if agent else set(), _senses(subject))
    return Parties(_senses(subject), _phrase(rest))


def _phrase(words: list[Word]) -> set[str]:
    """The first noun phrase, with a name that is set beside it: "her employer, Quillon Systems"."""

    def goes_on(word: Word) -> bool:
        return word.low not in english.PREPOSITIONS and (word.clause == words[0].clause or word.is_name)

    return _senses([*words[:1], *takewhile(goes_on, words[1:7])])


def _senses(words: list[Word]) -> set[str]:
    return {word.sense for word in words if word.is_content and not word.is_number}


def swapped_roles(alignment: Alignment) -> Iterator[Finding]:
    """Wherever the article has the headline's verb, the two parties are the other way round."""
    headline = alignment.headline
    for verb in alignment.content[1:-1]:
        if verb in _MUTUAL or not _may_be_verb(headline, verb):
            continue
        senses = (verb.sense, _CONVERSES.get(verb.sense, ""))
        mentions = [each for sense in senses for each in alignment.mentions(sense, alignment.bearing)]
        verbs = [each for each in mentions if each.word.is_verb]
        verbs = [each for each in verbs if each.word.key == verb.key] or (verbs if verb.sense in _CONVERSES else [])
        if verbs and all(_is_swapped(headline, verb, mention) for mention in verbs):
            number, sentence, word = verbs[0]
            message = f"The article has the parties the other way round: {sentence.around(word, 4)}."
            yield Finding("roles_swapped", span_of(verb), message, number)


def _may_be_verb(headline: Sentence, word: Word) -> bool:
    [before], [after] = headline.before(word), headline.after(word)
    if headline.is_passive(word):
        return True
    if word.is_number or word.low.endswith(("ing", "ed", "en")) or not (before.is_content or before.low == "to"):
        return False
    # A headline leaves out "is" and "was", so a past form with no object is a passive without its doer.
    has_object = after.is_content or after.low in english.DETERMINERS
    return has_object or (word.sense in _CONVERSES and not word.is_verb)


def _is_swapped(headline: Sentence, verb: Word, mention: Mention) -> bool:
    ours, theirs = _parties(headline, verb), _parties(mention.sentence, mention.word)
    doer, done_to = theirs if mention.word.sense == verb.sense else theirs[::-1]
    demoted, promoted = ours.done_to & doer - done_to, ours.doer & done_to - doer
    straight = len(ours.doer & doer - done_to) + len(ours.done_to & done_to - doer)
    if demoted and promoted:
        return len(demoted | promoted) > straight
    names = {word.sense for word in mention.sentence.words if word.is_name}
    return bool(promoted & names and doer) and not straight


def wrong_subjects(alignment: Alignment) -> Iterator[Finding]:
    """The headline has Roe arrested, and the article Roe's son. A country may stand for its government, though."""
    headline = alignment.headline
    for owner, verb in pairwise(alignment.content):
        is_governed = any(word.low in english.PREPOSITIONS for word in headline.before(owner))
        if owner.low.endswith("'s") or is_governed or not owner.text.istitle():
            continue
        mentions = list(alignment.mentions(verb.sense, alignment.closest(verb)))
        subjects = [_owned(mention, owner) for mention in mentions]
        if not mentions or not all(subjects) or any(word.sense in alignment.weights for word in subjects[0]):
            continue
        if verb in _PERSONAL or subjects[0][-1] in _RELATIVES:
            number, sentence, word = mentions[0]
            owners = [each for each in sentence.words[: word.index] if each.sense == owner.sense]
            message = f"The article says this of someone else: {sentence.quote([*subjects[0], *owners, word])}."
            yield Finding("wrong_subject", span_of(owner), message, number)


def _owned(mention: Mention, owner: Word) -> list[Word]:
    """The verb's subject, if it is "the owner's son" or "a son of the owner"."""
    _, sentence, verb = mention
    before = [word for word in sentence.statement_of(verb) if word.index < verb.index]
    places = [word for word in before if word.sense == owner.sense]
    if not verb.is_verb or len(places) != 1:
        return []
    if places[0].low.endswith("'s"):
        rest = before[before.index(places[0]) + 1 :]
        return list(
            takewhile(lambda word: word.is_content and not word.is_verb and word.clause == places[0].clause, rest)
        )
    lead = list(dropwhile(lambda word: word.is_name, before[: before.index(places[0])][::-1]))
    return lead[1:2] if len(lead) > 1 and lead[0].low == "of" and lead[1] in _RELATIVES else []


def overstatements(alignment: Alignment) -> Iterator[Finding]:
    """The headline has the largest, and the article one of the largest."""
    if any(word.low in ("one", "among") for word in alignment.headline.words):
        return
    for word in alignment.content:
        mentions = list(alignment.mentions(word.sense, alignment.closest(word))) if word.low.endswith("est") else []
        leads = [
            [each for each in sentence.before(theirs, 5) if each.low in ("one", "among")]
            for _, sentence, theirs in mentions
        ]
        if mentions and all(leads) and word.low not in english.NO_SUPERLATIVES:
            number, sentence, theirs = mentions[0]
            yield Finding(
                "overstated", span_of(word), f"The article says only {sentence.quote([leads[0][-1], theirs])}.", number
            )
