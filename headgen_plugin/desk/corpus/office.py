"""What workbooks and Word documents share: each is a zip archive of XML parts."""

import io
import zipfile
from collections.abc import Callable
from functools import partial

from headgen_plugin.desk.corpus import limits
from headgen_plugin.errors import UserError

OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"
_MAX_TAGS_PER_BYTE = 10
_XML = (".xml", ".rels")


def check_size(archive: zipfile.ZipFile, name: str, limit: int, remedy: str) -> None:
    """Refuse an archive that unpacks to too much.

    The stated sizes can be trusted, since zipfile unpacks no more of a member than that.
    """
    members = archive.infolist()
    limits.check_ratio(name, sum(m.compress_size for m in members), sum(m.file_size for m in members), remedy)
    if sum(member.file_size for member in members if "/media/" not in member.filename) > limit:
        raise UserError(f"{name} unpacks to over the limit of {limit:,} bytes; {remedy}")
    for member in members:
        # An empty element is a few bytes here and hundreds in memory. Real cells differ, so they don't pack as well.
        if member.file_size > limits.MAX_RATIO * member.compress_size:
            with archive.open(member) as part:
                tags = sum(block.count(b"<") for block in iter(partial(part.read, 1 << 20), b""))
            if tags > max(limits.MAX_TAGS, _MAX_TAGS_PER_BYTE * member.compress_size):
                raise limits.too_packed(name, remedy)


def rewritten(archive: zipfile.ZipFile, edit: Callable[[bytes], bytes]) -> io.BytesIO:
    """A copy in memory with each XML part edited, and the others, such as pictures, empty."""
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as edited:
        for name in archive.namelist():
            is_xml = name.lower().endswith(_XML) and "/media/" not in name
            edited.writestr(name, edit(part) if is_xml and (part := archive.read(name)) else b"")
    return copy
