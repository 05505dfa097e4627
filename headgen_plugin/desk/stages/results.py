"""What writing and checking return. `dataclasses.asdict` of a result is its JSON object."""

from dataclasses import dataclass, field
from typing import Literal

from headgen_plugin.desk.text.spans import Span

Verdict = Literal["supported", "doubtful", "unsupported"]


@dataclass
class Problem:
    """One fault of a headline. `code` is stable, `span` is of the headline, and `message` is for an editor."""

    code: str
    span: Span
    message: str


@dataclass
class Check:
    """Whether an article supports a headline.

    `support` is a probability, or None from the `words` checker. `evidence` holds spans of the article as it was given.
    """

    id: str
    headline: str
    verdict: Verdict
    support: float | None
    checker: str
    evidence: list[Span] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


@dataclass
class Candidate:
    """One headline. Each warning reads "code: explanation", and its code is stable."""

    text: str
    score: float
    warnings: list[str] = field(default_factory=list)
    check: Check | None = None


@dataclass
class Result:
    """An article's headline, which is its first candidate, or "" with the reason in `warnings`.

    `warnings` holds those about the article and those about the headline. `passage` holds the spans of the
    article that the model wrote from.
    """

    id: str
    headline: str
    candidates: list[Candidate] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    model: str = ""
    passage: list[Span] = field(default_factory=list)
