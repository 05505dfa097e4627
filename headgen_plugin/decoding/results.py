"""What a search returns. `dataclasses.asdict` of a result is its JSON object."""

from dataclasses import dataclass, field


@dataclass
class Candidate:
    """One headline. Each warning reads "code: explanation", and its code is stable."""

    text: str
    score: float
    warnings: list[str] = field(default_factory=list)


@dataclass
class Result:
    """An article's headline, which is its first candidate, or "" with the reason in `warnings`.

    `warnings` holds those about the article and those about the headline.
    """

    id: str
    headline: str
    candidates: list[Candidate] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
