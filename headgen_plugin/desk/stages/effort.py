"""How a caller bounds a search, and gets a word in while it runs."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Effort:
    budget: int | None = None
    """The most decoder steps, summed over its hypotheses, that one article may take. It then keeps what it has."""
    between_steps: Callable[[], None] = lambda: None
    """Called before each run of a model. It may raise to cancel the work, or do other work first."""
