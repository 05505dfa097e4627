"""What a format is shown of a file, folder or stream, to recognise it and then to read it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, tee
from pathlib import Path

from headgen_plugin.desk.corpus import limits
from headgen_plugin.desk.corpus.archives import open_file, uncompressed
from headgen_plugin.desk.corpus.columns import COMMON, Columns
from headgen_plugin.desk.corpus.lines import bare_lines, read_pieces

_LOOK_AHEAD_PIECES = 1000
_LINE_END = re.compile(r"\r{0,2}\n|\r")


@dataclass
class Source:
    """A file, folder or stream that holds articles.

    A file is opened only when its text is asked for, and is read once, so it may be a pipe. `pieces` is that text: a
    line at a time, or less of a very long line.
    """

    name: str
    pieces: Iterator[str]
    encoding: str
    path: Path | None = None
    """None for a stream."""
    columns: Columns = COMMON
    folder: Path | None = None
    """The folder that the user named, if the file was found in one."""
    keep_markup: bool = False
    """Whether the text of a record, or plain text with no title, stays as it was given."""

    @classmethod
    def of(cls, path: Path, encoding: str, columns: Columns = COMMON, folder: Path | None = None) -> "Source":
        return cls(str(path), read_pieces(path, encoding), encoding, path, columns, folder)

    @property
    def id(self) -> str:
        """The id of a source that is one article: its path within the folder that the user named, or its name."""
        return self.path.relative_to(self.folder or self.path.parent).as_posix() if self.path else self.name

    @property
    def suffix(self) -> str:
        return suffix_of(self.path) if self.path else ""

    @property
    def is_folder(self) -> bool:
        return self.path is not None and self.path.is_dir()

    @cached_property
    def files(self) -> list[Path]:
        """Every file under a folder; none for any other source."""
        return files_under(self.path) if self.path and self.is_folder else []

    @cached_property
    def magic(self) -> bytes:
        """The first bytes of a regular file. A pipe would lose them."""
        if self.path is None or not self.path.is_file():
            return b""
        with open_file(self.path) as file:
            start = file.raw.read(8) or b""
            file.raw.seek(-len(start), os.SEEK_CUR)  # On macOS, /dev/stdin shares its position.
            return start

    @property
    def lines(self) -> Iterator[str]:
        return bare_lines(self.pieces, self.name)

    def text(self, what: str = "the article", limit: int = limits.MAX_ARTICLE_CHARS) -> str:
        """All of it, with line feeds as line ends."""
        return _LINE_END.sub("\n", limits.joined(self.pieces, self.name, what, limit))

    def ahead(self) -> Iterator[str]:
        """The first pieces, which remain in `pieces`."""
        self.pieces, ahead = tee(self.pieces)
        return islice(ahead, _LOOK_AHEAD_PIECES)

    def top(self, count: int = 10) -> Iterator[str]:
        """The first lines as they are, with line feeds as line ends."""
        return (_LINE_END.sub("\n", piece) for piece in islice(self.ahead(), count))

    def opening(self, count: int = 1) -> str:
        """The first lines that aren't blank, stripped and joined by spaces."""
        return " ".join(islice(filter(None, (piece.lstrip("\ufeff").strip() for piece in self.ahead())), count))


def suffix_of(path: Path) -> str:
    """The extension in lower case, under any compression: `.jsonl` for `NEWS.JSONL.gz`."""
    return uncompressed(path).suffix.lower()


def files_under(folder: Path) -> list[Path]:
    """The files at any depth, sorted. Links are followed, since large corpora are often put together from them."""
    files: list[Path] = []
    visited = set()
    for parent, folders, names in os.walk(folder, followlinks=True, onerror=_stop):
        real = Path(parent).resolve()
        folders[:] = [] if real in visited else sorted(folders)
        if real not in visited:
            files.extend(Path(parent, name) for name in names)
        visited.add(real)
    return sorted(files)


def _stop(error: OSError) -> None:
    """Raise the error that `os.walk` met. By default, a folder that can't be listed is passed over in silence."""
    raise error
