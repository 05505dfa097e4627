"""Text in pieces of bounded size and in lines, with errors that name the file and the cause."""

import codecs
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO, TextIO

from headgen_plugin.desk.corpus import limits
from headgen_plugin.desk.corpus.archives import open_bytes
from headgen_plugin.errors import UserError

_PIECE_CHARS = 1 << 16


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """A file's lines, without their endings. Only a line feed ends a line, as for `wc -l` and fairseq."""
    return bare_lines(read_pieces(path, encoding), str(path))


def decode_lines(stream: BinaryIO, name: str, encoding: str = "utf-8") -> Iterator[str]:
    """As `read_lines`, for a stream, which stays open."""
    return bare_lines(decode_pieces(stream, name, encoding), name)


def read_pieces(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """All of a file's text. A piece stops after LF, CRLF or CR, and sooner in a very long line."""
    with open_bytes(path) as stream:
        yield from decode_pieces(stream, str(path), encoding)


def decode_pieces(stream: BinaryIO, name: str, encoding: str = "utf-8") -> Iterator[str]:
    """As `read_pieces`, for a stream, which stays open."""
    number = 1
    with _decoded(stream, encoding) as text:
        try:
            for piece in iter(partial(text.readline, _PIECE_CHARS), ""):
                # Binary and UTF-16 files show a NUL at once. Later, one is a blemish that shouldn't stop a long run.
                if number <= 2 and "\0" in (piece if number == 1 else piece[0]):
                    raise _not_text(f"{name}, line {number}", encoding, "it holds NUL bytes")
                number += piece[-1] == "\n"
                yield piece
        except UnicodeDecodeError as error:
            # Text is decoded a block at a time, so the fault lies some lines past the last one read.
            number += error.object[: error.start].count(b"\n")
            raise _not_text(f"{name}, line {number}", encoding, f"byte 0x{error.object[error.start]:02x}") from error
        except UnicodeError as error:
            raise _not_text(name, encoding, str(error)) from error


def whole_lines(pieces: Iterable[str], name: str, endings: str = "\n") -> Iterator[str]:
    """Lines with their endings, which are any of the characters in `endings`."""
    parts: list[str] = []
    number, size = 1, 0
    for piece in pieces:
        parts.append(piece)
        if (size := size + len(piece)) > limits.MAX_RECORD_CHARS:
            raise limits.too_long(f"{name}, line {number}", "the line", limits.MAX_RECORD_CHARS, "shorten or split it")
        if piece[-1] in endings:
            yield "".join(parts)
            parts, number, size = [], number + 1, 0
    if parts:
        yield "".join(parts)


def bare_lines(pieces: Iterable[str], name: str) -> Iterator[str]:
    return (line.removesuffix("\n").removesuffix("\r") for line in whole_lines(pieces, name))


@contextmanager
def _decoded(stream: BinaryIO, encoding: str) -> Iterator[TextIO]:
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
        text = io.TextIOWrapper(stream, encoding=codec, newline="")
    except LookupError as error:
        raise UserError(f"unknown encoding {encoding!r}; use a name such as utf-8, utf-16 or cp1252") from error
    try:
        yield text
    finally:
        if not stream.closed:
            text.detach()  # Otherwise the wrapper closes a stream that it doesn't own.


def _not_text(place: str, encoding: str, evidence: str) -> UserError:
    return UserError(
        f"{place}: not {encoding} text ({evidence}). If it is text, name its encoding with --encoding, such as "
        "cp1252 or utf-16; if it is a binary file, name a workbook .xlsx, and export anything else as CSV or JSON Lines"
    )
