"""Batched beam search over token ids. With no guides it gives the hypotheses of fairseq's SequenceGenerator."""

import heapq
import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from headgen_plugin.desk.stages.effort import Meter
from headgen_plugin.desk.stages.generate.interface import Model

Position = TypeVar("Position", bound=Hashable)

# A guided search may have to take a token that the model rules out, and its score must stay a number.
FLOOR = -1000.0
# What it costs to start a required phrase where the model would rather stop, which would tack it on.
AFTERTHOUGHT = 5.0


class Guide(Protocol[Position]):
    """The rules that steer one article's search. A position is what the guide remembers of a hypothesis."""

    @property
    def start(self) -> Position: ...

    @property
    def banks(self) -> int:
        """How many banks a hypothesis passes through: one, and another for each required phrase that it places.

        Each bank has its own share of the beam (Post and Vilar, 2018).
        """

    def bank(self, position: Position) -> int:
        """The position's bank. Only a hypothesis in the last may end."""

    def extend(self, position: Position, token: int) -> Position | None:
        """The position after a token of the model's choice, or None if it is refused."""

    def proposals(self, position: Position) -> Sequence[tuple[int, Position]]:
        """Tokens to be tried however the model ranks them, and where each leads."""

    def shortlist(self, position: Position) -> np.ndarray:
        """The ids worth trying once the model's favourites have been refused."""

    def can_end(self, position: Position) -> bool: ...

    def cost(self, position: Position, finished: bool = False) -> float:
        """What the hypothesis loses in all, in log-probability, for choices that are allowed but risky."""


@dataclass(frozen=True)
class BeamSettings:
    end: int
    pad: int
    size: int  # A model may have more outputs than its vocabulary has ids.
    beam: int
    length_penalty: float
    max_tokens: int
    max_chars: int | None = None  # Only passed on to the model: a guide enforces it.
    depth: int = 24  # How many tokens of a guide's shortlist a hypothesis may try at one step.
    margin: float = 10.0  # A guided search drops what falls this far below its bank's best, in log-probability.


class Hypothesis(NamedTuple):
    """A finished sequence of tokens. `score` is its log-probability after the length penalty."""

    tokens: tuple[int, ...]  # Without the end.
    log_probability: float
    score: float


class Outcome(NamedTuple):
    """One article's hypotheses, best first."""

    finished: list[Hypothesis]
    spare: Iterator[Hypothesis]  # The other places where a guided hypothesis could have ended, checked on demand.


class _Live(NamedTuple):
    """A hypothesis that is still growing. `total` is its log-probability, less the guide's price."""

    tokens: tuple[int, ...]
    total: float
    position: Any
    parent: int  # The row that it grew from.
    price: float = 0.0  # What the guide has charged it so far.


class _Row(NamedTuple):
    """The model's answer to one hypothesis. Totals are log-probabilities of the hypothesis and one more token."""

    number: int
    favourites: list[int]
    totals: list[float]
    end_total: float
    log_probs: np.ndarray


class _Choice(NamedTuple):
    """One way to extend a hypothesis by a token, waiting in a bank's heap."""

    cost: float  # Minus the total, as the heap gives the least first.
    row: int
    token: int
    order: int = 0  # Settles a tie before positions are compared.
    position: Any = None  # Known already for a guide's proposal.
    price: float | None = None  # The guide's, once `cost` includes it.


_GROUP = 16
_DEEPER = 1 << 30  # In place of a token: the rest of a row's vocabulary. It sorts after the row's favourites.


@dataclass
class _Beam:
    """One article's plain search."""

    settings: BeamSettings
    live: list[_Live] = field(default_factory=lambda: [_Live((), 0.0, None, 0)])
    finished: list[Hypothesis] = field(default_factory=list)

    def advance(self, rows: Sequence[_Row]) -> None:
        beam, end = self.settings.beam, self.settings.end
        parents, self.live = self.live, []
        choices = sorted(
            (-total, index, token)
            for index, (parent, row) in enumerate(zip(parents, rows, strict=True))
            for token, total in self._offers(parent, row)
            if total > -math.inf and (token != end or parent.tokens)
        )
        for rank, (cost, index, token) in enumerate(choices):
            if token != end:
                self.live.append(_Live((*parents[index].tokens, token), -cost, None, rows[index].number))
            elif rank < beam:
                self.finished.append(self._hypothesis(parents[index].tokens, -cost))
            if len(self.finished) == beam:
                self.live = []
                return
            if len(self.live) == beam:
                return

    def outcome(self) -> Outcome:
        return Outcome(sorted(self.finished, key=lambda hypothesis: -hypothesis.score), iter(()))

    def _offers(self, parent: _Live, row: _Row) -> Iterator[tuple[int, float]]:
        if len(parent.tokens) == self.settings.max_tokens:
            return iter([(self.settings.end, row.end_total)])
        return zip(row.favourites, row.totals, strict=True)

    def _hypothesis(self, tokens: tuple[int, ...], total: float) -> Hypothesis:
        return Hypothesis(tokens, total, total / (len(tokens) + 1) ** self.settings.length_penalty)


class _GuidedBeam(_Beam):
    """One article's search under a guide, which sees candidates best first and only until the beam is full."""

    def __init__(self, settings: BeamSettings, guide: Guide[Any]) -> None:
        super().__init__(settings, [_Live((), 0.0, guide.start, 0)])
        self.guide = guide
        self.width = settings.beam if guide.banks == 1 else max(2, 2 * settings.beam // guide.banks)
        self.stops: dict[tuple[int, ...], tuple[float, Any]] = {}

    def advance(self, rows: Sequence[_Row]) -> None:
        parents = self.live
        banks: list[list[_Choice]] = [[] for _ in range(self.guide.banks)]
        for index, (parent, row) in enumerate(zip(parents, rows, strict=True)):
            bank = self.guide.bank(parent.position)
            self.stops[parent.tokens] = (row.end_total + parent.price, parent.position)
            banks[bank] += [_Choice(-total, index, token) for token, total in self._offers(parent, row)]
            if len(parent.tokens) == self.settings.max_tokens:
                continue
            banks[bank].append(_Choice(-row.totals[-1], index, _DEEPER))
            for order, (token, position) in enumerate(self.guide.proposals(parent.position), 1):
                total = parent.total + float(row.log_probs[token])
                if self.guide.bank(position) > bank and row.favourites[0] == self.settings.end:
                    total -= AFTERTHOUGHT
                banks[self.guide.bank(position)].append(_Choice(-total, index, token, order, position))
        self.live = [live for choices in banks for live in self._fill(choices, parents, rows)]
        if len(self.finished) >= self.settings.beam and not self._can_improve():
            self.live = []

    def outcome(self) -> Outcome:
        return Outcome(super().outcome().finished, self._spare())

    def _fill(self, choices: list[_Choice], parents: Sequence[_Live], rows: Sequence[_Row]) -> list[_Live]:
        """One bank's next hypotheses. Of two that reach the same position, the better stays."""
        kept: dict[Any, _Live] = {}
        rank, cutoff = 0, math.inf
        heapq.heapify(choices)
        while choices and len(kept) < self.width and choices[0].cost <= cutoff:
            cost, index, token, order, position, paid = heapq.heappop(choices)
            parent = parents[index]
            if token == _DEEPER:
                for choice in self._deeper(index, parent, rows[index]):
                    heapq.heappush(choices, choice)
                continue
            finished = token == self.settings.end
            if finished:
                position = parent.position if rank < self.width and self.guide.can_end(parent.position) else None
            elif position is None:
                position = self.guide.extend(parent.position, token)
            if position is None or (not finished and position in kept):
                continue
            price = self.guide.cost(position, finished) if paid is None else paid
            if paid is None and price != parent.price:
                heapq.heappush(choices, _Choice(cost + (price - parent.price), index, token, order, position, price))
                continue
            if finished:
                self.finished.append(self._hypothesis(parent.tokens, -cost))
                del self.stops[parent.tokens]
            else:
                kept[position] = _Live((*parent.tokens, token), -cost, position, rows[index].number, price)
            rank, cutoff = rank + 1, min(cutoff, cost + self.settings.margin)
        return list(kept.values())

    def _deeper(self, index: int, parent: _Live, row: _Row) -> Iterator[_Choice]:
        """A row's choices beyond its favourites: the likeliest of the guide's shortlist, and the end."""
        tokens = self.guide.shortlist(parent.position)
        wanted = self.settings.depth + len(row.favourites)
        if len(tokens) > wanted:
            tokens = tokens[np.argpartition(-row.log_probs[tokens], wanted)[:wanted]]
        for token, log_prob in zip(tokens.tolist(), row.log_probs[tokens].tolist(), strict=True):
            if token not in row.favourites:
                yield _Choice(-parent.total - log_prob, index, token)
        if self.settings.end not in row.favourites:
            yield _Choice(-row.end_total, index, self.settings.end)

    def _can_improve(self) -> bool:
        """Whether an unfinished hypothesis is still more probable than the best finished one.

        Refusals let poor hypotheses into the beam, and those may finish before a good one does.
        """
        best = max(self.finished, key=lambda hypothesis: hypothesis.score)
        return any(live.total > best.log_probability for live in self.live)

    def _spare(self) -> Iterator[Hypothesis]:
        stops = [
            self._hypothesis(tokens, total - self.guide.cost(position, finished=True))
            for tokens, (total, position) in self.stops.items()
        ]
        for hypothesis in sorted(stops, key=lambda hypothesis: -hypothesis.score):
            if self.guide.can_end(self.stops[hypothesis.tokens][1]):
                yield hypothesis


def beam_search(
    model: Model[Any, Any],
    inputs: Sequence[Any],
    settings: BeamSettings,
    guides: Sequence[Guide[Any]] | None = None,
    bonus: np.ndarray | None = None,
    meters: Sequence[Meter] | None = None,
) -> list[Outcome]:
    """Search all inputs together; one that is done, or whose meter runs out, leaves the batch.

    `bonus` (inputs, vocabulary) is added to the log-probabilities at every step.
    """
    if not inputs:
        return []
    beams = [_Beam(settings) for _ in inputs] if guides is None else [_GuidedBeam(settings, guide) for guide in guides]
    state = model.encode(inputs, settings.max_chars)
    tokens = np.full(len(inputs), settings.end)
    floor = np.float32(-math.inf if guides is None else FLOOR)
    while True:
        log_probs, state = model.step(state, tokens)
        log_probs = np.fmax(log_probs[:, : settings.size], floor, dtype=np.float32)  # This also replaces NaN.
        log_probs[:, settings.pad] = -math.inf
        if bonus is not None:
            log_probs += bonus[[owner for owner, beam in enumerate(beams) for _ in beam.live]]
        rows = _rows(log_probs, [live.total for beam in beams for live in beam.live], settings)
        for number, beam in enumerate(beams):
            if beam.live:
                beam.advance([next(rows) for _ in beam.live])
                if meters and beam.live and not meters[number].spend(len(beam.live)):
                    beam.live = []
        survivors = [live for beam in beams for live in beam.live]
        if not survivors:
            return [beam.outcome() for beam in beams]
        state = model.reorder(state, np.array([live.parent for live in survivors]))
        tokens = np.array([live.tokens[-1] for live in survivors])


def _rows(log_probs: np.ndarray, totals: list[float], settings: BeamSettings) -> Iterator[_Row]:
    # Sums are made in float32, as fairseq makes them, so that close hypotheses keep its order.
    so_far = np.array(totals, dtype=np.float32)
    best, favourites = top_k(log_probs, min(2 * settings.beam, log_probs.shape[1] - 1))
    return map(
        _Row,
        range(len(totals)),
        favourites.tolist(),
        (best + so_far[:, None]).tolist(),
        (log_probs[:, settings.end] + so_far).tolist(),
        log_probs,
    )


def top_k(scores: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's k highest scores, best first, and their columns.

    They lie in the k groups of columns with the highest maxima, so only those groups are sorted.
    """
    rows, size = scores.shape
    groups, each_row = size // _GROUP, np.arange(rows)[:, None]
    columns = np.broadcast_to(np.arange(size), scores.shape)
    if groups >= 4 * k:
        maxima = scores[:, : groups * _GROUP].reshape(rows, _GROUP, groups).max(1)
        members = np.argpartition(maxima, -k)[:, -k:, None] + groups * np.arange(_GROUP)
        columns = np.concatenate([members.reshape(rows, -1), columns[:, groups * _GROUP :]], axis=1)
    columns = columns[each_row, np.argpartition(scores[each_row, columns], -k)[:, -k:]]
    columns = columns[each_row, np.argsort(-scores[each_row, columns], kind="stable")]
    return scores[each_row, columns], columns
