"""The files of a pretrained model, from a folder or from Hugging Face."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from headgen_plugin.errors import UserError
from headgen_plugin.files import read_json

logger = logging.getLogger(__name__)


class Pinned(NamedTuple):
    revision: str
    gigabytes: float


PINNED = {
    "google/flan-t5-small": Pinned("0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab", 0.3),
    "google/flan-t5-base": Pinned("7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", 1.0),
    "google/flan-t5-large": Pinned("0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a", 3.1),
}
"""The commits that the built-in models were made with. A bundle or checkpoint that names none gets these."""
_WEIGHTS = "model*.safetensors*"
_SHARD_INDEX = "model.safetensors.index.json"


def pinned_revision(model: str) -> str:
    return PINNED[model].revision if model in PINNED else ""


def require_t5_extra() -> None:
    if not all(map(find_spec, ("transformers", "peft"))):
        raise UserError("T5 models need the t5 extra; in headgen's folder, run: pip install '.[t5]'")


def model_folder(model: str, files: Sequence[str], revision: str = "") -> Path:
    """A folder that holds `files`, given as globs. The network is used only for what isn't cached yet."""
    folder: Path | None = Path(model)
    if not Path(model).is_dir():
        revision = revision or pinned_revision(model)
        folder = _cached(model, revision)
        if folder is None or _missing(folder, files):
            if model in PINNED and _WEIGHTS in files:
                logger.info("Downloading %s from Hugging Face, once: %s GB.", model, PINNED[model].gigabytes)
            folder = download(model, ["config.json", *files], revision=revision)
    assert folder is not None
    if missing := _missing(folder, files):
        raise UserError(f"{model} has no {missing[0]}; choose a T5-family model with safetensors weights")
    return folder


def weights_folder(model: str, revision: str = "") -> Path:
    """A T5's config, vocabulary and weights. A cached model's folder is named after its commit."""
    return model_folder(model, ["config.json", "spiece.model", _WEIGHTS], revision)


def _missing(folder: Path, files: Sequence[str]) -> list[str]:
    if _WEIGHTS in files and (folder / _SHARD_INDEX).is_file():  # It arrives long before the shards that it lists.
        files = [*files, *sorted(set(read_json(folder / _SHARD_INDEX)["weight_map"].values()))]
    elif _WEIGHTS in files:
        files = [*files, "model.safetensors"]
    return [pattern for pattern in files if not any(folder.glob(pattern))]


def _cached(model: str, revision: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        path = try_to_load_from_cache(model, "config.json", revision=revision or None)
    except ValueError as error:
        raise UserError(f"{model} is neither a folder nor a model's name on Hugging Face") from error
    return Path(path).parent if isinstance(path, str) else None


def download(model: str, files: Sequence[str], ignore: Sequence[str] = (), revision: str = "") -> Path:
    from huggingface_hub import model_info, snapshot_download

    try:
        # Without the network this fails at once, where a download would retry, or settle for what it has cached.
        if revision:
            model_info(model, revision=revision)
        patterns = {"allow_patterns": list(files), "ignore_patterns": list(ignore)}
        return Path(snapshot_download(model, revision=revision or None, **patterns))  # type: ignore[call-overload]
    except Exception as error:  # The hub's client passes on whatever its HTTP library raises.
        remedy = (
            "run `headgen fetch best` when there is a network; `--model fast` and `--checker words` need none"
            if model in PINNED
            else "check the name and the network"
        )
        raise UserError(
            f"can't download {model} from Hugging Face ({type(error).__name__}); {remedy}. "
            "It is needed once, and is then cached under HF_HOME"
        ) from error


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Load a model without progress bars, and without warnings about weights that the caller checks or doesn't use."""
    from transformers import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
