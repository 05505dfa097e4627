"""The record that every reader yields."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Article:
    """One article, with its reference headlines if it has any."""

    id: str
    text: str
    headlines: tuple[str, ...] = ()
    sentences: tuple[str, ...] | None = None
    """The corpus's own sentence split, where it has one."""
