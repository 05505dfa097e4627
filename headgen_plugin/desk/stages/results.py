"""What writing and checking return. `dataclasses.asdict` of a result is its JSON object."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from headgen_plugin.desk.text.spans import Span

Verdict = Literal["supported", "doubtful", "unsupported"]


@dataclass
class Problem:
    """One fault of a headline. `code` is stable, `span` is of the headline, and `message` is for an editor."""

    code: str
    span: Span
    message: str


@dataclass
class Breach:
    """A departure from house style, which says nothing of truth. `fix` may replace the headline's `span`."""

    code: str
    span: Span
    message: str
    fix: str | None = None


@dataclass
class Misfit:
    """One reason that a text doesn't fit its slot."""

    code: str
    message: str


@dataclass
class Fit:
    """A final text in a slot. For print, `lines` is its best setting, and `widths` are theirs, in `unit`."""

    fits: bool
    chars: int
    max_chars: int | None
    lines: list[str]
    widths: list[float] = field(default_factory=list)
    line_width: float | None = None
    unit: str | None = None
    problems: list[Misfit] = field(default_factory=list)


@dataclass
class Check:
    """Whether an article supports a headline.

    `support` is a probability, or None from the `words` checker. `evidence` holds spans of the article as it was given.
    With a style or slots, `styled` is the headline in house spelling, and `fits` measures that in each slot.
    """

    id: str
    headline: str
    verdict: Verdict
    support: float | None
    checker: str
    evidence: list[Span] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    breaches: list[Breach] = field(default_factory=list)
    styled: str | None = None
    fits: dict[str, Fit] = field(default_factory=dict)


@dataclass
class Candidate:
    """One headline. Each warning reads "code: explanation", and its code is stable. In a slot, it has `lines`."""

    text: str
    score: float
    warnings: list[str] = field(default_factory=list)
    check: Check | None = None
    lines: list[str] = field(default_factory=list)


@dataclass
class Result:
    """An article's headline, which is its first candidate, or "" with the reason in `warnings`.

    `warnings` holds those about the article and those about the headline. `passage` holds the spans of the
    article that the model wrote from. With `slots`, the other fields repeat the first slot's result.
    """

    id: str
    headline: str
    candidates: list[Candidate] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    model: str = ""
    passage: list[Span] = field(default_factory=list)
    keyword: str = ""
    slots: dict[str, "Result"] = field(default_factory=dict)


def as_record(check: Check) -> dict[str, Any]:
    """A check's JSON object in a file, which has the fields of style and slots only if those were asked for."""
    unasked = ("breaches", "styled", "fits") if check.styled is None else ()
    return {name: value for name, value in asdict(check).items() if name not in unasked}
