"""From the HTML of a story to its paragraphs, without the captions, bylines and subheadings among them."""

import re
from typing import Any

from headgen_plugin.desk.corpus import limits
from headgen_plugin.desk.text import tags
from headgen_plugin.errors import UserError

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = (
    *("address", "article", "aside", "blockquote", "center", "dd", "div", "dl", "dt", "figure", "footer", "header"),
    *("hr", "li", "main", "ol", "p", "pre", "section", "table", "td", "th", "tr", "ul", *_HEADINGS),
)
_NOT_STORY = (
    *("script", "style", "noscript", "template", "svg", "iframe", "video", "audio", "button", "select", "nav"),
    *("figcaption", "caption", "del"),
)
# WordPress also writes a post's tags as classes, such as tag-credit.
_NOT_STORY_CLASS = re.compile(
    r"(?<!\S)(?!(?:tag|category|has|no|with)-)(?:\S*[_-])?"
    r"(?:byline|caption(?:-text)?|credits?|author|timestamp|"
    r"(?:post|entry|article)[_-]+(?:meta|date)|wp-block-embed)(?!\S)",
    re.IGNORECASE,
)
_EMBED_CLASS = re.compile(r"(?<!\S)(?:twitter-(?:tweet|video)|instagram-media|\w+-embed\w*|text-post-media)(?!\S)")
# A class such as md:block shows on a wide screen what "hidden" hides on a narrow one.
_HIDDEN_CLASS = re.compile(r"(?<!\S)(?:hidden(?!.*:)|sr-only|visually-?hidden|screen-reader-text)(?!\S)")
_HIDDEN_STYLE = re.compile(r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_ENDS_SENTENCE = re.compile(r"""(?<![A-Z.])[.。।]["'”’)]*$""")
_MIN_SENTENCE_CHARS = 40
_MAX_SUBHEADING_CHARS = 110
_MAX_CAPTION_CHARS = 500
_MAX_DATA_CELL_CHARS = 60
_BLANK_LINES = re.compile(r"\n\s*\n")
_SPACES = re.compile(r"[^\S\n]+")
_NOT_IN_XML = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def is_html(text: str) -> bool:
    return tags.is_html(text)


def plain_text(text: str, place: str) -> str:
    """Text without whatever tags, entities, template tags and shortcodes it holds. Other text is unchanged."""
    if "&lt;/" in text and "<" not in text:  # HTML that was escaped once too often.
        text = tags.unescape(text)
    text = tags.without_template_tags(text)
    html = tags.as_html(text)
    return tags.without_shortcodes(tags.unescape(text)) if html is None else html_text(html, place)


def html_text(html: str, place: str) -> str:
    """The paragraphs of HTML that is all story. Outside its own paragraphs a blank line starts one, as in WordPress."""
    return paragraphs(without_furniture(parse(html, place)))


def storable(text: str) -> str:
    """The text without the control characters that come with pasting, and that XML parsers refuse."""
    return _NOT_IN_XML.sub(" ", text)


def parse(html: str, place: str) -> Any:
    import lxml.html

    if len(html) > limits.MAX_MARKUP_CHARS:
        raise limits.too_long(place, "the markup", limits.MAX_MARKUP_CHARS, "save the article as plain text")
    if html.count("<") > 2 * limits.MAX_TAGS:
        raise UserError(f"{place}: over the limit of {limits.MAX_TAGS:,} elements; save the article as plain text")
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    # As bytes, since lxml refuses text that declares an encoding.
    tree = lxml.etree.fromstring(storable(html).encode(), parser) if html.strip() else None
    # At its limit on depth the parser drops the rest of the page.
    for error in parser.error_log.filter_from_fatals():
        raise UserError(f"{place}: the HTML can't be read ({error.message.strip()}); save the article as plain text")
    if tree is None:
        return lxml.html.Element("html")
    if "&#" in html:  # The parser lets in a control character written as a number, which no later edit may touch.
        for element in tree.iter():
            element.text, element.tail = (text and storable(text) for text in (element.text, element.tail))
    return tree


def without_furniture(tree: Any) -> Any:
    """The same tree, less what is known by its markup not to be story."""
    for element in list(tree.iter(*_NOT_STORY)):
        element.drop_tree()
    for element in list(filter(_is_hidden, tree.xpath("body//*[@hidden or @style or @class]"))):
        element.drop_tree()
    for element in list(filter(_is_furniture, tree.iterfind("body//*"))):
        element.tail = f" {element.tail or ''}"
        element.drop_tree()
    return tree


def paragraphs(tree: Any) -> str:
    """The text, with a blank line between paragraphs. It spoils the tree."""
    for element in list(tree.iter("head", *_HEADINGS)):
        if not is_sentence(element):
            element.clear(keep_tail=True)
    for paragraph in tree.iter("p"):
        for element in paragraph.iter():
            element.text = _BLANK_LINES.sub("\n", element.text or "")
    for element in tree.iter("br"):
        element.tail = "\n" + (element.tail or "").lstrip()
    for element in tree.iter(*_BLOCKS):
        element.text, element.tail = f"\n\n{element.text or ''}", f"\n\n{element.tail or ''}"
    lines = _SPACES.sub(" ", "".join(tree.itertext())).split("\n")
    text = _BLANK_LINES.sub("\n\n", "\n".join(map(str.strip, lines))).strip()
    return tags.without_shortcodes(tags.unescape(text))


def is_sentence(heading: Any) -> bool:
    """Whether a subheading is part of the story. Many sites set the lead as one, for its larger type."""
    text = one_line(heading) if heading.tag in _HEADINGS[1:] else ""
    return len(text) > (_MIN_SENTENCE_CHARS if _ENDS_SENTENCE.search(text) else _MAX_SUBHEADING_CHARS)


def one_line(element: Any) -> str:
    for line_break in element.iter("br"):
        line_break.tail = f" {line_break.tail or ''}"
    return " ".join("".join(element.itertext()).split())


def _is_hidden(element: Any) -> bool:
    is_marked = _HIDDEN_STYLE.search(element.get("style", "")) or _HIDDEN_CLASS.search(element.get("class", ""))
    # Some pages hide the whole story until a script has run.
    return bool(is_marked or "hidden" in element.attrib) and next(element.iter("article", "main", "h1"), None) is None


def _is_furniture(element: Any) -> bool:
    if element.tag == "blockquote" and _EMBED_CLASS.search(element.get("class", "")):
        return True
    if element.tag == "table":  # Older pages use one for the layout, with the story in it.
        is_innermost = element.find(".//table") is None
        return is_innermost and all(len(one_line(cell)) <= _MAX_DATA_CELL_CHARS for cell in element.iter("td"))
    if element.tag in ("em", "i", "small"):
        return _is_under_picture(element)
    if element.tag in ("article", "main"):
        return False
    is_named = element.tag == "figure" or _NOT_STORY_CLASS.search(element.get("class", ""))
    # A name within a sentence, or a whole story, may carry such a class too.
    return bool(is_named) and is_alone(element) and len(one_line(element)) <= _MAX_CAPTION_CHARS


def is_alone(element: Any) -> bool:
    """Whether an element is a block, or has no loose text on either side."""
    if element.tag in _BLOCKS:
        return True
    previous = element.getprevious()
    before = element.getparent().text if previous is None else previous.tail
    return not (before or "").strip() and not (element.tail or "").strip()


def _is_under_picture(element: Any) -> bool:
    """Whether an element is a picture's caption.

    Markdown has no captions, so people write a line of italics below the picture.
    """
    paragraph = element.getparent()
    if paragraph.tag != "p" or element.getnext() is not None or one_line(paragraph) != one_line(element):
        return False
    above = paragraph.getprevious()
    holders = [paragraph] if above is None or one_line(above) else [paragraph, above]
    return any(next(holder.iter("img"), None) is not None for holder in holders)
