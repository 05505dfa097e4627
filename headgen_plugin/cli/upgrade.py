"""`headgen upgrade`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

logger = logging.getLogger(__name__)


def upgrade(bundle: Annotated[Path, typer.Argument(metavar="BUNDLE", help="A bundle's folder.")]) -> None:
    """Add ONNX graphs to a bundle of an earlier release, so that it writes faster and without torch."""
    from headgen_plugin.lab.export.graphs import upgrade

    logger.info("%s %s.", bundle, "has graphs" if upgrade(bundle) else "is of an architecture that only torch runs")
