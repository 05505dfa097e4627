"""Starting the server: the port and the key are checked first, and the model is warm before the first request."""

import gc
import logging
import os
from ipaddress import ip_address

from headgen_plugin.desk.serving import limits
from headgen_plugin.desk.serving.listening import bind, run_server
from headgen_plugin.errors import UserError

KEY_VARIABLE = "HEADGEN_API_KEY"
logger = logging.getLogger(__name__)


def serve(model: str, host: str, port: int, *, bf16: bool, batch_size: int, int8: bool = False) -> None:
    key = _api_key()
    with bind(host, port) as listener:
        from headgen_plugin.desk.bundle.headliner import Headliner
        from headgen_plugin.desk.serving.app import create_app

        headliner = Headliner.load(model, bf16=bf16, int8=int8, search_bytes=limits.SEARCH_BYTES)
        headliner.write("The first article builds the indexes that every later one uses.")
        app = create_app(headliner, api_key=key, batch_size=batch_size)
        # Otherwise every full collection walks all of torch's objects, and each waiting request pays for it.
        gc.freeze()
        if key is None and not ip_address(listener.getsockname()[0]).is_loopback:
            logger.warning(
                "Anyone who can reach this machine can use the model; set %s to ask for a key.", KEY_VARIABLE
            )
        run_server(app, listener)


def _api_key() -> str | None:
    key = os.environ.get(KEY_VARIABLE)
    # An empty key is most likely a secret that failed to load, which mustn't leave the server open.
    if key is not None and not (key and all("!" <= character <= "~" for character in key)):
        raise UserError(f"{KEY_VARIABLE} must be visible ASCII characters with no space; mend it, or unset it")
    return key
