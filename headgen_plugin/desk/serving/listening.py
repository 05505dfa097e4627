"""Taking a port, and serving on it."""

import socket
from collections.abc import Callable

import uvicorn
from fastapi import FastAPI

from headgen_plugin.desk.serving import limits
from headgen_plugin.errors import UserError


def bind(host: str, port: int) -> socket.socket:
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
    except (OSError, UnicodeError) as error:
        raise UserError(f"can't find the host {host!r}; give --host an address of this machine") from error
    # asyncio turns off Nagle's algorithm, which adds 40 ms to an answer, only if the socket names its protocol.
    listener = socket.socket(family, kind, protocol)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind(address)
    except OSError as error:
        listener.close()
        raise UserError(f"can't listen on {host}:{port} ({error.strerror}); choose another --port or --host") from error
    return listener


def run_server(app: FastAPI, listener: socket.socket, on_stop: Callable[[], None] = lambda: None) -> None:
    """Serve until stopped.

    `on_stop` is called in the event loop at Ctrl-C or SIGTERM, before the open requests are waited for.
    """

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            on_stop()
            await super().shutdown(sockets)

    listener.listen()
    address, port = listener.getsockname()[:2]
    print(f"Serving on http://{f'[{address}]' if ':' in address else address}:{port}", flush=True)
    # Only a client that is still sending or reading is left for uvicorn to cut off.
    patience = limits.STOP_SECONDS + 1
    Server(uvicorn.Config(app, log_level="warning", server_header=False, timeout_graceful_shutdown=patience)).run(
        [listener]
    )
