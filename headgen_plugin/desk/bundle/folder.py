"""A bundle's layout, and checked access to one."""

import logging
from pathlib import Path
from typing import Any

from headgen_plugin.desk.engine.t5_cache import T5Source
from headgen_plugin.desk.inputs.pipeline import PIPELINE_FILES, checked_pipeline
from headgen_plugin.desk.stages.select import selector
from headgen_plugin.desk.syntax import parser
from headgen_plugin.errors import UserError
from headgen_plugin.files import checksum, fingerprint, read_versioned, verify

FORMAT_VERSION = 5
INDEX = "bundle.json"
WEIGHTS = "model.safetensors"
GRAPH_FILES = ("encode.onnx", "step.onnx")
"""They hold no weights: a cGRU's point into the weights file, and a T5's into the cache of converted weights."""
CARD = "README.md"
MODEL_FILES = (*PIPELINE_FILES, WEIGHTS)
"""Those of a bundle with Doc2Vec."""
REMEDY = "restore it or export the bundle again"
BUILT_IN = Path(__file__).parents[2] / "builtin"
BUILT_IN_NAMES = ("fast", "best")
logger = logging.getLogger(__name__)


class Bundle:
    """A trained model's folder, opened for reading.

    `model` is a folder, or the name of a built-in model. A folder with such a name is given as `./fast`.
    """

    def __init__(self, model: str | Path) -> None:
        self.folder = BUILT_IN / model if model in BUILT_IN_NAMES else Path(model)
        if not (self.folder / INDEX).is_file():
            reason = f"it isn't a folder with a {INDEX}" if self.folder.exists() else "there is no such folder"
            raise UserError(f"{self.folder} is not a bundle: {reason}; give fast, best or a folder from headgen export")
        index = read_versioned(self.folder / INDEX, FORMAT_VERSION, "bundle")
        for name, kind in ("arch", str), ("config", dict), ("checksums", dict):
            if not isinstance(index.get(name), kind):
                raise UserError(f"{self.folder / INDEX} is damaged: it has no {name}; export the bundle again")
        self.pipeline = checked_pipeline(self.folder, index["checksums"], REMEDY)
        self.engine: str | None = index.get("engine")
        """The kind of its graphs, "cgru" or "t5"; None if only torch can run it."""
        verify(self.folder, index["checksums"], [WEIGHTS, *(GRAPH_FILES if self.engine else ())], REMEDY)
        self.arch: str = index["arch"]
        self.config: dict[str, Any] = index["config"]
        self.selects: bool = index.get("select", False)
        """Whether the selector finds the passage. Otherwise it is the article's opening."""
        self.plain: bool = index.get("plain", False)
        """Whether the key sentence's main clause stands in when none of the model's headlines is sound."""
        self.weights_file = self.folder / WEIGHTS
        checksums = [index["checksums"][name] for name in (*self.pipeline.files, WEIGHTS)]
        self.opening_fingerprint = fingerprint([self.config, *checksums])
        """What `fingerprint` is when the model reads each article's opening, as it did before it had a selector."""
        if self.selects:
            checksums.append(checksum(selector.BUILT_IN / selector.WEIGHTS))
        self.fingerprint_without_plain = fingerprint([self.config, *checksums])
        if self.plain:
            checksums.append(checksum(parser.BUILT_IN / parser.WEIGHTS))
        self.fingerprint = fingerprint([self.config, *checksums])
        """Of all that decides a headline, wherever the folder lies and whatever its card says."""

    @property
    def t5_source(self) -> T5Source:
        config = self.config
        return T5Source(config["pretrained"], config.get("revision", ""), self.weights_file, config["structure"])


def resolve_model(model: str) -> str:
    """The model that "auto" stands for: best once it has been fetched, and until then fast. It never downloads."""
    if model != "auto":
        return model
    if Bundle("best").t5_source.is_converted():
        return "best"
    logger.info("Writing with fast. For truer headlines, run: headgen fetch best")
    return "fast"
