"""Text files, compressed or not, with errors that name the file and the cause."""

import codecs
import io
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from headgen_plugin.errors import UserError

COMPRESSIONS = (".gz", ".bz2", ".xz")
# Binary and UTF-16 files show a NUL at once. Further down, one is a blemish that shouldn't stop a long run.
_LINES_CHECKED_FOR_NUL = 2


def uncompressed(path: Path) -> Path:
    """The path without its compression suffix, if it has one."""
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """A file's lines, without their endings. Only a line feed ends a line, as for `wc -l` and fairseq."""
    with _open_bytes(path) as stream:
        yield from decode_lines(stream, str(path), encoding)


def decode_lines(stream: BinaryIO, name: str, encoding: str = "utf-8") -> Iterator[str]:
    """As `read_lines`, for a stream, which stays open."""
    number = 0
    with _decoded(stream, encoding) as text:
        try:
            for number, line in enumerate(text, 1):
                if number <= _LINES_CHECKED_FOR_NUL and "\0" in line:
                    raise _not_text(f"{name}, line {number}", encoding, "it holds NUL bytes")
                yield line.removesuffix("\n").removesuffix("\r")
        except UnicodeDecodeError as error:
            # Text is decoded a block at a time, so the fault lies some lines past the last one read.
            number += error.object[: error.start].count(b"\n") + 1
            raise _not_text(f"{name}, line {number}", encoding, f"byte 0x{error.object[error.start]:02x}") from error
        except UnicodeError as error:
            raise _not_text(name, encoding, str(error)) from error


@contextmanager
def open_text(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Open a file for a parser that wants a stream. Line endings are left as they are."""
    with _open_bytes(path) as stream, _decoded(stream, encoding) as text:
        try:
            yield text
        except UnicodeError as error:
            raise _not_text(str(path), encoding, str(error)) from error


@contextmanager
def _open_bytes(path: Path) -> Iterator[BinaryIO]:
    try:
        stream = path.open("rb")
    except OSError as error:
        raise UserError(f"can't read {path}: {error.strerror}") from error
    with stream:
        if uncompressed(path) == path:
            yield stream
            return
        import smart_open

        try:
            if not stream.peek(1):
                raise EOFError("it is empty")
            with smart_open.open(path.absolute(), "rb", compression=path.suffix.lower()) as unpacked:
                yield unpacked
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            # The system's errors have a number; those that gzip and bz2 raise for bad data have none.
            if isinstance(error, OSError) and error.errno is not None:
                raise
            raise UserError(
                f"{path} is cut short, damaged or not a {path.suffix} archive ({error}); copy or download it again"
            ) from error


@contextmanager
def _decoded(stream: BinaryIO, encoding: str) -> Iterator[TextIO]:
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        text = io.TextIOWrapper(stream, encoding=codec, newline="\n")
    except LookupError as error:
        raise UserError(f"unknown encoding {encoding!r}; use a name such as utf-8, utf-16 or cp1252") from error
    try:
        yield text
    finally:
        if not stream.closed:
            text.detach()  # Otherwise the wrapper closes a stream that it doesn't own.


def _not_text(place: str, encoding: str, evidence: str) -> UserError:
    return UserError(
        f"{place}: not {encoding} text ({evidence}). If it is text, name its encoding with --encoding, "
        "such as cp1252 or utf-16; if it is a binary file, export its articles as JSON Lines"
    )
