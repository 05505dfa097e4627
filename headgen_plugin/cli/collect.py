"""`headgen collect`."""

from pathlib import Path
from typing import Annotated

import typer


def collect(
    log: Annotated[Path, typer.Argument(metavar="GENERATE_OUTPUT", help="What fairseq-generate printed; - for stdin.")],
    data: Annotated[Path, typer.Option("--data", metavar="DATA", help="The data directory that it read.")],
    split: Annotated[str | None, typer.Option(help="Its --gen-subset.  [default: as its log says, or test]")] = None,
) -> None:
    """Print fairseq-generate's headlines as plain text, one a line, in the input's order."""
    from headgen_plugin.lab.evaluation.collect import collect
    from headgen_plugin.lab.stock.pipeline import is_stock

    size_of = None
    if is_stock(data):
        from headgen_plugin.tasks.stock import StockFolder  # Only fairseq reads its files, and it is slow to import.

        size_of = StockFolder(data).size
    for headline in collect(log, data, split, size_of):
        print(headline)
