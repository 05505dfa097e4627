"""What a format is shown of a file, folder or stream, to recognise it and then to read it."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, tee
from pathlib import Path

from headgen_plugin.corpus.columns import COMMON, Columns
from headgen_plugin.corpus.lines import uncompressed


@dataclass
class Source:
    """One input. A file is opened only when its lines are asked for, and is read once, so it may be a pipe."""

    name: str
    lines: Iterator[str]
    encoding: str
    path: Path | None = None
    """None for a stream."""
    columns: Columns = COMMON

    @property
    def suffix(self) -> str:
        """The extension in lower case, under any compression: `.jsonl` for `NEWS.JSONL.gz`."""
        return uncompressed(self.path).suffix.lower() if self.path else ""

    @property
    def is_folder(self) -> bool:
        return self.path is not None and self.path.is_dir()

    @cached_property
    def files(self) -> list[Path]:
        """Every file under a folder; none for any other source."""
        return files_under(self.path) if self.path and self.is_folder else []

    def opening(self, count: int = 1) -> str:
        """The first lines that aren't blank, stripped and joined by spaces. They remain in `lines`."""
        self.lines, ahead = tee(self.lines)
        return " ".join(islice(filter(None, map(str.strip, ahead)), count))


def files_under(folder: Path) -> list[Path]:
    """The files at any depth, sorted. Links are followed, since large corpora are often put together from them."""
    files: list[Path] = []
    visited = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        real = Path(parent).resolve()
        folders[:] = [] if real in visited else sorted(folders)
        if real not in visited:
            files.extend(Path(parent, name) for name in names)
        visited.add(real)
    return sorted(files)
