"""Folders that are written whole or not at all, and checked when they are read."""

import hashlib
import json
import shutil
from collections.abc import Collection, Iterable, Mapping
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


def write_json(path: Path, value: Any) -> None:
    temporary = path.with_name(f"{path.name}.tmp")
    temporary.write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    temporary.replace(path)


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise UserError(f"{path} is damaged ({error}); restore it or make its folder again") from error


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
    """A folder built beside its final place, as `NAME.partial`, and then renamed into it.

    `index` is the file that lists the folder's own files under "checksums". Other files that a user keeps there move
    into the new folder.
    """

    def __init__(self, final: Path, index: str) -> None:
        self.final = final.resolve()
        self.index = index
        self.path = self.final.with_name(f"{self.final.name}.partial")
        self._old = self.final.with_name(f"{self.final.name}.replaced")
        if (self._old / index).exists():  # An earlier run was killed in the middle of `publish`.
            if self.final.exists():
                self._discard_old()
            else:
                self._old.rename(self.final)
        if self.final.exists() and any(self.final.iterdir()) and not self._own_files(self.final):
            raise UserError(f"{final} holds other files and no {index} of headgen's; choose a new or empty folder")
        self.path.mkdir(parents=True, exist_ok=True)

    def publish(self) -> None:
        if self.final.exists() and any(self.final.iterdir()):
            self.final.rename(self._old)
        self.path.replace(self.final)
        if self._old.exists():
            self._discard_old()

    def _own_files(self, folder: Path) -> Collection[str]:
        content = read_json(folder / self.index) if (folder / self.index).is_file() else {}
        return {self.index, *content["checksums"]} if "checksums" in content else ()

    def _discard_old(self) -> None:
        own = self._own_files(self._old)
        for entry in self._old.iterdir():
            if entry.name not in own:
                entry.rename(self.final / entry.name)
        shutil.rmtree(self._old)
