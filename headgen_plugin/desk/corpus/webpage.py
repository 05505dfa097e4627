"""A web page as one article, which trafilatura finds among the menus, adverts and comments."""

import logging
import re
from collections.abc import Iterator
from typing import Any

from headgen_plugin.desk.corpus import limits, markup
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.libraries import import_extra
from headgen_plugin.desk.corpus.source import Source

_OPENING = re.compile(
    r"(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|(?:html|head|meta|title|body)[\s>])",
    re.IGNORECASE,
)
_SITE_SEPARATOR = re.compile(r" (?:[|·•»–—-]|::) ")
_MAX_MENU_CHARS = 40
_HIDDEN = re.compile(r"hidden|sr-only|screen-reader|display: ?none")
# trafilatura's own tags for the HTML ones.
_HTML_TAGS = {"head": "h2", "lb": "br", "item": "li", "quote": "blockquote", "cell": "td"}


def is_named(source: Source) -> bool:
    return source.suffix in (".html", ".htm", ".xhtml")


def opens_like_html(source: Source) -> bool:
    return source.opening().startswith("<") and bool(_OPENING.match(source.opening(5)[:2000]))


def read(source: Source) -> Iterator[Article]:
    """The page's one article. A page with no story is an empty article, so that it keeps its place."""
    trafilatura = import_extra("trafilatura", "html", source.name)
    logging.getLogger("trafilatura").setLevel(logging.CRITICAL)  # Its notes on an empty page name no file.
    page = markup.parse(source.text("the page", limits.MAX_MARKUP_CHARS), source.name)
    title = _title(page)
    _simplify(markup.without_furniture(page))
    options = trafilatura.settings.Extractor(comments=False, fast=True)
    # It takes a short result for a failure, and then returns all the page's text. But a news brief is short.
    options.min_extracted_size = 1
    document = trafilatura.bare_extraction(page, options=options)
    text = _story(document.body, title) if document else ""
    limits.check_article(len(text), source.name)
    yield Article(source.id, text, (title,) if title else ())


def _simplify(page: Any) -> None:
    from lxml import etree

    for heading in list(page.iter("h1")):
        heading.clear(keep_tail=True)
    for heading in filter(markup.is_sentence, list(page.iter("h2", "h3", "h4", "h5", "h6"))):
        heading.tag = "p"
    for link in list(page.iter("a")):
        is_only = link.getparent().tag in ("td", "p", "div") and link.getprevious() is link.getnext() is None
        if is_only and markup.is_alone(link) and len(markup.one_line(link)) <= _MAX_MENU_CHARS:
            link.drop_tree()
    # trafilatura drops dates and anything marked as an author or a tag, even from the middle of a sentence.
    for element in list(page.iter("time", "span", "a", "abbr", "cite")):
        if not markup.is_alone(element) and not _HIDDEN.search(" ".join(map(" ".join, element.items()))):
            element.attrib.pop("class", None)
            element.tag = "a" if element.tag == "a" else "inline"
    etree.strip_tags(page, "inline")


def _story(body: Any, title: str) -> str:
    for element in body.iter(*_HTML_TAGS):
        element.tag = _HTML_TAGS[element.tag]
    text = markup.paragraphs(body)
    first, _, rest = text.partition("\n\n")
    return rest if " ".join(first.split()) == title else text


def _title(page: Any) -> str:
    """The headline as readers see it. The page's title adds the site's name, which may be a heading too."""
    stated = [*page.xpath("//meta[@property='og:title']/@content"), *map(markup.one_line, page.xpath("//head/title"))]
    titles = [" ".join(title.split()) for title in stated if title.strip()]
    bare = max(_SITE_SEPARATOR.split(titles[0]), key=len) if titles else ""
    # The site's name may be the longer part.
    for heading in map(markup.one_line, page.xpath("//article//h1")):
        bare = heading if titles and heading in _SITE_SEPARATOR.split(titles[0]) else bare
    headings = [markup.one_line(each) for each in page.iter("h1", "h2")]
    if agreed := [heading for heading in headings if bare and bare in heading and any(heading in t for t in titles)]:
        return max(agreed, key=len)
    main = page.xpath("//article//h1 | //main//h1") or page.xpath("//h1")
    site = {part for title in titles for part in _SITE_SEPARATOR.split(title)} - {bare}
    return next((heading for heading in map(markup.one_line, main) if heading and heading not in site), bare)
