"""A WordPress export (WXR): RSS with an item for every post, page, picture and menu entry."""

import html
import logging
import re
from collections.abc import Iterator
from dataclasses import replace

from headgen_plugin.desk.corpus import markup, xml_records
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
_ENCLOSING_SHORTCODE = re.compile(
    r"\[(caption|wp_caption|embed|video|audio)\b[^\[\]]*\](?:(?!\[\1).){0,5000}?\[/\1\]", re.DOTALL
)
# An editor's [sic] or [the mayor] has no attribute, underscore or slash.
_SHORTCODE = re.compile(r"\[(?:/[\w-]+|gallery|[a-z]+_\w+|[\w-]+ [\w-]+=[^\[\]]*)\]")
_EMBEDDED_LINK = re.compile(r"^https?://\S+$\n*", re.MULTILINE)

_log = logging.getLogger(__name__)


def matches(source: Source) -> bool:
    return xml_records.root(source) == "rss" and "wordpress.org/export/" in xml_records.top(source)


def read(source: Source) -> Iterator[Article]:
    """Posts, with the drafts, which are the likeliest to need a headline."""
    records = Records(source.columns, _story)
    unknown_types = set()
    for place, item in xml_records.records(source, "rss/channel/item", _FIELDS):
        fields = {name: item.get(tag, "").strip() for tag, name in _FIELDS.items()}
        kind = fields["type"] or "post"
        if not _STORY_TYPE.fullmatch(kind):
            unknown_types |= set() if _BUILT_IN_TYPE.fullmatch(kind) else {kind}
        elif fields["status"] not in _DISCARDED:
            article = records.article(fields, place)
            titles = (
                markup.html_text(each, place) if "</" in each else html.unescape(each) for each in article.headlines
            )
            yield replace(article, headlines=tuple(titles))
    if unknown_types:
        _log.warning("%s: items of these types are left out: %s", source.name, listed(sorted(unknown_types)))


def _story(content: str, place: str) -> str:
    content = _ENCLOSING_SHORTCODE.sub("\n\n", content)
    for name in set(re.findall(r"\[/([\w-]+)\]", content)[:100]):
        content = content.replace(f"[{name}]", "")
    return _EMBEDDED_LINK.sub("", markup.html_text(_SHORTCODE.sub("", content), place)).strip()
