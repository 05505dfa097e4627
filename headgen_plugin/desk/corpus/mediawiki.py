"""A MediaWiki dump or export, such as that of Wikinews: each article at its last revision, with its title."""

import re
from collections.abc import Iterator

from headgen_plugin.desk.corpus import xml_records
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.records import Records
from headgen_plugin.desk.corpus.source import Source

_TAGS = ("id", "title", "ns", "redirect", "revision/timestamp", "revision/model", "revision/text")
_REDIRECT = re.compile(r"\s*#redirect", re.IGNORECASE)
# Other languages name these marks in their own words.
_ENGLISH_WIKINEWS = re.compile(r"<dbname>enwikinews<|<base>https?://en\.wikinews\.org")
_PUBLISHED = re.compile(r"\{\{\s*(?:publish(?:ed)?|archived?)\s*[|}]|\[\[\s*category\s*:\s*published", re.IGNORECASE)


def matches(source: Source) -> bool:
    return xml_records.root(source) == "mediawiki"


def is_english_wikinews(source: Source) -> bool:
    return matches(source) and bool(_ENGLISH_WIKINEWS.search(xml_records.top(source)))


def read(source: Source) -> Iterator[Article]:
    from headgen_plugin.desk.corpus.wikitext import story

    records = Records(source.columns, story)
    for place, page in pages(source):
        yield records.article(page, place)


def pages(source: Source) -> Iterator[tuple[str, dict[str, str]]]:
    """Each article's place in the file, and its `id`, `title`, `timestamp` and `text`, which is still wiki markup."""
    from headgen_plugin.desk.corpus.wikitext import without_comments

    published_only = is_english_wikinews(source)
    for place, page in xml_records.records(source, "mediawiki/page", _TAGS):
        identifier, title, namespace, _, timestamp, model, text = (page.get(tag, "").strip() for tag in _TAGS)
        if namespace not in ("0", "") or model not in ("wikitext", "") or "redirect" in page or _REDIRECT.match(text):
            continue
        if not published_only or _PUBLISHED.search(without_comments(text)):
            yield place, {"id": identifier, "title": title, "timestamp": timestamp, "text": text}
