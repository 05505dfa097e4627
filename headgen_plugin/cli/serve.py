"""`headgen serve`."""

from typing import Annotated

import typer

from headgen_plugin.cli.write import BatchSize, Bf16, Checker, Device, Int8, Model, Style
from headgen_plugin.desk.bundle import BATCH_SIZE

Host = Annotated[str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")]
Port = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="0 takes any free port.")]
Workers = Annotated[int, typer.Option(min=1, metavar="N", help="Processes that run the model, each with a copy.")]


def serve(
    model: Model = "auto",
    host: Host = "127.0.0.1",
    port: Port = 8000,
    bf16: Bf16 = False,
    batch_size: BatchSize = BATCH_SIZE,
    int8: Int8 = False,
    checker: Checker = "auto",
    device: Device = "cpu",
    workers: Workers = 1,
    style: Style = None,
) -> None:
    """Serve the HTTP API and the editor's page. If HEADGEN_API_KEY is set, requests need that key."""
    from headgen_plugin.desk.serving.server import serve

    serve(
        model,
        host,
        port,
        bf16=bf16,
        batch_size=batch_size,
        int8=int8,
        checker=checker,
        device=device,
        workers=workers,
        style=style,
    )
