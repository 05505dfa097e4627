"""The story in text as people paste it: from a web page, a publishing system, an e-mail or the wire."""

from headgen_plugin.desk.corpus import mail, markup, wire
from headgen_plugin.desk.text import tags
from headgen_plugin.errors import UserError


def pasted_text(text: str) -> str:
    """The text without markup, or the header of an e-mail or a wire story. No text is refused, or otherwise changed."""
    if wire.is_wire(text):
        text = wire.title_and_story(text)[1]
    try:
        text = markup.plain_text(text, "the article")
    except UserError:  # Too large or too deep for a tree. One such article mustn't stop the others in its batch.
        text = tags.unescape(tags.blanked(text))
    return mail.without_header(text)
