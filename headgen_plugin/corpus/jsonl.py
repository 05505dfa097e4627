"""JSON Lines: one object a line, with `article` and optionally `id` and `headline`."""

import json
from collections.abc import Iterator
from typing import Any

from headgen_plugin.corpus.article import Article
from headgen_plugin.corpus.source import Source
from headgen_plugin.errors import UserError

_REMEDY = 'write each record on one line, as {"article": "...", "headline": "..."}'
# Scripts leave raw tabs and returns in strings, and pandas writes NaN for an empty cell.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def is_named(source: Source) -> bool:
    return source.suffix in (".jsonl", ".ndjson", ".json")


def opens_with_object(source: Source) -> bool:
    return source.opening().startswith("{")


def read(source: Source) -> Iterator[Article]:
    """A record without an id gets its number, counted from 1 without the blank lines."""
    records = 0
    for number, line in enumerate(source.lines, 1):
        # Files joined by `cat` keep their byte order marks.
        if line := line.lstrip("\ufeff").strip():
            records += 1
            place = f"{source.name}, line {number}"
            yield _article(_record(line, place), str(records), place)


def _record(line: str, place: str) -> dict[str, Any]:
    if line.startswith("["):
        raise UserError(f"{place}: a JSON array, not JSON Lines; {_REMEDY} (`jq -c '.[]'` does that)")
    try:
        record = _DECODER.decode(line)
    except json.JSONDecodeError as error:
        if line.startswith("\r{", error.pos - 1):
            raise UserError(f"{place}: a bare carriage return ends a record; save the file with LF or CRLF") from error
        raise UserError(f"{place}: not valid JSON ({error.msg}: column {error.pos + 1}); {_REMEDY}") from error
    except (RecursionError, ValueError) as error:
        raise UserError(f"{place}: JSON nested too deeply, or with too long a number; {_REMEDY}") from error
    if not isinstance(record, dict):
        raise UserError(f"{place}: not a JSON object; {_REMEDY}")
    if "article" not in record:
        raise UserError(f'{place}: no "article" key among {list(record)!s:.200}; give the text that key')
    return record


def _article(record: dict[str, Any], default_id: str, place: str) -> Article:
    identifier, text, headline = record.get("id"), record["article"], record.get("headline")
    headlines = headline if isinstance(headline, list) else [headline]
    if isinstance(identifier, bool | list | dict):
        raise UserError(f'{place}: "id" is {identifier!r:.40}; make it a string or a number')
    if not isinstance(text, str | None):
        raise UserError(f'{place}: "article" is {text!r:.40}; make it one string')
    if not all(isinstance(each, str | None) for each in headlines):
        raise UserError(f'{place}: "headline" is {headline!r:.40}; make it a string or a list of strings')
    return Article(
        id=default_id if identifier in (None, "") else str(identifier),
        text=text or "",
        headlines=tuple(each for each in headlines if each and each.strip()),
        fields=record,
    )
