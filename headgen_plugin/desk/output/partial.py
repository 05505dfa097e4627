"""An output file that grows under a temporary name, with a note of how much of it is complete."""

import json
import os
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock, Timeout

from headgen_plugin.errors import UserError, explaining_os_errors
from headgen_plugin.files import BLOCK, check_version, write_json

FORMAT_VERSION = 2
"""Version 1 has no `counts`."""
_AFRESH = "give --overwrite to start afresh"


class _Progress(NamedTuple):
    run: dict[str, Any]
    records: int
    size: int
    crc: int
    counts: Counter[str]


class PartialFile:
    """An output file that can be resumed.

    `NAME.partial` holds the records, and `NAME.progress` counts those that have reached the disk whole.
    """

    def __init__(self, final: Path) -> None:
        self.final = final
        self.path, self._progress, self._lock = (
            final.with_name(f"{final.name}.{ending}") for ending in ("partial", "progress", "partial.lock")
        )
        self.records = self._bytes = self._crc = 0
        self.counts = Counter[str]()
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
        try:
            with held:
                yield
        finally:
            # Windows removes no file that is open: ours until it was released, or by now the next run's.
            with suppress(PermissionError):
                self._lock.unlink(missing_ok=True)

    def unfinished(self) -> dict[str, Any] | None:
        """The description of the run that has left records here, if there is one and its note can be read."""
        with suppress(UserError, FileNotFoundError):
            saved = self._read_progress()
            return saved.run if saved.records else None
        return None

    def can_resume(self, run: Mapping[str, Any]) -> bool:
        try:
            return self._resumable(run) is not None
        except UserError:
            return False

    def start(self, run: Mapping[str, Any], header: bytes, overwrite: bool) -> None:
        """Carry on from an unfinished run with the same description, or begin with the header."""
        self._run = run
        try:
            saved = self._resumable(run)
        except UserError:
            if not overwrite:
                raise
            saved = None
        if self.final.exists() and not overwrite:
            raise UserError(f"{self.final} exists; choose another --out, or give --overwrite to replace it")
        with self._writing():
            if saved:
                _, self.records, self._bytes, self._crc, self.counts = saved
            else:
                self._save_progress()
            with self.path.open("ab") as file:
                file.truncate(self._bytes)
        if not saved:
            self.append(header, 0)

    def append(self, content: bytes, records: int, codes: Iterable[str] = ()) -> None:
        """`codes` are added to `counts`, which a resumed run carries on."""
        with self._writing():
            with self.path.open("ab") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())  # The note must never count what a power cut could still take.
            self.records += records
            self.counts.update(codes)
            self._bytes += len(content)
            self._crc = zlib.crc32(content, self._crc)
            self._save_progress()

    def publish(self) -> None:
        self.path.replace(self.final)
        self._progress.unlink()

    def close(self) -> None:
        """A run that wrote no record leaves nothing behind."""
        if not self.records:
            self.path.unlink(missing_ok=True)
            self._progress.unlink(missing_ok=True)

    def _writing(self) -> AbstractContextManager[None]:
        return explaining_os_errors(f"can't write {self.path}", "mend that, and repeat the command to resume")

    def _save_progress(self) -> None:
        done = {"records": self.records, "bytes": self._bytes, "crc32": self._crc, "counts": self.counts}
        write_json(self._progress, {"format_version": FORMAT_VERSION, "run": self._run, **done})

    def _resumable(self, run: Mapping[str, Any]) -> _Progress | None:
        """How far this run got, if it has begun. Whatever else is in its place is an error."""
        if not self._progress.exists():
            if self.path.exists():
                raise UserError(f"{self.path} is in the way, with no {self._progress.name}; move it, or {_AFRESH}")
            return None
        saved = self._read_progress()
        if not saved.records:
            return None
        if differences := _differences(saved.run, json.loads(json.dumps(run))):
            raise UserError(
                f"{self.path} holds {saved.records:,} records of an unfinished run with another {differences}; "
                f"repeat that run's command to resume it, choose another --out, or {_AFRESH}"
            )
        size, crc = saved.size, saved.crc
        if not self.path.exists() and _crc(self.final, size) == crc and self.final.stat().st_size == size:
            self.final.rename(self.path)  # The run was killed in the middle of `publish`.
        if _crc(self.path, size) != crc:
            raise UserError(f"{self.path} was removed or changed, so its run can't be resumed; {_AFRESH}")
        return saved

    def _read_progress(self) -> _Progress:
        try:
            saved = json.loads(self._progress.read_bytes())
            check_version(self._progress, saved["format_version"], FORMAT_VERSION)
            counts = Counter({code: int(count) for code, count in dict(saved.get("counts", {})).items()})
            return _Progress(
                dict(saved["run"]), int(saved["records"]), int(saved["bytes"]), int(saved["crc32"]), counts
            )
        except UserError:
            raise
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(f"{self._progress} is damaged, so its run can't be resumed; {_AFRESH}") from error


def _differences(earlier: Mapping[str, Any], run: Mapping[str, Any]) -> str:
    """The settings that differ, each with its earlier value unless that is a checksum."""
    changed = {name: earlier.get(name) for name in {**run, **earlier} if earlier.get(name) != run.get(name)}
    return ", ".join(
        name if name in ("input", "model", "style") else f"{name} ({'not given' if value is None else value})"
        for name, value in changed.items()
    )


def _crc(path: Path, size: int) -> int | None:
    """The CRC-32 of a file's first `size` bytes, if it has them."""
    if not path.is_file() or path.stat().st_size < size:
        return None
    crc = 0
    with path.open("rb") as file:
        for start in range(0, size, BLOCK):
            crc = zlib.crc32(file.read(min(BLOCK, size - start)), crc)
    return crc
