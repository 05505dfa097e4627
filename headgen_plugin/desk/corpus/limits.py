"""How much of a file is held in memory or unpacked. Each limit is far above any real article's needs."""

from collections.abc import Iterable

from headgen_plugin.errors import UserError

MAX_ARTICLE_CHARS = 1_000_000
MAX_RECORD_CHARS = 20_000_000
"""One line, row, JSON value or XML record, with all its columns."""
MAX_MARKUP_CHARS = 5_000_000
"""One web page, with its scripts and pictures."""
MAX_TAGS = 50_000
MAX_DEPTH = 100
"""Of JSON and XML. Python's own limit is hit later, while a record is copied or written, and there as a crash."""

# News packs to about a quarter of its size, and the most repetitive markup to a thirtieth.
MAX_RATIO = 200
FREE_UNPACKED_BYTES = 100_000_000
"""Up to this size, any ratio is allowed: a file of test data may be one article many times over."""


def too_long(place: str, what: str, limit: int, remedy: str) -> UserError:
    return UserError(f"{place}: {what} is longer than the limit of {limit:,} characters; {remedy}")


def check_article(characters: int, place: str) -> None:
    if characters > MAX_ARTICLE_CHARS:
        raise too_long(place, "the article", MAX_ARTICLE_CHARS, "shorten it, or split it if it is several")


def joined(pieces: Iterable[str], place: str, what: str, limit: int) -> str:
    """The whole text, which is read no further than the limit."""
    parts, size = [], 0
    for piece in pieces:
        if (size := size + len(piece)) > limit:
            raise too_long(place, what, limit, "shorten it, or save several articles as JSON Lines or CSV")
        parts.append(piece)
    return "".join(parts)


def check_ratio(name: str, packed: int, unpacked: int, remedy: str) -> None:
    if unpacked > max(FREE_UNPACKED_BYTES, MAX_RATIO * packed):
        raise too_packed(name, remedy)


def too_packed(name: str, remedy: str) -> UserError:
    return UserError(
        f"{name} unpacks to over {MAX_RATIO} times its size, which is the limit and far more than articles do; "
        f"if you trust it, {remedy}"
    )
