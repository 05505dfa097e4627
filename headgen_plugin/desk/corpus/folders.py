"""Which files in a folder are articles."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

from headgen_plugin.desk.corpus import aligned
from headgen_plugin.desk.corpus.columns import listed
from headgen_plugin.desk.corpus.source import Source, suffix_of
from headgen_plugin.errors import UserError

_DOCUMENTS = (".txt", ".text", ".md", ".markdown", ".html", ".htm", ".xhtml", ".docx", ".eml", ".nitf", ".anpa")
# What systems, editors and browsers leave beside the user's files, and a folder's own notes.
_CLUTTER = re.compile(r"\..*|~\$.*|.*~|__MACOSX|Thumbs\.db|desktop\.ini|(?:README|LICEN[CS]E)(?:\.\w+)?", re.IGNORECASE)
_ASSETS = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg|ico|tiff?|mp[34]|css|js|woff2?|ttf)")
_NUMBER = re.compile(r"([0-9]+)")

_log = logging.getLogger(__name__)


def visible_files(source: Source) -> list[Path]:
    """The files that aren't hidden, in the order of a file manager: `2.txt` before `10.txt`."""
    if source.path is None:
        return []
    # A browser saves a page's frames and adverts in a folder beside it.
    saved = {path.with_name(f"{path.stem}_files") for path in source.files if suffix_of(path) in (".html", ".htm")}
    files = [
        path
        for path in source.files
        if not any(map(_CLUTTER.fullmatch, path.relative_to(source.path).parts)) and saved.isdisjoint(path.parents)
    ]
    return sorted(files, key=_natural)


def documents(source: Source) -> list[Path]:
    files = visible_files(source)
    # Beside documents, XML is a site's map or settings. On its own, it is what a wire service delivers.
    found = [path for path in files if suffix_of(path) in _DOCUMENTS] or [
        path for path in files if suffix_of(path) == ".xml"
    ]
    if not found:
        raise UserError(
            f"{source.name} is a folder with no .txt, .md, .html, .docx, .eml, .xml or .parquet file, and isn't "
            "Gigaword or DUC-2004; name the files in it"
        )
    for path in filter(aligned.headline_files, found):
        raise UserError(f"{source.name} holds line-aligned files, not an article in each; name them, such as {path}")
    report_left_out(source, found, ".txt, .md, .html, .docx and .eml")
    return found


def report_left_out(source: Source, read: Sequence[Path], kinds: str) -> None:
    rest = set(visible_files(source)).difference(read)
    if names := sorted(path.name for path in rest if not _ASSETS.fullmatch(suffix_of(path))):
        _log.warning("%s: only %s files are read, which leaves out %s", source.name, kinds, listed(names))


def _natural(path: Path) -> list[list[int | str]]:
    return [[int(run) if at % 2 else run for at, run in enumerate(_NUMBER.split(part))] for part in path.parts]
