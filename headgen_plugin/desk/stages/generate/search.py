"""Articles in, finished headlines out: the beam search, its guarantees, casing and warnings."""

import heapq
import math
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, TypeVar

import torch

from headgen_plugin.desk.stages.check import review
from headgen_plugin.desk.stages.generate import guarantees
from headgen_plugin.desk.stages.generate.beam import BeamSettings, Guide, Hypothesis, Outcome, beam_search
from headgen_plugin.desk.stages.generate.draft import Guarantee
from headgen_plugin.desk.stages.generate.extracts import ExtractGuide
from headgen_plugin.desk.stages.generate.grounding import GroundedNumbers, GroundedSymbols, GroundedWords
from headgen_plugin.desk.stages.generate.guide import HeadlineGuide
from headgen_plugin.desk.stages.generate.interface import Model
from headgen_plugin.desk.stages.generate.speller import FreeSpeller, GroundedSpeller, Pieces, WordList, common_words
from headgen_plugin.desk.stages.generate.splices import Splices
from headgen_plugin.desk.stages.options import Options
from headgen_plugin.desk.stages.results import Candidate, Result
from headgen_plugin.desk.text.casing import Style, apply_case
from headgen_plugin.desk.text.subwords import PAD
from headgen_plugin.desk.text.terms import TERM
from headgen_plugin.desk.text.vocabulary import Vocabulary
from headgen_plugin.errors import UserError

Input = TypeVar("Input")

_WIDENINGS = (2, 4)  # An article that lacks candidates is searched again, with a beam this many times as wide.
_EXTRACTS = 64


@dataclass(frozen=True)
class Source(Generic[Input]):
    """One article, ready to be searched."""

    id: str
    input: Input  # What the model encodes.
    text: str  # Its sentences, one a line.
    tokens: Sequence[int]  # The ids that the word encoder reads, which the boost favours.
    cut: bool = False


class Search(Generic[Input]):
    """Writes headlines with one model. It indexes the vocabulary and the lexicon on first use, so keep it.

    `model_case` is the style that `case="model"` stands for; None leaves the text as the model wrote it. `lexicon` is
    the training text's common words, from `build_lexicon`. `pad` is the one id that a plain search never writes.
    `splice_cost` weighs the prices in splices.py, which apply with grounding.
    """

    def __init__(
        self,
        model: Model[Input, Any],
        vocabulary: Vocabulary,
        model_case: Style | None,
        lexicon: Collection[str] = (),
        pad: int = PAD,
        splice_cost: float = 0.0,
    ) -> None:
        self.model = model
        self.vocabulary = vocabulary
        self.model_case = model_case
        self.lexicon = frozenset(lexicon)
        self.pad = pad
        self.splice_cost = splice_cost

    @cached_property
    def pieces(self) -> Pieces:
        return Pieces(self.vocabulary.spellings)

    @cached_property
    def common_words(self) -> WordList:
        return common_words(self.lexicon, self.pieces)

    def run(self, sources: Sequence[Source[Input]], options: Options) -> list[Result]:
        """One result per source, in order. The sources are searched as one batch."""
        jobs = [_Job(self, source, options) for source in sources]
        size = len(self.vocabulary.spellings)
        beam = min(options.beam, size - 1)
        settings = BeamSettings(
            self.vocabulary.end, self.pad, size, beam, options.length_penalty, options.max_tokens, options.max_chars
        )
        # The first search doesn't depend on the number of candidates, and so neither does the headline.
        waiting = _unfinished(jobs)
        self._search(waiting, settings, [job.guide for job in waiting] if options.constrained else None)
        for factor in _WIDENINGS:
            waiting = _unfinished(jobs)
            wider = replace(settings, beam=factor * beam, depth=factor * settings.depth, margin=math.inf)
            self._search(waiting, wider, [job.guide for job in waiting])
            # Later candidates get a beam of their own size, but the headline mustn't depend on that.
            waiting = [job for job in _unfinished(jobs) if job.chosen and options.candidates > wider.beam]
            self._search(waiting, replace(wider, beam=factor * options.candidates), [job.guide for job in waiting])
        for job in jobs:
            job.use_spares()
        for _ in range(2):  # Once for the headline and once for further candidates, for the same reason.
            waiting = _unfinished(jobs)
            guides = [job.extracts() for job in waiting]
            wide = max([_EXTRACTS, *(len(guide.headlines) for guide in guides)])
            self._search(waiting, replace(settings, beam=wide, margin=math.inf), guides, review.EXTRACTED)
        return [job.result() for job in jobs]

    def _search(
        self, jobs: Sequence["_Job"], settings: BeamSettings, guides: Sequence[Guide[Any]] | None, *warnings: str
    ) -> None:
        if not jobs:
            return
        inputs = [job.source.input for job in jobs]
        bonus = torch.stack([job.bonus() for job in jobs]) if jobs[0].options.boost else None
        for job, outcome in zip(jobs, beam_search(self.model, inputs, settings, guides, bonus), strict=True):
            job.choose_from(outcome, warnings)


def _unfinished(jobs: Iterable["_Job"]) -> list["_Job"]:
    return [job for job in jobs if not job.hopeless and len(job.chosen) < job.options.candidates]


class _Job:
    """One article on its way through the searches."""

    def __init__(self, search: Search[Any], source: Source[Any], options: Options) -> None:
        self.search = search
        self.source = source
        self.options = options
        self.splice_cost = search.splice_cost if options.grounding else 0.0
        self.hopeless = not TERM.search(source.text)
        self.review = review.Review(source.text, source.cut, search.lexicon)
        self.distinct = guarantees.Distinct()
        self.chosen: list[Candidate] = []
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
        options, article, pieces = self.options, self.source.text, self.search.pieces
        speller = FreeSpeller(pieces)
        kept: list[Guarantee] = []
        if options.grounding:
            words, numbers = GroundedWords(article, self.search.lexicon), GroundedNumbers(article)
            kept += [words, numbers, GroundedSymbols(article)]
            speller = GroundedSpeller(pieces, self.search.common_words, article, words, numbers)
        if options.well_formed:
            kept += [guarantees.Punctuation(), guarantees.Balanced(), guarantees.NoRepetition(options.require)]
            kept += [guarantees.SeveralWords(), guarantees.NoDangling(article)]
        if options.require:
            kept.append(guarantees.Required(list(self.phrases)))
        if options.ban:
            kept.append(guarantees.Banned(options.ban))
        if options.min_chars:
            kept.append(guarantees.MinLength(options.min_chars))
        if options.max_chars:
            kept.append(guarantees.MaxLength(options.max_chars, kept))
        splices = Splices(article, self.splice_cost) if self.splice_cost else None
        return HeadlineGuide([*kept, self.distinct], speller, self.phrases, options.max_chars, splices)

    def extracts(self) -> ExtractGuide:
        count = _EXTRACTS + (4 * self.options.candidates if self.chosen else 0)
        return ExtractGuide(self.guide, self.source.text, self.search.vocabulary, self.options.max_tokens, count)

    def bonus(self) -> torch.Tensor:
        spellings = self.search.vocabulary.spellings
        bonus = torch.zeros(len(spellings))
        bonus[[token for token in self.source.tokens if spellings[token]]] = math.log1p(self.options.boost)
        return bonus

    def choose_from(self, outcome: Outcome, warnings: Sequence[str]) -> None:
        if not self.chosen and (self.options.max_chars or self.splice_cost or not outcome.finished):
            # An earlier stop can be better than the endings that a limit forced, or that a price put off.
            best = next(outcome.spare, None)
            if best and all(best.score > finished.score for finished in outcome.finished):
                self._choose([best], warnings)
        self._choose(outcome.finished, warnings)
        self.spares.append(outcome.spare)

    def use_spares(self) -> None:
        if len(self.chosen) < self.options.candidates:
            self._choose(heapq.merge(*self.spares, key=lambda hypothesis: -hypothesis.score), ())

    def result(self) -> Result:
        warnings = self.review.of_article()
        if not self.chosen:
            return Result(self.source.id, "", [], [review.EMPTY if self.hopeless else review.NO_HEADLINE, *warnings])
        first, *others = self.chosen
        if len(self.chosen) < self.options.candidates:
            warnings.append(review.FEW_CANDIDATES)
        others.sort(key=lambda candidate: -candidate.score)
        return Result(self.source.id, first.text, [first, *others], warnings + first.warnings)

    def _choose(self, hypotheses: Iterable[Hypothesis], warnings: Sequence[str]) -> None:
        for hypothesis in hypotheses:
            if len(self.chosen) == self.options.candidates:
                return
            text = self._spelled(hypothesis.tokens)
            if text and self.distinct.take(text):
                mean = hypothesis.log_probability / (len(hypothesis.tokens) + 1)
                noticed = [*warnings, *self.review.of_headline(text, mean)]
                self.chosen.append(Candidate(self._cased(text), hypothesis.score, noticed))

    def _spelled(self, tokens: Iterable[int]) -> str:
        spellings = self.search.vocabulary.spellings
        return " ".join(b"".join(spellings[token] for token in tokens).decode(errors="ignore").split())

    def _cased(self, text: str) -> str:
        options = self.options
        style = self.search.model_case if options.case == "model" else options.case
        if style is None:
            return text
        if options.case == "model" and not options.grounding and not options.well_formed:
            cased = list(apply_case(text, style))
        else:
            cased = list(apply_case(text, style, self.source.text, self.search.lexicon))
        # A capital that the user typed stays.
        for phrase in self.phrases:
            for index, character in enumerate(phrase, f" {text}".index(f" {phrase}")):
                if character.isupper():
                    cased[index] = character
        return "".join(cased)


def _as_in_article(phrase: str, article: str) -> str:
    """A phrase that was typed in lower case, spelled as the article spells it, so that the model can copy it."""
    found = re.findall(rf"(?<!\w){re.escape(phrase)}(?!\w)", article, re.IGNORECASE) if phrase.islower() else []
    return phrase if not found or phrase in found else found[0]
