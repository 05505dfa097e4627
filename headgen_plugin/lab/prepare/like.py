"""`prepare --like`: the text pipeline that new data is to share."""

from pathlib import Path

from headgen_plugin.desk.bundle.folder import BUILT_IN_NAMES, INDEX, Bundle
from headgen_plugin.desk.inputs.pipeline import TextPipeline
from headgen_plugin.errors import UserError
from headgen_plugin.lab.prepare.directory import MANIFEST, DataDirectory


def open_pipeline(place: str) -> TextPipeline:
    """The text pipeline of a data directory or of a bundle."""
    if place in BUILT_IN_NAMES or Path(place, INDEX).is_file():
        return Bundle(place).pipeline
    if Path(place, MANIFEST).is_file():
        return DataDirectory(Path(place)).pipeline
    raise UserError(f"{place} is neither a data directory nor a bundle: it has no {MANIFEST} and no {INDEX}")
