"""Filling slots: the stages from `generate` on, once for each slot, from one reading of each article."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from headgen_plugin.desk.house import trimming
from headgen_plugin.desk.house.checking import HouseChecker, ReadingChecker
from headgen_plugin.desk.house.copydesk import Copydesk
from headgen_plugin.desk.house.limits import InStyle, planned_chars
from headgen_plugin.desk.house.style import Slot
from headgen_plugin.desk.inputs.pipeline import Input
from headgen_plugin.desk.stages import notices
from headgen_plugin.desk.stages.effort import Effort
from headgen_plugin.desk.stages.generate.draft import Limits
from headgen_plugin.desk.stages.generate.generator import Generator
from headgen_plugin.desk.stages.generate.guarantees import Distinct
from headgen_plugin.desk.stages.generate.search import POOL_SIZE
from headgen_plugin.desk.stages.generate.wording import Wording
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.pool import Passage, Pool, Proposal
from headgen_plugin.desk.stages.read import Reading
from headgen_plugin.desk.stages.results import Result
from headgen_plugin.desk.text.bans import Bans

Judge = Callable[[ReadingChecker | None, Sequence[Passage], Sequence[Pool], Options, Effort], list[Result]]
"""The stages `check` and `rank`."""

NO_SENTENCE = "no_sentence: none of the article's sentences could be trimmed to fit, so this is a headline"
LATER_SENTENCE = "later_sentence: the sentence with the news couldn't be used, so this is from one that follows it"
_SENTENCES = 3
"""How many of the passage's first sentences may be trimmed."""
_NEXT_SENTENCE = 2.0
"""The loss for moving on by a sentence, which is more than that of any cut."""


class Filler:
    """Answers one request that has a style or slots."""

    def __init__(
        self, generator: Generator, checker: ReadingChecker | None, judge: Judge, options: Options, effort: Effort
    ) -> None:
        self.generator, self.judge, self.options, self.effort = generator, judge, options, effort
        self.style = options.house
        self.checker = checker and HouseChecker(checker, self.style)
        self._desks: dict[Reading, Copydesk] = {}
        self._inputs: dict[Reading, Input] = {}

    def results(self, passages: Sequence[Passage], inputs: Sequence[Input] | None = None) -> list[Result]:
        """One result per passage.

        With slots, a result repeats the first slot's, and holds them all. `inputs` are as for `Generator`.
        """
        self._inputs = {passage.reading: item for passage, item in zip(passages, inputs or (), strict=False)}
        slots = self.style.slots_named(self.options.slots) or [Slot("")]
        filled = {slot.name: self._fill(passages, self._settled(slot)) for slot in slots}
        firsts = filled[slots[0].name]
        if not self.options.slots:
            return firsts
        return [replace(first, slots={name: filled[name][at] for name in filled}) for at, first in enumerate(firsts)]

    def _settled(self, slot: Slot) -> Slot:
        """A slot as this request changes it.

        The request's case comes before a slot's own, and its limits stand in where a headline slot has none.
        """
        options = self.options
        case = self.style.case_in(slot) if options.case == "model" or slot.kind == "sentence" else options.case
        if slot.kind == "headline" and not (slot.max_chars or slot.min_chars):
            slot = replace(slot, max_chars=options.max_chars, min_chars=options.min_chars)
        return replace(slot, case=case)

    def _fill(self, passages: Sequence[Passage], slot: Slot) -> list[Result]:
        if slot.kind == "sentence":
            return self._sentences(passages, slot)
        keyword = self.options.keyword or "" if slot.keyword_within else ""
        results = self._judged(passages, self._pools(passages, slot, keyword), slot, keyword)
        if slot.keyword_within and not keyword:
            return [self._with_keyword(*each, slot) for each in zip(passages, results, strict=True)]
        return results

    def _with_keyword(self, passage: Passage, free: Result, slot: Slot) -> Result:
        """A slot's result, with the keyword early where that can be done.

        The keyword is a name that the model chose by itself. It is moved forward only if the headline stays true.
        """
        desk = self._desk(passage)
        keyword = desk.names.keyword(free.headline)
        keyword += "." * (f"{keyword}." in free.headline and "." in keyword)
        if not desk.fit(free.headline, slot, keyword).fits and keyword:
            [moved] = self._judged([passage], self._pools([passage], slot, keyword), slot, keyword)
            check = moved.candidates[0].check if moved.candidates else None
            if check and check.verdict == "supported" and moved.candidates[0].warnings in ([], [notices.PLAIN]):
                return moved
        return self._described(passage, free, slot, keyword, warn=True)

    def _sentences(self, passages: Sequence[Passage], slot: Slot) -> list[Result]:
        results = self._judged(passages, [self._trimmed(passage, slot) for passage in passages], slot)
        for result in results:
            for number, candidate in enumerate(result.candidates):
                if candidate.score <= -_NEXT_SENTENCE:
                    _warn(result, number, LATER_SENTENCE)
        lacking = [at for at, result in enumerate(results) if not result.headline and passages[at].reading.sentences]
        unserved = [passages[at] for at in lacking]
        for at, result in zip(lacking, self._judged(unserved, self._pools(unserved, slot), slot), strict=True):
            for number in range(len(result.candidates)):
                _warn(result, number, NO_SENTENCE)
            results[at] = result
        return results

    def _trimmed(self, passage: Passage, slot: Slot) -> Pool:
        desk, distinct = self._desk(passage), Distinct(passage.reading.language)
        bans, proposals = Bans(self.options.ban, desk.language), []
        required = Bans(map(desk.spelled, self.options.require), desk.language)
        for text, loss in self._trims(passage):
            text = desk.finished(text, slot.case or "model")
            text += "." * (not trimming.is_sentence(text))  # The stop of "U.S." may have gone with its spelling.
            allowed = not (any(desk.forbidden(text)) or bans.found_in(text))
            complete = len(required.found_in(text)) == len(self.options.require)
            if allowed and complete and desk.fit(text, slot).fits and distinct.take(text):
                proposals.append(Proposal(text, -loss, 0.0))
        return Pool(proposals, min(len(proposals), POOL_SIZE), empty=not passage.reading.sentences)

    def _trims(self, passage: Passage) -> Iterator[trimming.Trim]:
        english = passage.reading.language.knows_grammar
        sentences = self.generator.sentences(self._redacted(passage))[: min(len(passage.numbers), _SENTENCES)]
        for number, sentence in enumerate(filter(trimming.is_sentence, sentences)):
            if number and not (english and trimming.stands_alone(sentence)):
                continue
            found = trimming.trims(sentence) if english else [trimming.Trim(sentence, 0.0)]
            yield from (trim._replace(loss=trim.loss + _NEXT_SENTENCE * number) for trim in found)

    def _pools(self, passages: Sequence[Passage], slot: Slot, keyword: str = "") -> list[Pool]:
        if not passages:
            return []
        options, case = self.options, slot.case or "model"
        require, planned = [*options.require, *filter(None, [keyword])], planned_chars(slot)
        searched = replace(
            options,
            # Only `InStyle` limits the text, and it counts the required phrases as they will be printed.
            max_chars=planned and max(planned, len(" ".join(require))),
            min_chars=None,
            require=require,
            ban=[*options.ban, *self.style.ban],
            case="model" if case == "model" else "sentence",
            style=self.style,
        )
        shown = list(map(self._redacted, passages))
        desks = {each.reading: self._desk(passage) for each, passage in zip(shown, passages, strict=True)}

        def limits(passage: Passage, wording: Wording) -> Limits:
            in_style = partial(InStyle, desks[passage.reading], slot, keyword, wording.final)
            return lambda others: [in_style(others)]

        inputs = [self._inputs[passage.reading] for passage in passages] if self._inputs else None
        pools = self.generator.generate(shown, searched, self.effort, inputs, limits)
        return [_finished(pool, desks[each.reading], slot) for each, pool in zip(shown, pools, strict=True)]

    def _judged(
        self, passages: Sequence[Passage], pools: Sequence[Pool], slot: Slot, keyword: str = ""
    ) -> list[Result]:
        required = [*self.options.require, *filter(None, [keyword])]
        results = self.judge(
            self.checker, passages, pools, replace(self.options, require=required, max_chars=None), self.effort
        )
        return [self._described(*each, slot, keyword) for each in zip(passages, results, strict=True)]

    def _described(self, passage: Passage, result: Result, slot: Slot, keyword: str, warn: bool = False) -> Result:
        desk, result.keyword = self._desk(passage), keyword
        for number, candidate in enumerate(result.candidates):
            fit = desk.fit(candidate.text, slot, keyword)
            candidate.lines = fit.lines if slot.name else []
            if candidate.check:
                desk.annotate(candidate.check, [slot], keyword, slot.case)
            for problem in fit.problems if warn else ():
                _warn(result, number, f"{problem.code}: {problem.message}")
        return result

    def _desk(self, passage: Passage) -> Copydesk:
        if passage.reading not in self._desks:
            self._desks[passage.reading] = Copydesk(self.style, passage.reading)
        return self._desks[passage.reading]

    def _redacted(self, passage: Passage) -> Passage:
        reading = passage.reading
        if not (self.style.never_name and reading.language.knows_grammar):
            return passage
        sentences = list(map(self._desk(passage).withheld.redacted, reading.sentences))
        if sentences == reading.sentences:
            return passage
        return replace(
            passage, reading=replace(reading, article=replace(reading.article, parses=()), sentences=sentences)
        )


def _warn(result: Result, number: int, warning: str) -> None:
    result.candidates[number].warnings.append(warning)
    if number == 0:
        result.warnings.append(warning)


def _finished(pool: Pool, desk: Copydesk, slot: Slot) -> Pool:
    """The pool in its final text, without repeats. Two proposals may differ only in a spelling, and are then one."""
    unique: dict[str, Proposal] = {}
    fixed = 0
    for number, proposal in enumerate(pool.proposals):
        text = desk.finished(proposal.text, slot.case or "model")
        unique.setdefault(text, proposal._replace(text=text))
        fixed = len(unique) if number < pool.fixed else fixed
    return replace(pool, proposals=list(unique.values()), fixed=fixed)
