"""A file's bytes, unpacked as they are read if it is compressed."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from headgen_plugin.desk.corpus import limits
from headgen_plugin.errors import UserError

_OPENERS: dict[str, Callable[[Any], Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_BLOCK = 1 << 16
_TRIED_FIRST_BYTES = 1_000_000


def uncompressed(path: Path) -> Path:
    """The path without its compression suffix, if it has one."""
    return path.with_suffix("") if path.suffix.lower() in _OPENERS else path


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    with open_file(path) as file:
        if uncompressed(path) == path:
            yield file
            return
        if file.seekable():
            _try_start(file, path)
        yield io.BufferedReader(_Unpacked(file, path), _BLOCK)


def open_file(path: Path) -> io.BufferedReader:
    try:
        return path.open("rb")
    except OSError as error:
        raise UserError(f"can't read {path}: {error.strerror}") from error


def _try_start(file: io.BufferedReader, path: Path) -> None:
    """Unpack enough to see the ratio, so that a refusal doesn't come after hours of work on repeated records."""
    trial = _Unpacked(file, path)
    while file.tell() <= _TRIED_FIRST_BYTES and trial.read(_BLOCK):
        pass
    file.seek(0)


class _Counted:
    """A stream that counts the bytes read from it. A pipe can't tell its position."""

    def __init__(self, file: BinaryIO) -> None:
        self.count = 0
        self._file = file

    def read(self, size: int = -1) -> bytes:
        data = self._file.read(size)
        self.count += len(data)
        return data


class _Unpacked(io.RawIOBase):
    """A stream of unpacked bytes, which refuses a file that unpacks to too many times its size.

    The ratio is taken stretch by stretch, so that an ordinary start doesn't pay for what follows.
    """

    def __init__(self, file: io.BufferedReader, path: Path) -> None:
        self.packed = _Counted(file)
        self._path = path
        self._unpacked = 0
        self._stream = _OPENERS[path.suffix.lower()](self.packed)
        if not file.peek(1):
            raise self._damaged("it is empty")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if self._unpacked > limits.FREE_UNPACKED_BYTES:
            self._unpacked = self.packed.count = 0
        try:
            size: int = self._stream.readinto(buffer)
        except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
            # The system's errors have a number; those that gzip and bz2 raise for bad data have none.
            if isinstance(error, OSError) and error.errno is not None:
                raise
            raise self._damaged(str(error)) from error
        self._unpacked += size
        limits.check_ratio(str(self._path), self.packed.count, self._unpacked, "unpack it first")
        return size

    def _damaged(self, evidence: str) -> UserError:
        return UserError(
            f"{self._path} is cut short, damaged or not a {self._path.suffix} archive ({evidence}); "
            "copy or download it again"
        )
