"""From a model's inputs to pools of headlines: rounds of beam search, ever wider, under the guarantees."""

import heapq
import math
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from headgen_plugin.desk.stages.effort import Effort, Meter
from headgen_plugin.desk.stages.generate.beam import BeamSettings, Guide, Hypothesis, Outcome, beam_search
from headgen_plugin.desk.stages.generate.draft import Limits
from headgen_plugin.desk.stages.generate.extracts import ExtractGuide
from headgen_plugin.desk.stages.generate.guarantees import Distinct
from headgen_plugin.desk.stages.generate.guide import HeadlineGuide
from headgen_plugin.desk.stages.generate.interface import Model
from headgen_plugin.desk.stages.generate.plain import with_plain
from headgen_plugin.desk.stages.generate.rules import Rules
from headgen_plugin.desk.stages.generate.speller import Pieces, WordList
from headgen_plugin.desk.stages.generate.stubs import ends_in_stub
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.pool import Pool, Proposal
from headgen_plugin.desk.syntax.tree import Tree, trees_of
from headgen_plugin.desk.text.languages import ENGLISH, Language
from headgen_plugin.desk.text.subwords import PAD
from headgen_plugin.desk.text.terms import TERM
from headgen_plugin.desk.text.vocabulary import Vocabulary
from headgen_plugin.errors import UserError

Input = TypeVar("Input")

POOL_SIZE = 6
_WIDENINGS = (2, 4)  # An article that lacks candidates is searched again, with a beam this many times as wide.
_EXTRACTS = 64
_MOST_LESS_CONFIDENT = 1.5  # Than the first candidate, in log-probability per token.


@dataclass(frozen=True)
class SearchArticle(Generic[Input]):
    """One article, ready to be searched."""

    id: str
    input: Input  # What the model encodes.
    text: str  # Its sentences, one a line, with the passage first.
    tokens: Sequence[int]  # The ids that the word encoder reads, which the boost favours.
    cut: bool = False
    limits: Limits | None = None
    plain: bool = False  # Whether its pool also gets the first sentence's main clause.


class Search(Generic[Input]):
    """Writes headlines with one model. It indexes the vocabulary and the lexicon on first use, so keep it.

    `lexicon` is the training text's common words, from `build_lexicon`. `pad` is the one id that a plain search never
    writes. `splice_cost` weighs the prices in splices.py, which apply with grounding.
    """

    def __init__(
        self,
        model: Model[Input, Any],
        vocabulary: Vocabulary,
        lexicon: Collection[str] = (),
        pad: int = PAD,
        splice_cost: float = 0.0,
        language: Language = ENGLISH,
    ) -> None:
        self.model = model
        self.vocabulary = vocabulary
        self.lexicon = frozenset(lexicon)
        self.pad = pad
        self.rules = Rules(vocabulary, self.lexicon, language, splice_cost)
        self.splice_cost = self.rules.splice_cost

    @property
    def pieces(self) -> Pieces:
        return self.rules.pieces

    @property
    def common_words(self) -> WordList:
        return self.rules.common_words

    def pools(self, sources: Sequence[SearchArticle[Input]], options: Options, effort: Effort = Effort()) -> list[Pool]:
        """One pool per source, in order, with the text as the model spelled it. They are searched as one batch."""
        jobs = [_Job(self, source, options, Meter(effort)) for source in sources]
        size = len(self.vocabulary.spellings)
        beam = min(options.beam, size - 1)
        settings = BeamSettings(
            self.vocabulary.end, self.pad, size, beam, options.length_penalty, options.max_tokens, options.max_chars
        )
        # The first search doesn't depend on the number of candidates, and so neither does the headline.
        waiting = _unfinished(jobs)
        self._search(waiting, settings, [job.guide for job in waiting] if options.constrained else None)
        for factor in _WIDENINGS:
            # Once the model is down to poor candidates, the widest search would only find poorer ones.
            waiting = [job for job in _unfinished(jobs) if not (job.met_poor and factor == _WIDENINGS[-1])]
            wider = replace(settings, beam=factor * beam, depth=factor * settings.depth, margin=math.inf)
            self._search(waiting, wider, [job.guide for job in waiting])
            # Later candidates get a beam of their own size, but the headline mustn't depend on that.
            waiting = [job for job in _unfinished(waiting) if job.chosen and options.candidates > wider.beam]
            self._search(waiting, replace(wider, beam=factor * options.candidates), [job.guide for job in waiting])
        for job in jobs:
            job.use_spares()
        for _ in range(2):  # Once for the headline and once for further candidates, for the same reason.
            waiting = [job for job in _unfinished(jobs) if not (job.chosen and job.choosy)]
            guides = [job.extracts() for job in waiting]
            wide = max([_EXTRACTS, *(len(guide.headlines) for guide in guides)])
            self._search(waiting, replace(settings, beam=wide, margin=math.inf), guides, extracted=True)
        plain = [job for job in jobs if job.source.plain and options.grounding and self.rules.language.knows_grammar]
        trees = dict(zip(plain, trees_of([job.source.text.partition("\n")[0] for job in plain]), strict=True))
        return [job.pool_with_plain(trees[job]) if job in trees else job.pool() for job in jobs]

    def _search(
        self,
        jobs: Sequence["_Job"],
        settings: BeamSettings,
        guides: Sequence[Guide[Any]] | None,
        extracted: bool = False,
    ) -> None:
        if not jobs:
            return
        inputs = [job.source.input for job in jobs]
        bonus = np.stack([job.bonus() for job in jobs]) if jobs[0].options.boost else None
        outcomes = beam_search(self.model, inputs, settings, guides, bonus, [job.meter for job in jobs])
        for job, outcome in zip(jobs, outcomes, strict=True):
            job.choose_from(outcome, extracted)


def _unfinished(jobs: Iterable["_Job"]) -> list["_Job"]:
    return [job for job in jobs if not (job.hopeless or job.meter.run_out) and len(job.chosen) < job.options.candidates]


class _Job:
    """One article on its way through the searches."""

    def __init__(self, search: Search[Any], source: SearchArticle[Any], options: Options, meter: Meter) -> None:
        self.meter = meter
        self.search = search
        self.source = source
        self.options = options
        self.splice_cost = search.splice_cost if options.grounding else 0.0
        self.hopeless = not TERM.search(source.text)
        self.choosy = options.grounding and options.well_formed  # Whether fewer candidates are better than poor ones.
        self.met_poor = False
        self.distinct = Distinct(search.rules.language)
        self.chosen: list[Proposal] = []
        self.fixed = 0
        self.spares: list[Iterable[Hypothesis]] = []

    @cached_property
    def phrases(self) -> dict[str, tuple[int, ...]]:
        """Each required phrase's ids."""
        phrases = {}
        for typed in self.options.require:
            phrase = _as_in_article(typed, self.source.text)
            phrases[phrase] = tuple(self.search.vocabulary.encode(phrase))
            if self._spelled(phrases[phrase]) != phrase:
                raise UserError(f"this model can't spell the required phrase {phrase!r}; use plainer characters")
        return phrases

    @cached_property
    def guide(self) -> HeadlineGuide:
        return self.search.rules.guide(self.source.text, self.options, self.phrases, self.distinct, self.source.limits)

    def extracts(self) -> ExtractGuide:
        count = _EXTRACTS + (4 * self.options.candidates if self.chosen else 0)
        return ExtractGuide(self.guide, self.source.text, self.search.vocabulary, self.options.max_tokens, count)

    def bonus(self) -> np.ndarray:
        """What the boost adds to each token's log-probability."""
        spellings = self.search.vocabulary.spellings
        bonus = np.zeros(len(spellings), dtype=np.float32)
        bonus[[token for token in self.source.tokens if spellings[token]]] = math.log1p(self.options.boost)
        return bonus

    def choose_from(self, outcome: Outcome, extracted: bool) -> None:
        """Take proposals from what one round of beam search found."""
        if not self.chosen and (self.options.max_chars or self.splice_cost or not outcome.finished):
            # An earlier stop can be better than the endings that a limit forced, or that a price put off.
            best = next(outcome.spare, None)
            if best and all(best.score > finished.score for finished in outcome.finished):
                self._choose([best], POOL_SIZE, extracted)
        self._choose(outcome.finished, max(self.options.candidates, 0 if self.fixed else POOL_SIZE), extracted)
        self.fixed = self.fixed or min(len(self.chosen), POOL_SIZE)
        self.spares.append(outcome.spare)

    def use_spares(self) -> None:
        """Fill the pool with hypotheses that could have ended earlier than they did."""
        if len(self.chosen) < self.options.candidates:
            self._choose(heapq.merge(*self.spares, key=lambda hypothesis: -hypothesis.score), self.options.candidates)
            self.fixed = self.fixed or min(len(self.chosen), 1)

    def pool(self) -> Pool:
        required = list(self.phrases) if self.chosen else []
        return Pool(self.chosen, self.fixed, required, empty=self.hopeless, run_out=self.meter.run_out)

    def pool_with_plain(self, key_sentence: Tree | None) -> Pool:
        return with_plain(self.pool(), self.source.text, key_sentence, self.options, self._keeps)

    def _keeps(self, text: str) -> bool:
        return (
            self.guide.keeps(text, self.distinct)
            and len(self.search.vocabulary.encode(text)) <= self.options.max_tokens
        )

    def _choose(self, hypotheses: Iterable[Hypothesis], most: int, extracted: bool = False) -> None:
        for hypothesis in hypotheses:
            if len(self.chosen) >= most:
                return
            text, mean = self._spelled(hypothesis.tokens), hypothesis.log_probability / (len(hypothesis.tokens) + 1)
            if self.chosen and self.choosy and self._is_poor(text, mean):
                self.met_poor = True
            elif text and self.distinct.take(text):
                self.chosen.append(Proposal(text, hypothesis.score, mean, extracted))

    def _is_poor(self, text: str, confidence: float) -> bool:
        if confidence < self.chosen[0].confidence - _MOST_LESS_CONFIDENT:
            return True
        required = text.endswith(tuple(self.phrases))
        return self.search.rules.language.knows_grammar and not required and ends_in_stub(text, self.source.text)

    def _spelled(self, tokens: Iterable[int]) -> str:
        spellings = self.search.vocabulary.spellings
        return " ".join(b"".join(spellings[token] for token in tokens).decode(errors="ignore").split())


def _as_in_article(phrase: str, article: str) -> str:
    """A phrase that was typed in lower case, spelled as the article spells it, so that the model can copy it."""
    found = re.findall(rf"(?<!\w){re.escape(phrase)}(?!\w)", article, re.IGNORECASE) if phrase.islower() else []
    return phrase if not found or phrase in found else found[0]


Source = SearchArticle  # Its released name.
