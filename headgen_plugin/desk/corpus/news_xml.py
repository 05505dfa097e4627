"""The news agencies' XML, through lxml: NITF, and NewsML-G2 or NewsML 1 with NITF, XHTML or plain text inside."""

import logging
from collections.abc import Iterator
from typing import Any

from headgen_plugin.desk.corpus import markup, xml_records
from headgen_plugin.desk.corpus.article import Article
from headgen_plugin.desk.corpus.records import Records
from headgen_plugin.desk.corpus.source import Source
from headgen_plugin.errors import UserError

_ROOTS = ("nitf", "newsMessage", "newsItem", "NewsML")
_ITEMS = "/nitf | //newsItem[not(itemMeta/itemClass[not(contains(@qcode, ':text'))])] | //NewsItem[.//DataContent]"
_WITHDRAWN = (
    "itemMeta/pubStatus[@qcode='stat:canceled' or @qcode='stat:withheld'] | "
    "NewsManagement/Status[@FormalName='Canceled' or @FormalName='Withheld'] | "
    "head/docdata[@management-status='canceled' or @management-status='withheld']"
)
# For each field, the first of these that the item has.
_FIELDS = {
    "id": ("@guid", ".//NewsItemId", ".//doc-id/@id-string"),
    "title": ("contentMeta/headline[not(@role)]", "contentMeta/headline", ".//HeadLine", ".//hl1", ".//h1", ".//title"),
    "date": ("itemMeta/versionCreated", ".//ThisRevisionCreated", ".//date.issue/@norm"),
    "author": ("contentMeta/by", ".//ByLine", ".//byline"),
}
_BODIES = (".//body/body.content", ".//inlineXML//body", ".//inlineXML", ".//inlineData", ".//DataContent")
_NOT_STORY = ("media", "note", "fn", "hl2", "nitf-table", "credit", "byline", "dateline", "tagline")

_log = logging.getLogger(__name__)


def matches(source: Source) -> bool:
    return xml_records.root(source).rpartition(":")[2] in _ROOTS


def read(source: Source) -> Iterator[Article]:
    """Each text item. One whose text lies at another address is empty, since nothing is fetched."""
    records = Records(source.columns)
    items = _parse(source).xpath(_ITEMS)
    for item in items:
        place = f"{source.name}, line {item.sourceline}"
        if item.xpath(_WITHDRAWN):
            _log.warning("%s: this item is left out, as its sender has cancelled or withheld it", place)
            continue
        fields = {name: _first(item, paths) for name, paths in _FIELDS.items()}
        fields["id"] = fields["id"] or (source.id if len(items) == 1 else "")
        yield records.article(fields | {"content": _story(item, place)}, place)


def _parse(source: Source) -> Any:
    """The tree without its namespaces, which differ between versions and senders."""
    from lxml import etree

    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        tree = etree.fromstring(xml_records.whole(source).encode(), parser)
    except etree.XMLSyntaxError as error:
        raise UserError(f"{source.name}: the XML is cut short or damaged ({error.msg}); export it again") from error
    for element in tree.iter(etree.Element):
        element.tag = etree.QName(element).localname
    return tree


def _first(item: Any, paths: tuple[str, ...]) -> str:
    return xml_records.restored(next(filter(None, (item.xpath(f"normalize-space({path})") for path in paths)), ""))


def _story(item: Any, place: str) -> str:
    from lxml import etree

    parts = []
    for body in next(filter(None, map(item.xpath, _BODIES)), []):
        etree.strip_elements(body, *_NOT_STORY, with_tail=False)
        for element in [body, *body.iter("block", "bq")]:
            element.tag = "div"
        text = etree.tostring(body, encoding=str, method="html", with_tail=False) if len(body) else body.text or ""
        parts.append(markup.plain_text(xml_records.restored(text), place).strip())
    return "\n\n".join(filter(None, parts))
