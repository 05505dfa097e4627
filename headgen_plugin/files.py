"""Folders that are written whole or not at all, and checked when they are read."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from headgen_plugin.errors import UserError

BLOCK = 2**20
BLOCKS = 64


def checksum(path: Path) -> str:
    """SHA-256 of a file. Above 64 MiB it covers the size and 64 evenly spaced blocks, so that 50 GB open at once."""
    size = path.stat().st_size
    with path.open("rb") as file:
        if size <= BLOCK * BLOCKS:
            return hashlib.file_digest(file, "sha256").hexdigest()
        digest = hashlib.sha256(str(size).encode())
        for index in range(BLOCKS):
            file.seek((size - BLOCK) * index // (BLOCKS - 1))
            digest.update(file.read(BLOCK))
    return digest.hexdigest()


def fingerprint(value: Any) -> str:
    """A short, stable name for anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def verify(folder: Path, checksums: Mapping[str, str], names: Iterable[str], remedy: str) -> None:
    for name in names:
        path = folder / name
        if not path.is_file():
            raise UserError(f"{path} is missing; {remedy}")
        if checksum(path) != checksums.get(name):
            raise UserError(f"{path} is damaged or was replaced: its checksum differs; {remedy}")


def write_text(path: Path, text: str) -> None:
    """A lone surrogate, which JSON input can hold, is written as its JSON escape."""
    temporary = path.with_name(f"{path.name}.tmp")
    temporary.write_bytes(text.encode(errors="backslashreplace"))
    temporary.replace(path)


def write_json(path: Path, value: Any) -> None:
    write_text(path, json.dumps(value, ensure_ascii=False, indent=1) + "\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise UserError(f"{path} is damaged ({error}); restore it, or delete its folder and make that again") from error


def read_versioned(path: Path, newest: int, kind: str) -> dict[str, Any]:
    """The JSON file that describes a folder of this `kind`, if this release can read its format."""
    if not path.is_file():
        reason = f"it has no {path.name}" if path.parent.is_dir() else "there is no such folder"
        raise UserError(f"{path.parent} is not a {kind}: {reason}")
    content = read_json(path)
    if not isinstance(content, dict) or not isinstance(content.get("format_version"), int):
        raise UserError(f"{path.parent} is not a {kind}: {path.name} has no format_version")
    check_version(path, content["format_version"], newest)
    return content


def check_version(path: Path | str, version: int, newest: int) -> None:
    if version > newest:
        raise UserError(f"{path} has format version {version} and this headgen reads up to {newest}; upgrade headgen")


class StagedFolder:
    """A folder built beside its final place, as `NAME.partial`, and then renamed into it. One process may at a time.

    `index` is the file that lists the folder's own files under "checksums". Other files that a user keeps there move
    into the new folder.
    """

    def __init__(self, final: Path, index: str) -> None:
        self.final = final.resolve()
        self.index = index
        if self.final.exists() and not self.final.is_dir():
            raise UserError(f"{final} is a file; choose a new or empty folder")
        if self.final == Path.cwd() or self.final.is_mount():
            kind = "the current folder" if self.final == Path.cwd() else "a mount point"
            raise UserError(f"{final} is {kind}, which can't be replaced whole; choose a folder inside it")
        self.path, self._old = (self.final.with_name(f"{self.final.name}.{end}") for end in ("partial", "replaced"))
        self._lock()
        try:
            self._recover()
            if self.final.exists() and any(self.final.iterdir()) and not self._listed_files(self.final):
                raise UserError(f"{final} holds other files and no {index} of headgen's; choose a new or empty folder")
            self.path.mkdir(exist_ok=True)
        except (UserError, OSError):
            self.release()
            raise

    def publish(self) -> None:
        """Put the index and the files that it lists in the final place."""
        listed = self._listed_files(self.path)
        for name in sorted(listed - self._listed_files(self.final)):
            if (self.final / name).exists():
                raise UserError(f"{self.final / name} would be overwritten; move it away and run the command again")
        for entry in list(self.path.iterdir()):
            if entry.name not in listed:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
        if self.final.exists():
            shutil.copymode(self.final, self.path)
            self.final.rename(self._old)
        self.path.rename(self.final)
        self._recover()
        self.release()

    def release(self) -> None:
        """Let another process write the folder. What was built stays for it."""
        if self._held.is_locked:
            self._held.release(force=True)
            Path(self._held.lock_file).unlink(missing_ok=True)

    def _lock(self) -> None:
        from filelock import FileLock, Timeout  # It is slow to import, and only writers need it.

        self.final.parent.mkdir(parents=True, exist_ok=True)
        self._held = FileLock(f"{self.path}.lock", is_singleton=True)
        try:
            self._held.acquire(blocking=False)
        except Timeout:
            raise UserError(f"another run is writing {self.final}; wait for it, or choose another --out") from None

    def _listed_files(self, folder: Path) -> set[str]:
        content = read_json(folder / self.index) if (folder / self.index).is_file() else None
        if isinstance(content, dict) and {"format_version", "checksums"} <= content.keys():
            return {self.index, *content["checksums"]}
        return set()

    def _recover(self) -> None:
        """Finish or undo a `publish`. It can be killed at any step, and then be called again."""
        if not self._old.exists():
            return
        listed = self._listed_files(self._old)
        if not listed and any(self._old.iterdir()):
            raise UserError(f"{self._old} is in the way, as headgen needs that name; rename it")
        if not self.final.exists():
            self._old.rename(self.final)
            return
        # The index goes last, because it alone tells the user's files from ours.
        for entry in sorted(self._old.iterdir(), key=lambda entry: entry.name == self.index):
            entry.unlink() if entry.name in listed else entry.rename(self.final / entry.name)
        self._old.rmdir()
