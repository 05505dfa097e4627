"""From wiki markup to a story's paragraphs, through mwparserfromhell.

Its own `strip_code` keeps the captions of pictures and drops every template, though Wikinews writes most names in one.
"""

import re

import mwparserfromhell
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from headgen_plugin.desk.corpus.libraries import blaming_file
from headgen_plugin.errors import UserError

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_END = re.compile(
    r"\{\{\s*haveyoursay|^==+ *(?:sources?|references?|related (?:news|stories|articles|wikinews)|sister links|"
    r"external links?|see also|notes|further reading) *==",
    re.IGNORECASE | re.MULTILINE,
)
_NOT_SHOWN = re.compile(r"(?i:file|image|media|category|cat)\s*:|[^:|]+:[^|]+\.(?i:jpe?g|png|svg|gif)$")
_OTHER_LANGUAGE = re.compile(r"[a-z]{2,3}(?:-[a-z]+)?:")
_OTHER_WIKI = re.compile(r"^:?(?:(?:w|wikipedia|wikt|wiktionary|category):)*", re.IGNORECASE)
_DROPPED_TAGS = (
    *("ref", "references", "table", "gallery", "imagemap", "timeline", "dynamicpagelist", "inputbox", "math"),
    *("mapframe", "maplink", "graph"),
)
_BREAKS = {"br": "\n", "li": "\n\n", "dd": "\n\n", "dt": "\n\n", "hr": "\n\n", "p": "\n\n", "blockquote": "\n\n"}
# Templates that stand for words of the sentence. The others are boxes, notices and the date.
_LAST_PARAMETER = ("w", "wikipedia", "wikt", "lang", "nowrap", "nobr", "small", "smallcaps", "sic")
_FIXED = {"'": "’", "'s": "’s", "nbsp": " ", "ndash": "–", "mdash": "—", "--": "—", "snd": " – "}
_RANGE = ("to", "and", "or", "-", "–", "by", "x")
_STYLE = re.compile(r"'{5}|'{2,3}(?!')|__[A-Z]+__")
_POSSESSIVE_ITALIC = re.compile(r"(?<=\w)'''(?=s\b)")
# The parser looks ahead to the end of the page for each opening that is never closed.
_PAIRS = (
    (r"\{\{", r"\}\}"),
    (r"\[", r"\]"),
    (r"\{\|", r"\|\}"),
    ("<", ">"),
    (r"<(?!br|hr|li)\w+(?:\s[^<>]*)?(?<!/)>", "</"),
)
_MAX_UNCLOSED = 200


def story(wikitext: str, place: str) -> str:
    """The text above the list of sources, without pictures, tables, notes and subheadings."""
    wikitext = _END.split(without_comments(wikitext), maxsplit=1)[0]
    if any(_unclosed(wikitext, start, end) > _MAX_UNCLOSED for start, end in _PAIRS):
        raise UserError(
            f"{place}: over the limit of {_MAX_UNCLOSED} unclosed brackets or tags; mend or remove the page"
        )
    with blaming_file(place, "wiki markup"):
        # An unpaired '' would make the parser give up on the link or template around it.
        text = _text(mwparserfromhell.parse(wikitext, skip_style_tags=True))
    text = _STYLE.sub("", _POSSESSIVE_ITALIC.sub("'", text))
    lines = (" ".join(line.split()) for line in text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def without_comments(wikitext: str) -> str:
    """As in MediaWiki, a comment that is never closed hides the rest of the page."""
    return _COMMENT.sub("", wikitext)


def _unclosed(wikitext: str, start: str, end: str) -> int:
    depth = 0
    for mark in re.finditer(f"({start})|{end}", wikitext, re.IGNORECASE):
        depth = depth + 1 if mark[1] else max(depth - 1, 0)
    return depth


def _text(code: Wikicode | None) -> str:
    return "".join(map(_node_text, code.nodes)) if code else ""


def _node_text(node: nodes.Node) -> str:
    match node:
        case nodes.Text():
            return str(node)
        case nodes.HTMLEntity():
            return str(node.normalize())
        case nodes.Wikilink() if not _NOT_SHOWN.match(title := str(node.title).strip()):
            return _text(node.text) or ("" if _OTHER_LANGUAGE.match(title) else _OTHER_WIKI.sub("", title))
        case nodes.ExternalLink():
            return _text(node.title) if node.brackets else str(node.url)
        case nodes.Template():
            return _template_text(node)
        case nodes.Heading():
            return "\n\n"
        case nodes.Tag() if (tag := str(node.tag).lower()) not in _DROPPED_TAGS:
            is_box = tag == "div" and node.has("style") and "float" in str(node.get("style"))
            return "" if is_box else _BREAKS.get(tag, "") + _text(node.contents)
    return ""


def _template_text(template: nodes.Template) -> str:
    name = str(template.name).strip().lower()
    values = [_text(each.value).strip() for each in template.params if str(each.name).strip().isdigit()]
    if name in _LAST_PARAMETER:
        return next(filter(None, reversed(values)), "")
    if name == "translated quote" and len(values) > 3:  # The language's code and name, the original, the translation.
        return f'"{values[3]}"'
    if name in ("convert", "cvt"):
        return " ".join(values[: 4 if len(values) > 3 and values[1] in _RANGE else 2])
    return _FIXED.get(name, "")
