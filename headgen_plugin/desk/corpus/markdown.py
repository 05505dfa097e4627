"""A Markdown file as one article, through markdown-it-py. Its title is the headline."""

import re
import tomllib
from collections.abc import Iterator

from headgen_plugin.desk.corpus import markup, plain
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.source import Source
from headgen_plugin.desk.text import tags
from headgen_plugin.errors import UserError

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*\n(?=\s*(?:#.*\n\s*)*[\w-]+ *[:=])((?s:.*?))\n(?:\1|\.\.\.)[ \t]*(?:\n|$)"
)
_MAX_FRONT_MATTER_CHARS = 50_000


def is_named(source: Source) -> bool:
    return source.suffix in (".md", ".markdown")


def has_front_matter(source: Source) -> bool:
    return bool(re.match(r"(?:---|\+\+\+) [\w-]+ *[:=]", source.opening(2)))


def read(source: Source) -> Iterator[Article]:
    from markdown_it import MarkdownIt

    text, title = markup.storable(source.text()), ""
    if front := _FRONT_MATTER.match(text, 0, _MAX_FRONT_MATTER_CHARS):
        text, title = text[front.end() :], _stated_title(front[1], front[2], source.name)
    # Stories have indented paragraphs far more often than code.
    html = MarkdownIt().enable(["table", "strikethrough"]).disable("code").render(tags.without_template_tags(text))
    yield plain.from_tree(source.id, markup.parse(html, source.name), title)


def _stated_title(fence: str, front_matter: str, name: str) -> str:
    import yaml

    try:
        # The base loader leaves every value a string, such as the title "No" or "1984".
        values = tomllib.loads(front_matter) if fence == "+++" else yaml.load(front_matter, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{name}, line {mark.line + 2}" if mark else name
        raise UserError(
            f"{place}: the front matter can't be read ({getattr(error, 'problem', error)}); "
            "put a value that holds a colon or a quote in double quotes"
        ) from error
    folded = {str(key).lower(): value for key, value in values.items()} if isinstance(values, dict) else {}
    title = folded.get("headline") or folded.get("title")
    return tags.bare_line(title) if isinstance(title, str) else ""
