"""A bundle's layout, and checked access to one."""

from pathlib import Path

from headgen_plugin.desk.inputs.pipeline import PIPELINE_FILES, checked_pipeline
from headgen_plugin.errors import UserError
from headgen_plugin.files import fingerprint, read_versioned, verify

FORMAT_VERSION = 2
INDEX = "bundle.json"
WEIGHTS = "model.safetensors"
CARD = "README.md"
MODEL_FILES = (*PIPELINE_FILES, WEIGHTS)
"""Those of a bundle with Doc2Vec."""
REMEDY = "restore it or export the bundle again"
BUILT_IN = Path(__file__).parents[2] / "builtin"
BUILT_IN_NAMES = ("fast", "best")


class Bundle:
    """`model` is a folder, or the name of a built-in model. A folder with such a name is given as `./fast`."""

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
        verify(self.folder, index["checksums"], [WEIGHTS], REMEDY)
        self.arch: str = index["arch"]
        self.config: dict[str, object] = index["config"]
        self.weights_file = self.folder / WEIGHTS
        checksums = [index["checksums"][name] for name in (*self.pipeline.files, WEIGHTS)]
        self.fingerprint = fingerprint([self.config, *checksums])
        """Of all that decides a headline, wherever the folder lies and whatever its card says."""
