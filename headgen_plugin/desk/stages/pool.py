"""What passes from one stage to the next: the passage to write from, and the pool of headlines written from it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from headgen_plugin.desk.stages.read import Reading


@dataclass(frozen=True)
class Passage:
    """The sentences of an article that hold its news."""

    reading: Reading
    numbers: Sequence[int]
    """Their places among the article's sentences."""

    @cached_property
    def order(self) -> list[int]:
        """The places of all of the article's sentences, the passage's first."""
        return list(dict.fromkeys([*self.numbers, *range(len(self.reading.sentences))]))

    @cached_property
    def news_first(self) -> list[str]:
        """Every sentence of the article, with the passage moved to the front. Later stages assume only this order."""
        return [self.reading.sentences[number] for number in self.order]


class Proposal(NamedTuple):
    """A headline that keeps the guarantees, and hasn't been checked."""

    text: str
    score: float
    confidence: float
    """Its mean log-probability per token."""
    extracted: bool = False
    """Whether it is made of runs of the article's words, because the model found no wording."""
    sound: bool = True
    """False if it looks like a splice of its key sentence. It is judged only with `plain`."""
    plain: bool = False
    """Whether it is a main clause from the article, and not the model's. These come last in a pool."""
    reworded: bool = False
    """Whether it passes for sound only because the model is sure of it."""


@dataclass(frozen=True)
class Pool:
    """An article's proposals, in the order in which they were found."""

    proposals: Sequence[Proposal]
    fixed: int
    """How many of the first are the same however many candidates were asked for. Only these may be the headline."""
    required: Sequence[str] = ()
    """The required phrases, as the proposals spell them."""
    empty: bool = False
    """Whether the article has no words."""
    run_out: bool = False
    """Whether the search stopped at its budget of work."""
    case_guessed: bool = False
    """Whether the passage's capitals had to be guessed."""

    def numbers(self, plain: bool) -> list[int]:
        """The places of the plain proposals, or of the model's own."""
        return [number for number, proposal in enumerate(self.proposals) if proposal.plain == plain]
