"""A Word document as one article, through mammoth, as it would print with its tracked changes accepted."""

import io
import zipfile
from collections.abc import Iterator

from headgen_plugin.desk.corpus import limits, markup, office, plain
from headgen_plugin.desk.corpus.archives import open_bytes
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.libraries import blaming_file
from headgen_plugin.desk.corpus.source import Source
from headgen_plugin.errors import UserError

SUFFIXES = (".docx", ".docm")
_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name='Headline'] => h1:fresh
p[style-name='Subtitle'] => h2:fresh
p[style-name='Caption'] => !
strike => !
"""
_REMEDY = "save it as plain text"
_MAX_BYTES = 200_000_000
_HIDDEN_RUNS = "//w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false' or @w:val='off')]]"
# Footnotes with their marks, and a top heading that is within the story.
_NOT_STORY = (
    "//li[contains(@id, 'note-')] | //sup[a[contains(@id, 'note-ref-')]] | //h1[preceding::p[string-length() > 80]]"
)


def is_named(source: Source) -> bool:
    return source.suffix in SUFFIXES


def read(source: Source) -> Iterator[Article]:
    import mammoth

    assert source.path is not None
    with open_bytes(source.path) as file:
        content = file.read(_MAX_BYTES + 1)
    if len(content) > _MAX_BYTES:
        raise UserError(f"{source.name} is over the limit of {_MAX_BYTES:,} bytes; {_REMEDY}")
    if content.startswith(office.OLD_OR_ENCRYPTED):
        raise UserError(f"{source.name} has a password or is an old .doc file; save it as .docx without a password")
    with blaming_file(source.name, "a Word document"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        office.check_size(archive, source.name, limits.MAX_RECORD_CHARS, _REMEDY)
        html = mammoth.convert_to_html(
            office.rewritten(archive, _without_hidden_text),
            style_map=_STYLES,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
            external_file_access=False,
        ).value
    tree = markup.parse(html, source.name)
    for element in tree.xpath(_NOT_STORY):
        element.drop_tree()
    yield plain.from_tree(source.id, tree)


def _without_hidden_text(part: bytes) -> bytes:
    """A part of the document without its hidden runs.

    Desks keep their notes in hidden text, which mammoth would show.
    """
    from lxml import etree

    tree = etree.fromstring(part, etree.XMLParser(resolve_entities=False, no_network=True))
    if tree.getroottree().docinfo.doctype:
        raise ValueError("its XML has a DOCTYPE")
    for run in tree.xpath(_HIDDEN_RUNS, namespaces={"w": etree.QName(tree).namespace or "none"}):
        run.getparent().remove(run)
    return bytes(etree.tostring(tree))
