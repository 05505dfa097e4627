"""Which columns of a table, or keys of a record, hold the article, its headline and its id."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Columns:
    """The names that the user gave. None means that a common name is looked for."""

    article: str | None = None
    headline: str | None = None
    id: str | None = None


COMMON = Columns()
