import socket
import threading
from contextlib import ExitStack

import pytest
import uvicorn

from headgen_plugin import Headliner
from headgen_plugin.desk.serving.app import create_app
from headgen_plugin.desk.stages.effort import Effort
from tests.bundle.stored import headliner


@pytest.fixture
def serve():
    """Starts a real server for the stored model on a free loopback port, and gives its URL."""

    def start(**settings):
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        server = uvicorn.Server(uvicorn.Config(create_app(headliner(), **settings), log_config=None))
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "should_exit", True)
        return url

    with ExitStack() as stack:
        yield start


class Gate:
    """Holds the model in its searches, so that a test decides what waits behind them.

    An article with the id "free" isn't held, and one with the id "hung" takes no steps meanwhile.
    """

    def __init__(self):
        self.entered, self.opened = threading.Event(), threading.Event()
        self.batches = []


@pytest.fixture
def gate(monkeypatch, serve):
    gate, write_batch = Gate(), Headliner.write_batch

    def held(self, articles, options, effort=Effort()):
        gate.batches.append(ids := [article.id for article in articles])
        gate.entered.set()
        while ids != ["free"] and not gate.opened.wait(0.01):
            if ids != ["hung"]:
                effort.between_steps()
        if "poison" in ids:
            raise RuntimeError("a fault in the search")
        return write_batch(self, articles, options, effort)

    monkeypatch.setattr(Headliner, "write_batch", held)
    yield gate
    gate.opened.set()
