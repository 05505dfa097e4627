"""`headgen write`."""

import json
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from headgen_plugin.cli.reading import Encoding


def write(
    files: Annotated[list[Path], typer.Argument()],
    model: str = "fast",
    format: str = "text",
    encoding: Encoding = "utf-8",
) -> None:
    """Write a headline for each article."""
    from headgen_plugin import Headliner
    from headgen_plugin.corpus.readers import read_articles

    for result in Headliner.load(model).write_many(read_articles(files, encoding=encoding)):
        print(result.headline if format == "text" else json.dumps(asdict(result)), file=sys.stdout)
