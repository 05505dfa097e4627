"""The record that every reader yields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from headgen_plugin.desk.text.parses import Parse


@dataclass(frozen=True)
class Article:
    """One article, with its reference headlines if it has any."""

    id: str
    text: str
    headlines: tuple[str, ...] = ()
    sentences: tuple[str, ...] | None = None
    """The corpus's own sentence split, where it has one."""
    fields: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """The input record as it was: every column in order, with values that JSON can hold. Empty if it has no columns."""
    parses: tuple[Parse, ...] = field(default=(), compare=False)
    """The corpus's own parses of the first sentences, where it has them."""
