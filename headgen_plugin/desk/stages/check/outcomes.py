"""A headline that is out of date: it gives a decision that was undone, or the story's background for its news."""

import re
from collections.abc import Iterator
from itertools import pairwise

from headgen_plugin.desk.stages.check import english
from headgen_plugin.desk.stages.check.alignment import Alignment, Mention
from headgen_plugin.desk.stages.check.english import Stance
from headgen_plugin.desk.stages.check.finding import Finding, span_of
from headgen_plugin.desk.stages.check.scopes import DECISIONS, SAYING
from headgen_plugin.desk.stages.check.sentence import Scope, Sentence, Word, Words, sense_of
from headgen_plugin.desk.stages.check.stances import NEGATIVE, REPORTS, is_kept

_PROSECUTION = Words(english.PROSECUTION)
_UNDOING_ENTRIES = english.VERB_CUES[Stance.UNDONE] | english.UNDOING
_UNDOING = {sense_of(entry.lstrip("=").removeprefix("not ").split()[0]) for entry in _UNDOING_ENTRIES}
_RESTORING = Words(english.RESTORING)
_RELATIVE = ("who", "which", "that")
_LONG_AGO = re.compile(rf"\b(?:{'|'.join(sorted(english.PAST))}|in (?:19|20)\d\d)\b")


def dropped_outcomes(alignment: Alignment) -> Iterator[Finding]:
    """The headline gives a charge, a sentence or a ban that the article says has since been undone."""
    steps = [word for word in alignment.content if word in DECISIONS]
    # The latest news comes first, so an undoing far down the article is mostly history, or another case.
    last = min(alignment.bearing, default=0) + 2
    numbers = [n for n in alignment.having(_UNDOING) if n <= last or n in alignment.bearing] if steps else []
    code, message = REPORTS[Stance.UNDONE]
    for number in numbers:
        sentence = alignment.sentence(number)
        for scope in sentence.scopes:
            for step in steps:
                if _undoes(scope, step) and not is_kept(alignment.headline, step, scope):
                    yield Finding(code, span_of(step), message.format(sentence.around(scope.cue, 4)), number)


def _undoes(scope: Scope, step: Word) -> bool:
    # Not if it "could be overturned", or "was not dropped".
    is_open = any(other.stance is not Stance.UNDONE and scope.cue in other.heads for other in scope.cue.scopes)
    if scope.stance is not Stance.UNDONE or is_open:
        return False
    ends_prosecution = scope.cue.sense == sense_of("acquit") or any(word in _PROSECUTION for word in scope.words)
    return (ends_prosecution and step in _PROSECUTION) or any(word.sense == step.sense for word in scope.words)


def may_be_overtaken(alignment: Alignment, numbers: list[int]) -> bool:
    """Whether these sentences tell of a decision, or of undoing one, and the headline has no word of reversal."""
    headline = alignment.headline
    if not alignment.content or any(scope.stance in NEGATIVE for scope in headline.scopes):
        return False
    sentences = [alignment.sentence(number) for number in numbers]
    has_decision = any(word in DECISIONS or word in _RESTORING for sentence in sentences for word in sentence.words)
    return has_decision or any(scope.stance is Stance.UNDONE for each in sentences for scope in each.scopes)


def old_news(alignment: Alignment) -> Iterator[Finding]:
    """The headline's verb is background, as "struck off" is in "a nurse who was struck off has been reinstated"."""
    lacking = [word for word in alignment.content if word.sense not in alignment.weights]
    # A word that the article lacks may be the headline's own for the news.
    if len(lacking) > 1 or any(word.index and (word.is_verb or word.low.endswith("s")) for word in lacking):
        return
    lead = alignment.sentence(0)
    news = _news(lead) if alignment.shared[0] or 1 in alignment.bearing else []
    if not news or any(word.sense in alignment.weights for word in news):
        return
    for word in alignment.content[1:]:
        mentions = list(alignment.mentions(word.sense, alignment.closest(word)))
        if mentions and all(_is_background(mention, news[0]) for mention in mentions):
            background = mentions[0].sentence.clause_of(mentions[0].word)
            if not is_kept(alignment.headline, word, Scope(Stance.UNDONE, word, background, [])):
                said = lead.quote([*lead.before(news[0], 2), *news])
                yield Finding("old_news", span_of(word), f"This is the background. The article's news is {said}.", 0)


def _news(lead: Sentence) -> list[Word]:
    """The first statement's main verb, with the word after it, if an auxiliary marks it."""
    for before, word in pairwise(lead.words):
        if word.statement or before.low == "and":
            break
        if word.low in english.AUXILIARIES and before.low not in _RELATIVE:
            return [each for each in lead.after(word, 5) if each.is_content and each.clause == word.clause][:2]
    return []


def _is_background(mention: Mention, news: Word) -> bool:
    number, sentence, verb = mention
    if not verb.is_verb or verb.is_name:
        return False
    before = [word.low for word in sentence.before(verb, 3)]
    if "had" in before[-2:] or _LONG_AGO.search(" ".join(word.low for word in sentence.clause_of(verb))):
        return True
    if number or verb.index >= news.index or verb.low.endswith("ing"):
        return False
    # With an object and no "who", or ahead of a word of saying, it is the main verb after all.
    has_object = any(word.low in english.DETERMINERS for word in sentence.after(verb))
    is_main = has_object and not any(low in _RELATIVE for low in before)
    return not is_main and not any(word in SAYING for word in sentence.words[: news.index])
