"""The markup that comes with pasted copy: HTML tags, entities, and the template tags of publishing systems."""

import html
import html.entities
import re
from collections.abc import Callable

_HTML = re.compile(
    r"\s*(?:<!-- wp:|<!doctype html|<(?:html|body|article|section|div|p|figure|img|h[1-6])[\s>])|"
    r".{0,2000}?(?:</p>|<br ?/?>)",
    re.IGNORECASE | re.DOTALL,
)
_TAG = re.compile(
    r"<!--(?:(?!<!--).)*?-->|<[!?][a-z][^<>]*>|"
    r"""<(?P<closes>/)?(?P<name>[a-z][\w:-]*+)(?P<rest>[\s/](?:="[^"]{0,2000}"|[^<>])*+)?>""",
    re.IGNORECASE | re.DOTALL,
)
_CLOSING_TAG = re.compile(r"</([\w:-]+)\s*>")
_ATTRIBUTE = re.compile(r"[\w:-]+=|/$")
_NEVER_CLOSED = ("p", "br", "hr", "li", "wbr")
# These often repeat the story's first sentence.
_UNREAD_ELEMENT = re.compile(
    r"<(script|style|noscript|template|title|h1|figcaption)[\s>](?:(?!<\1).)*?</\1>", re.IGNORECASE | re.DOTALL
)
ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z][a-zA-Z0-9]{1,30});")
"""Only whole ones, since HTML's rules would find `&not` in "cash&notes". Feeds often escape one twice."""

_TEMPLATE_TAG = re.compile(r"\{\{[<%][^{}]*[>%]\}\}|\{%[^{}]*%\}|\{\{ [^{}\n]* \}\}")
_ENCLOSING_SHORTCODE = re.compile(
    r"\[(caption|wp_caption|embed|video|audio|tweet|youtube)\b[^\[\]]*\](?:(?!\[\1).){0,5000}?\[/\1\]", re.DOTALL
)
# An editor's [sic], [the mayor] or [in 2019] has no attribute, address, underscore or slash, and isn't a paragraph.
_SHORTCODE = re.compile(
    r"\[(?:/[\w-]+|gallery|[a-z]++_\w+|[\w-]+ [\w-]+=[^\[\]]*|[a-z][\w-]*+(?:[ =]https?://[^\[\]]*| ?/)|"
    r"(?:tweet|youtube|vimeo|gist) [\w-]*\d[\w-]*)\](?!\()|"
    r"(?:\A|(?<=\n\n))\[[a-z][\w-]*+(?: [^\s\[\]]+)?\](?=\n\n|\s*\Z)"
)
_EMBEDDED_LINK = re.compile(r"^https?://\S+$", re.MULTILINE)


def is_html(text: str) -> bool:
    """Whether the text is laid out in HTML, and doesn't merely hold a tag or two."""
    return "<" in text and bool(_HTML.match(text))


def unescape(text: str) -> str:
    """The text with each entity as its character."""
    return ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    is_known = entity[1].startswith("#") or f"{entity[1]};" in html.entities.html5
    return html.unescape(f"&{entity[1]};") if is_known else entity[0].replace("amp;", "")


def replace_tags(text: str, replacement: Callable[[str], str]) -> str:
    """Replace each tag and comment. In prose, `<unk>`, `a <b and c> d` and "the <script> tag" are none."""
    if "<" not in text:
        return text
    certain = is_html(text)
    known = {*_NEVER_CLOSED, *map(str.lower, _CLOSING_TAG.findall(text))}

    def replaced(tag: re.Match[str]) -> str:
        name, rest = (tag["name"] or "").lower(), (tag["rest"] or "").strip()
        is_tag = not name or _ATTRIBUTE.match(rest) or (name in known and (rest in ("", "hidden") or "=" in rest))
        return replacement(tag[0]) if certain or is_tag else tag[0]

    return _TAG.sub(replaced, text)


def as_html(text: str) -> str | None:
    """Text that holds tags as HTML that says the same, or None if it holds no tag."""
    if is_html(text):
        return text
    # NUL marks where each tag starts and ends.
    parts = replace_tags(text.replace("\0", " "), lambda tag: f"\0{tag}\0").split("\0")
    parts[::2] = [html.escape(unescape(part), quote=False) for part in parts[::2]]
    return "".join(parts) if len(parts) > 1 else None


def bare_line(text: str) -> str:
    """A title without its tags and entities."""
    return unescape(replace_tags(text, lambda tag: " " if tag.lower().startswith("<br") else "")).strip()


def without_template_tags(text: str) -> str:
    """The text without the likes of Hugo's `{{< figure … >}}` and Liquid's `{% include … %}`."""
    return _TEMPLATE_TAG.sub("", text) if "{" in text else text


def without_shortcodes(text: str) -> str:
    """The text without WordPress's `[gallery]` and the like, and the addresses that it turns into embeds."""
    bare = text
    if "[" in bare:
        bare = _ENCLOSING_SHORTCODE.sub("\n\n", bare)
        for name in set(re.findall(r"\[/([\w-]+)\]", bare)[:100]):
            bare = bare.replace(f"[{name}]", "")
        bare = _SHORTCODE.sub("", bare)
    if "://" in bare:
        bare = _EMBEDDED_LINK.sub("", bare)
    return text if bare == text else re.sub(r"\n\s*\n", "\n\n", bare).strip()


def blanked(text: str) -> str:
    """The text with spaces in place of its markup, so that all else keeps its place. Entities stay."""
    for sign, pattern in (("{", _TEMPLATE_TAG), ("</", _UNREAD_ELEMENT), ("[/", _ENCLOSING_SHORTCODE)):
        if sign in text:
            # What is left of an element still shows that the text is HTML.
            text = pattern.sub(lambda found: ("<p>" if found[0][0] == "<" else "").ljust(len(found[0])), text)
    text = replace_tags(text, lambda tag: " " * len(tag))
    return _SHORTCODE.sub(lambda found: " " * len(found[0]), text) if "[" in text else text
