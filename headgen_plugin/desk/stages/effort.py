"""How a caller bounds a search, and gets a word in while it runs."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Effort:
    budget: int | None = None
    """The most decoder steps, summed over its hypotheses, that one article may take. It then keeps what it has."""
    between_steps: Callable[[], None] = lambda: None
    """Called before each run of a model. It may raise to cancel the work, or do other work first."""


class Meter:
    """What one article has spent of its budget."""

    def __init__(self, effort: Effort) -> None:
        self.effort = effort
        self.spent = 0

    @property
    def run_out(self) -> bool:
        return self.effort.budget is not None and self.spent > self.effort.budget

    def spend(self, steps: int) -> bool:
        """Count the steps that the article is about to take, and say whether it may."""
        self.spent += steps
        return not self.run_out
