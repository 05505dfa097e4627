"""Running a stage only if its inputs have changed."""

import logging
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from headgen_plugin.files import StagedFolder, checksum, fingerprint, read_json, write_json
from headgen_plugin.lab.prepare.directory import ENGLISH_FORMAT_VERSION, MANIFEST

logger = logging.getLogger(__name__)

PROGRESS = "stages.json"
KEY_VERSION = 1
"""Raising it has every stage run again, which would part trained models from their data."""


class PrepareStages:
    """The stages of one run. A stage is taken from a killed run or from the finished directory if it can be."""

    def __init__(self, staged: StagedFolder) -> None:
        self.staged = staged
        self.work = staged.path
        self.done: dict[str, dict[str, Any]] = {}
        self.checksums: dict[str, str] = {}
        self._changed = False
        indexes = [staged.final / MANIFEST, staged.path / PROGRESS]
        self._earlier = {path.parent: read_json(path) for path in indexes if path.is_file()}

    def run(self, name: str, inputs: Any, stage: Callable[[Path], Any]) -> Any:
        """Put the stage's files in the work folder, and return its result. `inputs` is all that they depend on."""
        key = fingerprint([KEY_VERSION, inputs])
        entry = self._reuse(name, key)
        logger.info("%s: %s", name, "already done" if entry else "running")
        self.done[name] = entry = entry or self._make(key, stage)
        self.checksums |= {file: checksum(self.work / file) for file in entry["files"]}
        # What a killed run did beyond this stage stays on record, in case this run is killed too.
        earlier = self._earlier.get(self.work, {"stages": {}, "checksums": {}})
        progress = {"stages": earlier["stages"] | self.done, "checksums": earlier["checksums"] | self.checksums}
        write_json(self.work / PROGRESS, progress)
        return entry["result"]

    def key(self, name: str) -> str:
        return self.done[name]["key"]

    def finish(self, description: dict[str, Any], version: int = ENGLISH_FORMAT_VERSION) -> None:
        """Publish this run's files. A directory that has them all is left alone, since a model may be reading it."""
        manifest = {"format_version": version, **description, "checksums": self.checksums, "stages": self.done}
        if not self._changed and manifest == self._earlier[self.staged.final]:
            shutil.rmtree(self.work)
        else:
            write_json(self.work / MANIFEST, manifest)
            self.staged.publish()

    def close(self) -> None:
        """The work folder stays if this run, or a killed one, finished a stage in it."""
        if not (self.work / PROGRESS).exists():
            shutil.rmtree(self.work, ignore_errors=True)
        self.staged.release()

    def _reuse(self, name: str, key: str) -> dict[str, Any] | None:
        for folder, index in self._earlier.items():
            entry = index.get("stages", {}).get(name)
            if not entry or entry["key"] != key:
                continue
            paths = [folder / file for file in entry["files"]]
            if all(path.is_file() and checksum(path) == index["checksums"][path.name] for path in paths):
                if folder == self.work:
                    self._changed = True
                else:
                    for path in paths:
                        _share(path, self.work / path.name)
                return entry
        return None

    def _make(self, key: str, stage: Callable[[Path], Any]) -> dict[str, Any]:
        self._changed = True
        # In a folder of its own, because a file in the work folder may be a link to one in the finished directory.
        scratch = self.work / "stage"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        result = stage(scratch)
        files = sorted(path.replace(self.work / path.name).name for path in list(scratch.iterdir()))
        return {"key": key, "files": files, "result": result}


def _share(source: Path, target: Path) -> None:
    target.unlink(missing_ok=True)
    try:
        target.hardlink_to(source)
    except OSError:  # The file system has no hard links.
        shutil.copyfile(source, target)


Stages = PrepareStages  # Its released name.
