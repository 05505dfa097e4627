"""Articles within nested records: at a path that the user gives, or where publishing systems put them.

Paths are JMESPath. A plain one may also be written as in jq or JavaScript: `.content.rendered`, `bodies.0.value`.
"""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from headgen_plugin.desk.corpus.columns import Columns

# For each part, the first of these paths that a record has.
_KNOWN = {
    "article": (
        *("content.rendered", "content.raw"),  # WordPress
        *("html", "plaintext"),  # Ghost
        *("content_html", "content_text"),  # JSON Feed
        *("body_html", "body_xhtml"),  # ninjs 1, Superdesk, Substack
        *("bodies[?role=='main'] | [0].value", "bodies[0].value"),  # ninjs 2 and 3
        "content_elements[?type=='text'].content",  # Arc XP
        *("attributes.body.processed", "attributes.body.value", "body[0].processed", "body[0].value"),  # Drupal
        *("attributes.content", "attributes.body", "fields.body", "fields.content"),  # Strapi, Contentful
        "body[?_type=='block' && style=='normal'].join('', children[].text)",  # Sanity
        # The rich text of Contentful and of Strapi. A link holds its words one level down.
        "fields.body.content[?nodeType=='paragraph'].join('', content[].[value, content[].value][][] | [?@])",
        "(content || attributes.content)[?type=='paragraph'].join('', children[].[text, children[].text][][] | [?@])",
    ),
    "headline": (
        *("headline", "title", "title.raw", "title.rendered", "title[0].value", "headlines.basic"),
        *("headlines[?role=='main'] | [0].value", "headlines[0].value"),
        *("attributes.title", "fields.headline", "fields.title", "webTitle", "post_title"),
    ),
    "id": ("id", "_id", "uri", "guid", "sys.id", "nid[0].value"),
}
_ROOT = re.compile(r"^\$?\.")
_PLAIN_PATH = re.compile(r"""[^.\[\]()|"'*]+(?:\.[^.\[\]()|"'*]+)*""")
_MAX_LISTED_DEPTH = 4


def flattened(record: Mapping[str, Any], columns: Columns) -> Mapping[str, Any]:
    """The record with its article, headline and id under names that `columns` finds. A flat one is unchanged."""
    names = list(record)
    found = {role: columns.candidates(role, names) for role in _KNOWN}
    is_flat = any(not isinstance(record[name], list | dict) for name in found["article"])
    flat, is_known = dict(record), False
    for role, known in _KNOWN.items():
        if given := getattr(columns, role):
            value = record[found[role][0]] if found[role] else search(given, record)
            if value is not None or is_blank_at(given, record):
                flat[found[role][0] if found[role] else given] = _joined(value) if role == "article" else value
        elif not is_flat or any(isinstance(record[name], dict) for name in found[role]):
            value = _first(role, known, record)
            is_known |= role == "article" and (value is not None or any(is_blank_at(path, record) for path in known))
            # A system's untitled post has no headline, whatever summary it has.
            if value is not None or (is_known and role != "id"):
                flat = {name: each for name, each in flat.items() if name not in found[role]} | {role: value}
    return flat


def has_article(record: Mapping[str, Any], columns: Columns) -> bool:
    flat = flattened(record, columns)
    return any(not isinstance(flat[name], list | dict) for name in columns.candidates("article", list(flat)))


def search(path: str, record: Any) -> Any:
    """The value at the path, or None. The name of a column, such as "Body (HTML)", need not be a path at all."""
    from jmespath.exceptions import JMESPathError

    with suppress(JMESPathError):
        return _compiled(path).search(record)
    return None


def is_blank_at(path: str, record: Mapping[str, Any]) -> bool:
    """Whether the record has a place for the path and nothing in it, as a new draft does."""
    path = _ROOT.sub("", path)
    return any(value in (None, []) and re.match(rf"{re.escape(at)}(?![\w-])", path) for at, value in leaves(record))


def leaves(value: Any, path: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """The paths that a record has, with their values. Of a list, only the first item is looked into."""
    if value and isinstance(value, dict) and depth < _MAX_LISTED_DEPTH:
        for key, each in value.items():
            yield from leaves(each, f"{path}.{key}" if path else key, depth + 1)
    elif value and isinstance(value, list) and isinstance(value[0], dict):
        yield from leaves(value[0], f"{path}[0]", depth)
    else:
        yield path, value


def _first(role: str, paths: tuple[str, ...], record: Mapping[str, Any]) -> Any:
    for path in paths:
        value = search(path, record)
        value = _joined(value) if role == "article" and value else value
        if isinstance(value, str) or (role == "id" and isinstance(value, int)):
            return value
    return None


def _joined(value: Any) -> Any:
    """A list of strings as one text, since it is an article's paragraphs. Any other value is unchanged."""
    return "\n\n".join(value) if isinstance(value, list) and all(isinstance(each, str) for each in value) else value


@lru_cache(maxsize=256)
def _compiled(path: str) -> Any:
    import jmespath

    path = _ROOT.sub("", path)
    if _PLAIN_PATH.fullmatch(dotted := re.sub(r"\[(\d+)\]", r".\1", path)):
        steps = (f"[{step}]" if step.isdecimal() else f".{json.dumps(step)}" for step in dotted.split("."))
        path = "".join(steps).removeprefix(".")
    return jmespath.compile(path)
