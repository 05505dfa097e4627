"""A sentence-transformers model as the sentence encoder. Its files travel in one archive, so a bundle carries it."""

import shutil
from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile, ZipInfo

import numpy as np

from headgen_plugin.desk.hub import download, quiet_transformers
from headgen_plugin.errors import UserError
from headgen_plugin.files import read_json

ARCHIVE_FILE = "sentence-encoder.zip"
MODULES_FILE = "modules.json"
SUFFIXES = (".json", ".txt", ".model", ".safetensors")
"""Settings, vocabularies and weights. A pickle or a program is neither packed nor unpacked."""


def require_encoders_extra() -> None:
    if not find_spec("sentence_transformers"):
        raise UserError(
            "this sentence encoder needs the encoders extra; in headgen's folder, run: pip install '.[encoders]'"
        )


def model_files(model: str) -> dict[str, Path]:
    """A model's files by their names within it. A name without an owner is one of sentence-transformers' own."""
    require_encoders_extra()
    folder = Path(model)
    if not folder.is_dir():
        name = model if "/" in model else f"sentence-transformers/{model}"
        folder = download(name, [f"*{suffix}" for suffix in SUFFIXES], ignore=["onnx/*", "openvino/*"])
    files = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.suffix in SUFFIXES}
    if MODULES_FILE not in files or not any(name.endswith(".safetensors") for name in files):
        raise UserError(f"{model} isn't a sentence-transformers model with safetensors weights; choose one that is")
    return files


def pack(model: str, folder: Path) -> None:
    with ZipFile(folder / ARCHIVE_FILE, "w") as archive:
        for name, path in model_files(model).items():
            # A bare ZipInfo has a fixed date, so the same model always gives the same fingerprint.
            with path.open("rb") as source, archive.open(ZipInfo(name), "w", force_zip64=True) as target:
                shutil.copyfileobj(source, target)


class TransformerEncoder:
    def __init__(self, folder: Path) -> None:
        self.archive = folder / ARCHIVE_FILE

    def encode(self, sentences: Sequence[str]) -> np.ndarray:
        """[sentences, dim] in float16."""
        return self._model.encode(list(sentences), show_progress_bar=False).astype(np.float16)

    @cached_property
    def _model(self) -> Any:
        require_encoders_extra()
        from sentence_transformers import SentenceTransformer

        self._unpacked = TemporaryDirectory()  # The weights stay mapped from it.
        folder = Path(self._unpacked.name)
        try:
            with ZipFile(self.archive) as archive:
                archive.extractall(folder, [name for name in archive.namelist() if name.endswith(SUFFIXES)])
            for module in read_json(folder / MODULES_FILE):
                if not module["type"].startswith("sentence_transformers.") or not _inside(folder, module["path"]):
                    raise ValueError(f"its module {module['type']} isn't a plain part of sentence-transformers")
            with quiet_transformers():
                return SentenceTransformer(str(folder), local_files_only=True, model_kwargs={"use_safetensors": True})
        except (BadZipFile, KeyError, OSError, RuntimeError, TypeError, ValueError) as error:
            raise UserError(f"can't load the sentence encoder ({error}); choose another --encoder") from error


def _inside(folder: Path, name: str) -> bool:
    return (folder / name).resolve().is_relative_to(folder.resolve())
