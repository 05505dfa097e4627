import gzip
import json
import os
import resource
import signal
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest

from headgen_plugin import Headliner
from tests.bundle.stored import ARTICLES, BUNDLE, HEADLINES, headgen

MEGABYTE = 10**6


def post(address, body, **headers):
    headers = {"Content-Type": "application/json", "Authorization": "Bearer test-key"} | headers
    with closing(HTTPConnection(address, timeout=120)) as connection:
        connection.request("POST", "/v1/headlines", body, headers)
        response = connection.getresponse()
        return response.status, json.load(response)


def test_the_command_serves_on_loopback_and_survives_outsized_input_in_2_gb():
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2000 * MEGABYTE, 2000 * MEGABYTE))
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A test run in the background would pass on that it is ignored.

    with subprocess.Popen(
        [sys.executable, "-m", "headgen_plugin", "serve", "--model", BUNDLE, "--port", "0"],
        env=os.environ | {"HEADGEN_API_KEY": "test-key"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=cap,
    ) as server:
        try:
            address = server.stdout.readline().strip().removeprefix("Serving on http://")
            assert address.startswith("127.0.0.1:")
            refusals = [
                post(address, b"{}", Authorization=""),
                post(address, (b" " * MEGABYTE for _ in range(100))),  # In chunks, with no length to go by.
                post(address, json.dumps({"articles": ["x" * 10 * MEGABYTE]})),
                post(address, '{"articles":' + "[" * 10_000 + "]" * 10_000 + "}"),
                post(address, gzip.compress(b" " * 10 * MEGABYTE) * 300, **{"Content-Encoding": "gzip"}),
            ]
            _, answer = post(address, json.dumps({"articles": [ARTICLES[0], "x" * MEGABYTE], "max_chars": 50}))
        finally:
            server.send_signal(signal.SIGINT)
        assert server.communicate() == ("", "")
    assert [status for status, _ in refusals] == [401, 413, 413, 422, 415]
    assert "over 1,048,576 bytes" in refusals[1][1]["detail"]
    assert "recursion limit" in refusals[3][1]["detail"]
    assert answer["results"][0]["headline"] == HEADLINES[0]
    assert any(warning.startswith("article_cut") for warning in answer["results"][1]["warnings"])


def test_a_port_in_use_is_found_before_the_model_loads(monkeypatch):
    monkeypatch.delattr(Headliner, "load")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "choose another --port" in headgen("serve", "--port", taken.getsockname()[1], status=2).err


@pytest.mark.parametrize("key", ["", "two words", "clé"])
def test_a_key_that_no_client_could_send_is_refused(key, monkeypatch):
    monkeypatch.setenv("HEADGEN_API_KEY", key)
    monkeypatch.delattr(Headliner, "load")
    assert "HEADGEN_API_KEY must be visible ASCII" in headgen("serve", "--port", 0, status=2).err
