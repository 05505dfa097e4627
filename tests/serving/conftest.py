import socket
import threading
from contextlib import ExitStack

import pytest
import uvicorn

from headgen_plugin import Headliner
from headgen_plugin.desk.serving.app import create_app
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
    """Holds the model in its first search, so that a test decides what waits behind it."""

    def __init__(self):
        self.entered, self.opened = threading.Event(), threading.Event()
        self.batches = []


@pytest.fixture
def gate(monkeypatch, serve):
    gate, write_batch = Gate(), Headliner.write_batch

    def held(self, articles, options):
        gate.batches.append([article.id for article in articles])
        gate.entered.set()
        gate.opened.wait()
        if any(article.id == "poison" for article in articles):
            raise RuntimeError("a fault in the search")
        return write_batch(self, articles, options)

    monkeypatch.setattr(Headliner, "write_batch", held)
    yield gate
    gate.opened.set()
