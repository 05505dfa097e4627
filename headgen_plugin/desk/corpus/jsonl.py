"""JSON Lines and JSON: objects one after another, in an array, or in the wrappers of web services and pandas."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from headgen_plugin.desk.corpus import nested
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.columns import Columns, listed
from headgen_plugin.desk.corpus.json_values import json_values
from headgen_plugin.desk.corpus.records import Records
from headgen_plugin.desk.corpus.source import Source
from headgen_plugin.errors import UserError

SUFFIXES = (".jsonl", ".ndjson", ".json")
# A bracket alone isn't enough: a story may open with "[Updated]".
_OPENING = re.compile(r"""\{\s*(?:["'}]|\w+\s*:|$)|\[\s*(?:[{\[]\s*["'{\[]|[{\[]?$|\]$|"[^"]*"\s*[,\]])""")
_WRAPPER = re.compile(
    r"data|articles|items|records|rows|results?|posts|stories|news|docs|documents|entries|response|content_elements"
)
# A path from the top of the file, such as data.posts[].html: the way to the records, and the way within each.
_THROUGH_RECORDS = re.compile(rf"((?:.*\.)?(?!content_elements)(?:{_WRAPPER.pattern})\[\*?\]|\$?\.?\[\*?\])\..+")
_GHOST_POSTS = "db[0].data.posts[?type != 'page']"


def is_named(source: Source) -> bool:
    return source.suffix in SUFFIXES


def opens_like_json(source: Source) -> bool:
    return bool(_OPENING.match(source.opening()))


def read(source: Source) -> Iterator[Article]:
    through = _THROUGH_RECORDS.fullmatch(source.columns.article or "")
    if through:
        paths = (source.columns.article, source.columns.headline, source.columns.id)
        source = replace(source, columns=Columns(*(path and path.removeprefix(f"{through[1]}.") for path in paths)))
    records = Records.of(source)
    wrapped = True
    for place, value in json_values(source.pieces, source.name):
        inner = nested.search(through[1], value) if through else None
        if inner is None and wrapped and isinstance(value, dict):
            inner = _unwrapped(value, source.columns, place)
        # After one plain record, another that lacks its article is a fault, and its comments are no substitute.
        wrapped = inner is not None
        for number, record in enumerate([value] if inner is None else inner, 1):
            where = f"{place}, record {number}" if wrapped else place
            if not isinstance(record, dict):
                raise UserError(f'{where}: not a JSON object; write each record as {{"article": "..."}}')
            yield records.article(record, where)


def _unwrapped(value: dict[str, Any], columns: Columns, place: str) -> list[Any] | None:
    """The records that an object holds, or None if it is one itself."""
    if nested.has_article(value, columns):
        return None
    if columns.candidates("article", list(value)) and (rows := _by_columns(value)) is not None:
        return rows
    if "db" in value and (posts := nested.search(_GHOST_POSTS, value)) is not None:
        return list(posts)
    header, data = value.get("columns"), value.get("data")
    if isinstance(header, list) and isinstance(data, list) and all(_is_row(row, header) for row in data):
        return [dict(zip(map(str, header), row, strict=True)) for row in data]
    if value and all(_is_record(each, columns) for each in value.values()):
        return [each if columns.candidates("id", list(each)) else {"id": key, **each} for key, each in value.items()]
    return _inner_list(value, columns, place)


def _inner_list(value: dict[str, Any], columns: Columns, place: str) -> list[Any] | None:
    keys = [key for key in value if len(value) == 1 or _WRAPPER.fullmatch(key.lower())]
    lists = [key for key in keys if isinstance(value[key], list) and all(isinstance(x, dict) for x in value[key][:1])]
    if len(lists) > 1:
        raise UserError(f"{place}: each of {listed(lists)} could hold the records; save only one of the lists")
    if lists:
        return list(value[lists[0]])
    inner = [value[key] for key in keys if isinstance(value[key], dict)]
    if len(inner) != 1:
        return None
    return inner if nested.has_article(inner[0], columns) else _inner_list(inner[0], columns, place)


def _is_record(value: Any, columns: Columns) -> bool:
    return isinstance(value, dict) and nested.has_article(value, columns)


def _by_columns(value: dict[str, Any]) -> list[dict[str, Any]] | None:
    """What pandas writes by default: each column as an object, keyed by row number."""
    first = next(iter(value.values()))
    if not all(isinstance(each, dict) and each.keys() == first.keys() for each in value.values()):
        return None
    rows = [{name: column[row] for name, column in value.items()} for row in first]
    return rows if all(map(str.isdigit, first)) else None


def _is_row(row: Any, header: list[Any]) -> bool:
    """Whether it is a row of what pandas writes with `orient="split"`."""
    return isinstance(row, list) and len(row) == len(header)
