"""`headgen fetch`."""

import logging
from typing import Annotated

import typer

logger = logging.getLogger(__name__)


def fetch(
    model: Annotated[str, typer.Argument(metavar="best|BUNDLE", help="The model to make ready.")] = "best",
) -> None:
    """Download and convert a model's weights, once. best brings those of the model checker too."""
    from headgen_plugin.desk.bundle.folder import Bundle
    from headgen_plugin.desk.engine.t5_cache import T5Source
    from headgen_plugin.desk.hub import PINNED
    from headgen_plugin.desk.stages.check.checker import MODEL

    bundle = Bundle(model)
    sources = [bundle.t5_source] * (bundle.engine == "t5") + [T5Source(MODEL)] * (model == "best")
    names = {source.pretrained for source in sources if not source.is_converted()} & PINNED.keys()
    if size := sum(PINNED[name].gigabytes for name in names):
        logger.info("This downloads up to %.1f GB, and then makes smaller 8-bit copies.", size)
    for folder in dict.fromkeys(source.converted()[0] for source in sources):
        logger.info("Ready: %s", folder)
    if not sources:
        logger.info("%s has nothing to fetch.", model)
