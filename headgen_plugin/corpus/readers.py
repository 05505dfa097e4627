"""One stream of articles from files, folders and pipes in any known format."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple, NoReturn

from headgen_plugin.corpus import aligned, duc, gigaword, jsonl, plain
from headgen_plugin.corpus.article import Article
from headgen_plugin.corpus.columns import COMMON, Columns
from headgen_plugin.corpus.gigaword import gigaword_files
from headgen_plugin.corpus.lines import decode_lines, read_lines
from headgen_plugin.corpus.source import Source, files_under
from headgen_plugin.errors import UserError

__all__ = ["gigaword_files", "read_articles", "read_stream", "source_files"]


class Format(NamedTuple):
    """How to recognise a kind of input, and how to read it."""

    matches: Callable[[Source], bool]
    read: Callable[[Source], Iterator[Article]]


def _refuse_folder(source: Source) -> NoReturn:
    raise UserError(
        f"{source.name} is a folder, but not of Gigaword, of DUC-2004 or with input.txt and task1_ref0.txt; "
        "name the files in it"
    )


# The first match wins. Names are tried before contents, which only a text file has.
_FORMATS = (
    Format(aligned.matches, aligned.read),
    Format(gigaword.is_folder, gigaword.read_folder),
    Format(duc.is_folder, duc.read_folder),
    Format(lambda source: source.is_folder, _refuse_folder),
    Format(jsonl.is_named, jsonl.read),
    Format(plain.has_foreign_suffix, plain.refuse),
    Format(gigaword.is_file, gigaword.read_file),
    Format(duc.is_document, duc.read_document),
    Format(jsonl.opens_with_object, jsonl.read),
    Format(plain.has_foreign_opening, plain.refuse),
    Format(lambda source: True, plain.read),
)


def read_articles(paths: Sequence[Path], *, encoding: str = "utf-8", columns: Columns = COMMON) -> Iterator[Article]:
    """Every article in `paths`, in order, one in memory at a time. The text is raw: not yet cleaned or split."""
    _check_paths(paths)
    for path in aligned.without_partners(paths):
        yield from _read(Source(str(path), read_lines(path, encoding), encoding, path, columns))


def read_stream(
    stream: BinaryIO, name: str, *, encoding: str = "utf-8", columns: Columns = COMMON
) -> Iterator[Article]:
    """The articles in an uncompressed stream, such as standard input. JSON Lines are yielded as they arrive."""
    yield from _read(Source(name, decode_lines(stream, name, encoding), encoding, None, columns))


def source_files(paths: Sequence[Path]) -> list[Path]:
    """Every file that `read_articles` may open, to tell whether a corpus has changed."""
    _check_paths(paths)
    files = [file for path in paths for file in (files_under(path) if path.is_dir() else [path])]
    return files + [partner for path in paths for partner in aligned.headline_files(path)]


def _check_paths(paths: Sequence[Path]) -> None:
    """A mistyped last path shouldn't wait to be reported until the others have been read."""
    for path in paths:
        if not path.exists():
            raise UserError(f"{path} doesn't exist; check the path")


def _read(source: Source) -> Iterator[Article]:
    return next(row for row in _FORMATS if row.matches(source)).read(source)
