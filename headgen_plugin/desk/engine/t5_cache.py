"""The user's cache of converted T5 weights. Any folder in it may be deleted, and is then made again."""

import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from headgen_plugin.desk.engine.t5_layout import T5Layout
from headgen_plugin.desk.hub import pinned_revision, weights_folder
from headgen_plugin.files import checksum, fingerprint, read_json, read_versioned

FORMAT_VERSION = 1
INDEX = "converted.json"
logger = logging.getLogger(__name__)


def cache_folder() -> Path:
    return Path(os.environ.get("HEADGEN_CACHE") or user_cache_path("headgen"))


@dataclass(frozen=True)
class T5Source:
    """Where a T5's weights come from."""

    pretrained: str
    """A model's name on Hugging Face, or its folder. Empty if the bundle holds every weight."""
    revision: str = ""
    bundle: Path | None = None
    """A bundle's weights file, if that holds adapters or the whole model."""
    structure: Mapping[str, Any] | None = None
    """T5's config, if there is no `pretrained`."""

    def folder(self, int8: bool) -> Path:
        """Its name depends on all that decides the converted weights."""
        base = Path(self.pretrained)
        if self.pretrained and base.is_dir():
            origin = [checksum(path) for path in sorted(base.iterdir()) if path.suffix in (".json", ".safetensors")]
        else:
            origin = [self.pretrained, self.revision or pinned_revision(self.pretrained)]
        key = fingerprint([origin, self.bundle and checksum(self.bundle), FORMAT_VERSION])
        return cache_folder() / f"{base.name or 'bundle'}-{'int8' if int8 else 'float32'}-{key}"

    def is_converted(self, int8: bool = True) -> bool:
        return _is_whole(self.folder(int8))

    def converted(self, int8: bool = True) -> tuple[Path, T5Layout]:
        """The folder of converted weights, after downloading and converting them if need be."""
        folder = self.folder(int8)
        if not _is_whole(folder):
            from headgen_plugin.desk.engine.t5_convert import T5Weights, convert  # onnx is slow to import.

            base = weights_folder(self.pretrained, self.revision) if self.pretrained else None
            layout = T5Layout.of(read_json(base / "config.json") if base else self.structure or {})
            logger.info("Converting %s, once, into %s", self.pretrained or self.bundle, folder)
            convert(T5Weights(base, self.bundle), layout, folder, int8)
        return folder, T5Layout(**read_versioned(folder / INDEX, FORMAT_VERSION, "converted model")["layout"])


def _is_whole(folder: Path) -> bool:
    sizes = read_json(folder / INDEX)["sizes"] if (folder / INDEX).is_file() else {}
    return bool(sizes) and all((folder / n).is_file() and (folder / n).stat().st_size == s for n, s in sizes.items())
