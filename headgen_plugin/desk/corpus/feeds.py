"""RSS and Atom, through feedparser: each entry's full text, or else its summary."""

import io
import re
from collections.abc import Iterator
from typing import Any

from headgen_plugin.desk.corpus import xml_records
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.libraries import blaming_file
from headgen_plugin.desk.corpus.records import Records
from headgen_plugin.desk.corpus.source import Source
from headgen_plugin.errors import UserError

# The text was decoded already, whatever it declares.
_HEADERS = {"content-type": "application/xml; charset=utf-8"}
# feedparser would give a picture's caption as the entry's full text.
_CAPTION = re.compile(r"<media:description[^<>]*(?<!/)>(?:(?!<media:).)*?</media:description>", re.DOTALL)


def matches(source: Source) -> bool:
    return xml_records.root(source).rpartition(":")[2] in ("rss", "feed", "RDF")


def read(source: Source) -> Iterator[Article]:
    import feedparser

    root = xml_records.root(source)
    text = _CAPTION.sub("", xml_records.whole(source))
    # feedparser makes what it can of any damage, and so would hide a download that broke off.
    if not re.search(rf"</{re.escape(root)}\s*>", text):
        raise UserError(f"{source.name}: the feed is cut short; download it again")
    with blaming_file(source.name, "a feed"):
        # As a stream, since it takes a string for an address to fetch. Its sanitiser would unhide hidden text.
        feed = feedparser.parse(
            io.BytesIO(text.encode()), response_headers=_HEADERS, sanitize_html=False, resolve_relative_uris=False
        )
    records = Records(source.columns)
    for number, entry in enumerate(feed.entries, 1):
        yield records.article(_fields(entry), f"{source.name}, entry {number}")


def _fields(entry: Any) -> dict[str, str]:
    texts = [each for each in entry.get("content", []) if re.match(r"text/|.*html", each.type) and each.value]
    fields = {
        "id": entry.get("id") or entry.get("link", ""),
        "title": entry.get("title", ""),
        "content": max((each.value for each in texts), key=len, default=entry.get("summary", "")),
        "excerpt": entry.get("summary", "") if texts else "",
        "link": entry.get("link", ""),
        "date": entry.get("published") or dict(entry).get("updated", ""),
        "author": entry.get("author", ""),
    }
    return {name: xml_records.restored(value) for name, value in fields.items()}
