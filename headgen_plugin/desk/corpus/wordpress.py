"""A WordPress export (WXR): RSS with an item for every post, page, picture and menu entry."""

import logging
import re
from collections import deque
from collections.abc import Iterator

from headgen_plugin.desk.corpus import xml_records
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.columns import listed
from headgen_plugin.desk.corpus.records import Records
from headgen_plugin.desk.corpus.source import Source

_FIELDS = {
    "wp:post_id": "id",
    "title": "title",
    "content:encoded": "content",
    "excerpt:encoded": "excerpt",
    "link": "link",
    "wp:post_date": "date",
    "dc:creator": "author",
    "wp:status": "status",
    "wp:post_type": "type",
}
_STORY_TYPE = re.compile(r"post|(?:\w+[_-])?(?:news|articles?|story|stories|press[_-]?releases?)")
_BUILT_IN_TYPE = re.compile(r"page|attachment|revision|nav_menu_item|custom\w+|oembed_cache|wp_\w+")
_DISCARDED = ("trash", "auto-draft")
_ITEMS = "rss/channel/item"

_log = logging.getLogger(__name__)


def matches(source: Source) -> bool:
    return xml_records.root(source) == "rss" and "wordpress.org/export/" in xml_records.top(source)


def read(source: Source) -> Iterator[Article]:
    """Posts, with the drafts, which are the likeliest to need a headline."""
    if source.path and source.path.is_file():  # Damage further down is reported before any work is done.
        deque(xml_records.records(Source.of(source.path, source.encoding), _ITEMS, ()), maxlen=0)
    records = Records(source.columns)
    unknown_types = set()
    for place, item in xml_records.records(source, _ITEMS, _FIELDS):
        fields = {name: item.get(tag, "").strip() for tag, name in _FIELDS.items()}
        kind = fields["type"] or "post"
        if not _STORY_TYPE.fullmatch(kind):
            unknown_types |= set() if _BUILT_IN_TYPE.fullmatch(kind) else {kind}
        elif fields["status"] not in _DISCARDED:
            yield records.article(fields, place)
    if unknown_types:
        _log.warning("%s: items of these types are left out: %s", source.name, listed(sorted(unknown_types)))
