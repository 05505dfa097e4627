"""`headgen export`."""

from pathlib import Path
from typing import Annotated

import typer


def export(
    checkpoints: Annotated[
        list[Path], typer.Argument(metavar="CHECKPOINT...", help="A checkpoint, or several of one run to average.")
    ],
    data: Annotated[Path, typer.Option("--data", metavar="DATA", help="The data directory that it was trained on.")],
    out: Annotated[Path, typer.Option(metavar="BUNDLE", help="The folder to write.")],
    half: Annotated[bool, typer.Option("--half", help="Store the weights as float16, at half the size.")] = False,
    select: Annotated[
        bool | None,
        typer.Option(
            help="Write from the sentences that hold the news, wherever they are, and not from the opening. English "
            "only. By default it is off, unless the model was fine-tuned from a bundle that has it."
        ),
    ] = None,
    plain: Annotated[
        bool | None,
        typer.Option(
            help="Fall back on the key sentence's main clause when none of the model's headlines is sound. It is for "
            "small English models that copy. By default it is as in the bundle that was fine-tuned, or else off."
        ),
    ] = None,
) -> None:
    """Turn a checkpoint into a bundle: one folder that `headgen write` can use anywhere."""
    from headgen_plugin.lab.export.export import export

    export(checkpoints, data, out, half=half, select=select, plain=plain)
