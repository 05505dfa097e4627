"""A text file as one article."""

from collections.abc import Iterator
from typing import Any

from headgen_plugin.desk.corpus import markup
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.source import Source
from headgen_plugin.desk.text import tags
from headgen_plugin.desk.text.bylines import split_title


def read(source: Source) -> Iterator[Article]:
    """The file's one article. An empty file is an empty article, so that it keeps its place."""
    text = source.text().removesuffix("\n")
    if tags.is_html(text):
        article = from_tree(source.id, markup.parse(tags.without_template_tags(text), source.name))
    else:
        article = titled(source.id, markup.plain_text(text, source.name))
    yield Article(source.id, text) if source.keep_markup and not article.headlines else article


def titled(identifier: str, text: str) -> Article:
    """An article from plain text. A title above the story is its headline, so a folder of such files can train."""
    title, story = split_title(text)
    return Article(identifier, story, (title,) if title else ())


def from_tree(identifier: str, tree: Any, title: str = "") -> Article:
    """An article from HTML that is all story, but for a heading at its top."""
    headings = markup.without_furniture(tree).xpath("(//h1)[1]") or [
        heading
        for heading in tree.xpath("body/*[normalize-space()][1][self::h2 or self::h3]")
        if not markup.is_sentence(heading)
    ]
    title = title or next(map(markup.one_line, headings), "")
    story = markup.paragraphs(tree)
    return Article(identifier, story, (title,)) if title else titled(identifier, story)
