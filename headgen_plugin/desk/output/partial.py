"""An output file that grows under a temporary name, with a note of how much of it is complete."""

import json
import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from headgen_plugin.errors import UserError
from headgen_plugin.files import BLOCK, check_version, write_json

FORMAT_VERSION = 1
_AFRESH = "give --overwrite to start afresh"


class PartialFile:
    """`NAME.partial` holds the records, and `NAME.progress` counts those that have reached the disk whole."""

    def __init__(self, final: Path) -> None:
        self.final = final
        self.path, self._progress, self._lock = (
            final.with_name(f"{final.name}.{ending}") for ending in ("partial", "progress", "partial.lock")
        )
        self.records = self._bytes = self._crc = 0
        self._run: Mapping[str, Any] = {}

    @property
    def paths(self) -> list[Path]:
        """Every file that a run writes."""
        return [self.final, self.path, self._progress, self._lock]

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            held = FileLock(self._lock).acquire(blocking=False)
        except Timeout:
            raise UserError(f"another run is writing {self.final}; wait for it, or choose another --out") from None
        with held:
            try:
                yield
            finally:
                self._lock.unlink(missing_ok=True)

    def start(self, run: Mapping[str, Any], header: bytes, overwrite: bool) -> None:
        """Carry on from an unfinished run with the same description, or begin with the header."""
        self._run = json.loads(json.dumps(run))
        try:
            resumed = self._resume()
        except UserError:
            if not overwrite:
                raise
            resumed = False
        if self.final.exists() and not overwrite:
            raise UserError(f"{self.final} exists; choose another --out, or give --overwrite to replace it")
        if not resumed:
            self._save_progress()
        with self.path.open("ab") as file:
            file.truncate(self._bytes)
        if not resumed:
            self.append(header, 0)

    def append(self, content: bytes, records: int) -> None:
        try:
            with self.path.open("ab") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())  # The note must never count what a power cut could still take.
            self.records += records
            self._bytes += len(content)
            self._crc = zlib.crc32(content, self._crc)
            self._save_progress()
        except OSError as error:
            raise UserError(
                f"can't write {self.path} ({error.strerror}); mend that, and repeat the command to resume"
            ) from error

    def publish(self) -> None:
        self.path.replace(self.final)
        self._progress.unlink()

    def close(self) -> None:
        """A run that wrote no record leaves nothing behind."""
        if not self.records:
            self.path.unlink(missing_ok=True)
            self._progress.unlink(missing_ok=True)

    def _save_progress(self) -> None:
        done = {"records": self.records, "bytes": self._bytes, "crc32": self._crc}
        write_json(self._progress, {"format_version": FORMAT_VERSION, "run": self._run, **done})

    def _resume(self) -> bool:
        if not self._progress.exists():
            if self.path.exists():
                raise UserError(f"{self.path} is in the way, with no {self._progress.name}; move it, or {_AFRESH}")
            return False
        run, records, size, crc = self._read_progress()
        if not records:
            return False
        if changed := [name for name, value in self._run.items() if run.get(name) != value]:
            earlier = ", ".join(name if name in ("input", "model") else f"{name} ({run.get(name)})" for name in changed)
            raise UserError(
                f"{self.path} holds {records:,} records of an unfinished run with another {earlier}; "
                f"repeat that run's command to resume it, choose another --out, or {_AFRESH}"
            )
        if not self.path.exists() and _crc(self.final, size) == crc and self.final.stat().st_size == size:
            self.final.rename(self.path)  # The run was killed in the middle of `publish`.
        if _crc(self.path, size) != crc:
            raise UserError(f"{self.path} was removed or changed, so its run can't be resumed; {_AFRESH}")
        self.records, self._bytes, self._crc = records, size, crc
        return True

    def _read_progress(self) -> tuple[dict[str, Any], int, int, int]:
        try:
            saved = json.loads(self._progress.read_bytes())
            check_version(self._progress, saved["format_version"], FORMAT_VERSION)
            return dict(saved["run"]), int(saved["records"]), int(saved["bytes"]), int(saved["crc32"])
        except UserError:
            raise
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(f"{self._progress} is damaged, so its run can't be resumed; {_AFRESH}") from error


def _crc(path: Path, size: int) -> int | None:
    """Of a file's first `size` bytes, if it has them."""
    if not path.is_file() or path.stat().st_size < size:
        return None
    crc = 0
    with path.open("rb") as file:
        for start in range(0, size, BLOCK):
            crc = zlib.crc32(file.read(min(BLOCK, size - start)), crc)
    return crc
