"""The files of a pretrained model, from a folder or from Hugging Face."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from headgen_plugin.errors import UserError


def require_t5_extra() -> None:
    if not all(map(find_spec, ("transformers", "peft"))):
        raise UserError("T5 models need the t5 extra; in headgen's folder, run: pip install '.[t5]'")


def model_folder(model: str, files: Sequence[str]) -> Path:
    """A folder that holds `files`, given as globs. The network is used only for what isn't cached yet."""
    folder: Path | None = Path(model)
    if not Path(model).is_dir():
        require_t5_extra()
        folder = _cached(model)
        if folder is None or _missing(folder, files):
            folder = download(model, ["config.json", *files])
    assert folder is not None
    if missing := _missing(folder, files):
        raise UserError(f"{model} has no {missing[0]}; choose a T5-family model with safetensors weights")
    return folder


def _missing(folder: Path, files: Sequence[str]) -> list[str]:
    return [pattern for pattern in files if not any(folder.glob(pattern))]


def _cached(model: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        path = try_to_load_from_cache(model, "config.json")
    except ValueError as error:
        raise UserError(f"{model} is neither a folder nor a model's name on Hugging Face") from error
    return Path(path).parent if isinstance(path, str) else None


def download(model: str, files: Sequence[str], ignore: Sequence[str] = ()) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(model, allow_patterns=list(files), ignore_patterns=list(ignore)))
    except Exception as error:  # The hub's client passes on whatever its HTTP library raises.
        raise UserError(
            f"can't download {model} from Hugging Face ({type(error).__name__}); check the name and the network. "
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
