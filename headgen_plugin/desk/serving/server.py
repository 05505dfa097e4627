"""Starting the server: the port and the key are checked first, and the model is warm before the first request."""

import logging
import os
from contextlib import nullcontext
from ipaddress import ip_address
from pathlib import Path

from headgen_plugin.desk.bundle.folder import resolve_model
from headgen_plugin.desk.house.style import HouseStyle, StyleSource
from headgen_plugin.desk.serving.app import create_app
from headgen_plugin.desk.serving.listening import bind, run_server
from headgen_plugin.desk.serving.loading import Loader
from headgen_plugin.desk.serving.processes import worker_processes
from headgen_plugin.errors import UserError

KEY_VARIABLE = "HEADGEN_API_KEY"
logger = logging.getLogger(__name__)


def serve(
    model: str,
    host: str,
    port: int,
    *,
    bf16: bool,
    batch_size: int,
    int8: bool = False,
    checker: str = "auto",
    device: str = "cpu",
    workers: int = 1,
    style: StyleSource = None,
) -> None:
    key, house = _api_key(), None if style is None else HouseStyle.load(style)
    with bind(host, port) as listener:
        loader = Loader(str(resolve_model(model)), bf16, int8, checker, device)
        with nullcontext(loader.load()) if workers == 1 else worker_processes(loader, workers) as loaded:
            app = create_app(
                loaded, api_key=key, batch_size=batch_size, style=house, model=Path(loader.model).resolve().name
            )
            if key is None and not ip_address(listener.getsockname()[0]).is_loopback:
                logger.warning(
                    "Anyone who can reach this machine can use the model; set %s to ask for a key.", KEY_VARIABLE
                )
            run_server(app, listener, app.state.service.stop)


def _api_key() -> str | None:
    key = os.environ.get(KEY_VARIABLE)
    # An empty key is most likely a secret that failed to load, which mustn't leave the server open.
    if key is not None and not (key and all("!" <= character <= "~" for character in key)):
        raise UserError(f"{KEY_VARIABLE} must be visible ASCII characters with no space; mend it, or unset it")
    return key
