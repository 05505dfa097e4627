"""A second try at a headline that dropped its article's doubt: the model is made to use the article's word for it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from headgen_plugin.desk.stages.notices import SURE_CONFIDENCE
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.pool import Passage
from headgen_plugin.desk.stages.read import Reading
from headgen_plugin.desk.stages.results import Candidate, Result
from headgen_plugin.desk.text.english import DOUBTS
from headgen_plugin.desk.text.terms import TERM
from headgen_plugin.errors import UserError

_LOST_DOUBT = ("doubt_dropped", "possibility_as_fact")
_DOUBTING = DOUBTS | {"claims", "could", "denies", "may"}
_SENTENCES, _TRIES = 3, 2

Write = Callable[[list[Reading], Options], list[Result]]


def hedged(passage: Passage, result: Result, options: Options, write: Write) -> Result:
    """`result`, or if it lost a doubt, the first good one that `write` gives with a doubting word required."""
    may_try = options.grounding and not options.slots and _DOUBTING.isdisjoint(options.require)
    if not (may_try and any(each.startswith(_LOST_DOUBT) for each in result.warnings)):
        return result
    for request in islice(_requests(passage, replace(options, passage=result.passage)), _TRIES):
        [again] = write([passage.reading], request)
        if again.candidates and _is_good(again.candidates[0]):
            return again
    return result


def _is_good(candidate: Candidate) -> bool:
    """A word that was forced in badly can still satisfy the checker, but it lowers the model's score."""
    return bool(candidate.check and candidate.check.verdict == "supported" and candidate.score > SURE_CONFIDENCE)


def _requests(passage: Passage, options: Options) -> Iterator[Options]:
    opening = " ".join(passage.news_first[: min(_SENTENCES, len(passage.numbers))])
    for word in dict.fromkeys(word for word in TERM.findall(opening) if word in _DOUBTING):
        try:
            request = replace(options, require=[*options.require, word])
        except UserError:  # The word is banned, or has no room.
            continue
        if word in request.require:  # Otherwise a required phrase has it already.
            yield request
