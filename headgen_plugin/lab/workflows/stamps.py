"""Small files that say what a result was made from, so that a repeated workflow can skip it."""

import shlex
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from headgen_plugin.files import BLOCK, write_text

_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def cksum(paths: Iterable[Path]) -> str:
    """What `cat PATHS | cksum` prints, which is what the stamps in existing work folders hold.

    POSIX's CRC is zlib's with the order of the bits reversed, another start value, and the length appended.
    """
    crc, size = 0xFFFFFFFF, 0
    for path in paths:
        with path.open("rb") as file:
            while block := file.read(BLOCK):
                crc, size = zlib.crc32(block.translate(_MIRRORED), crc), size + len(block)
    crc = zlib.crc32(size.to_bytes((size.bit_length() + 7) // 8, "little").translate(_MIRRORED), crc)
    return f"{int(f'{crc:032b}'[::-1], 2)} {size}"


class Stamp:
    """`NAME.origin` beside a `result`: the checksum of its `inputs`, and the flags that it was made with."""

    def __init__(self, result: Path, inputs: Iterable[Path], flags: Sequence[str]) -> None:
        self.result, self.path = result, result.with_suffix(".origin")
        self.words = [*cksum(inputs).split(), *flags]

    def is_current(self) -> bool:
        with suppress(FileNotFoundError, ValueError):
            return self.result.exists() and shlex.split(self.path.read_text(encoding="utf-8")) == self.words
        return False

    @contextmanager
    def renewing(self) -> Iterator[None]:
        """While the result is being replaced, no stamp vouches for it."""
        self.path.unlink(missing_ok=True)
        yield
        write_text(self.path, shlex.join(self.words) + "\n")
