"""An e-mail as one article, through the standard library. Its subject is the headline."""

import codecs
import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from headgen_plugin.desk.corpus import limits, markup
from headgen_plugin.desk.corpus.archives import open_bytes
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.columns import listed
from headgen_plugin.desk.corpus.libraries import blaming_file
from headgen_plugin.desk.corpus.source import Source
from headgen_plugin.desk.text.bylines import split_title
from headgen_plugin.errors import UserError

_MAX_BYTES = 50_000_000
"""Mail servers stop at about half of this."""
_HEADER = re.compile(r"[\s\ufeff]*+(?:From \S+ .*\n)?(?:[A-Za-z][\w-]*:.*\n(?:[ \t]+\S.*\n)*){3,}")
_NEXT_IN_MAILBOX = re.compile(rb"\n(?=From \S+ .*\d\d:\d\d.*\n[\w-]+:)")
_PREFIX = re.compile(r"(?:(?:re|fwd?|aw|wg|tr) ?: *)*", re.IGNORECASE)
_FORWARD = re.compile(r"(?:fwd?|wg|tr) ?:", re.IGNORECASE)
_FORWARDED = re.compile(r"^From:.*\n+(?:(?:Date|Sent|To|Cc|Reply-To|Subject):.*\n+){2,}", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"^(?:> ?)+", re.MULTILINE)
_SIGNATURE = re.compile(r"\n-- \n.*", re.DOTALL)
_LINK = re.compile(r" ?<(?:https?://|mailto:)[^\s<>]*>")

_log = logging.getLogger(__name__)


def is_named(source: Source) -> bool:
    return source.suffix in (".eml", ".mbox")


def opens_like_mail(source: Source) -> bool:
    return bool(_header_size("".join(f"{line.rstrip()}\n" for line in source.top(300))))


def without_header(text: str) -> str:
    return text[_header_size(text) :]


def _header_size(text: str) -> int:
    header = _HEADER.match(text, 0, 100_000)
    names = set(re.findall(r"^\W*([a-z-]+):", header[0].lower(), re.MULTILINE)) if header else set()
    return header.end() if header and "from" in names and names & {"subject", "mime-version", "message-id"} else 0


def read(source: Source) -> Iterator[Article]:
    import email.policy

    content = _content(source)
    messages = _NEXT_IN_MAILBOX.split(content) if content.startswith(b"From ") else [content]
    for number, each in enumerate(messages, 1):
        with blaming_file(source.name, "an e-mail"):
            message = email.message_from_bytes(each, policy=email.policy.default)
            subject = " ".join(str(message["subject"] or "").split())
            is_forward = bool(_FORWARD.match(subject))
            text = _body(_innermost(message) if is_forward else message, source.name)
        if is_forward and (header := _FORWARDED.search(bare := _QUOTE_MARKS.sub("", text))):
            text = bare[header.end() :]
        title, story = split_title(text.strip())
        title = _PREFIX.sub("", subject, count=1) or title
        yield Article(f"{source.id}#{number}" if len(messages) > 1 else source.id, story, (title,) if title else ())


def _content(source: Source) -> bytes:
    """The message's bytes. A message names the encoding of each of its parts, so its own file is read as bytes."""
    if not (source.path and is_named(source) and codecs.lookup(source.encoding).name == "utf-8"):
        return source.text("the e-mail", _MAX_BYTES).lstrip("\ufeff \t\n").encode(errors="replace")
    with open_bytes(source.path) as file:
        content = file.read(_MAX_BYTES + 1)
    if len(content) > _MAX_BYTES:
        raise limits.too_long(source.name, "the e-mail", _MAX_BYTES, "save it without its attachments")
    if b"\0" in content[:100]:
        raise UserError(f"{source.name} isn't an e-mail in UTF-8; if it was saved as Unicode, add --encoding utf-16")
    return re.sub(rb"\r{0,2}\n|\r", b"\n", content.removeprefix(codecs.BOM_UTF8).lstrip())


def _innermost(message: Any) -> Any:
    """The message itself or, if it forwards one as an attachment, the one inside."""
    inner = [part.get_content() for part in message.walk() if part.get_content_type() == "message/rfc822"]
    return inner[-1] if inner else message


def _body(message: Any, name: str) -> str:
    attached = [part.get_filename() for part in message.walk() if part.get_content_maintype() != "image"]
    if any(attached):
        _log.warning("%s: attachments are left out: %s; to read one, save it", name, listed([*filter(None, attached)]))
    # The HTML shows what is a heading, a caption or hidden.
    part = message.get_body(("html", "plain"))
    if part is None:
        return ""
    text = _decoded(part, name).replace("\r\n", "\n")
    if part.get_content_subtype() == "html":
        return markup.html_text(text, name)
    text = _SIGNATURE.sub("", text)
    if str(part.get_param("delsp")).lower() == "yes":
        text = text.replace(" \n", "")
    return markup.plain_text(_LINK.sub("", text), name)


def _decoded(part: Any, name: str) -> str:
    content: bytes = part.get_payload(decode=True)
    if not content.isascii():
        with suppress(UnicodeDecodeError):  # A message that was saved as text still names its first encoding.
            return content.decode()
    charset = part.get_content_charset("utf-8")
    try:
        # Mail programs say Latin-1 and write Windows's curly quotes.
        return content.decode("cp1252" if charset == "iso-8859-1" else charset)
    except (UnicodeDecodeError, LookupError) as error:
        raise UserError(f"{name}: not {charset} text; name its encoding with --encoding, such as cp1252") from error
