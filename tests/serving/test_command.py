import gzip
import json
import os
import resource
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from functools import cache
from http.client import HTTPConnection

import psutil
import pytest

from headgen_plugin import Headliner
from tests.bundle.stored import ARTICLES, headgen

MEGABYTE = 10**6
HEADERS = {"Content-Type": "application/json", "Authorization": "Bearer test-key"}
ORDINARY = json.dumps({"articles": ARTICLES, "max_chars": 50})
HEAVY = {"candidates": 10, "beam": 10, "max_tokens": 128, "min_chars": 298, "max_chars": 300, "require": list("abcde")}


@cache
def fast_headlines():
    return [result.headline for result in Headliner.load("fast").write_many(ARTICLES, max_chars=50)]


@contextmanager
def running(*flags):
    """The command's process, with at most 2 GB of memory, and its address."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (2000 * MEGABYTE, 2000 * MEGABYTE))
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A test run in the background would pass on that it is ignored.

    with subprocess.Popen(
        [sys.executable, "-m", "headgen_plugin", "serve", "--model", "fast", "--port", "0", *flags],
        env=os.environ | {"HEADGEN_API_KEY": "test-key"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=cap,
    ) as server:
        try:
            yield server, server.stdout.readline().strip().removeprefix("Serving on http://")
        finally:
            server.kill()


def send_heavy(address):
    """A connection whose request takes minutes, and has begun."""
    connection = HTTPConnection(address, timeout=120)
    connection.request("POST", "/v1/headlines", json.dumps({"articles": ARTICLES * 8, **HEAVY}), HEADERS)
    wait_for(address, "headgen_running_articles 2.0")
    return closing(connection)


def wait_for(address, metric):
    deadline = time.monotonic() + 120
    with closing(HTTPConnection(address, timeout=120)) as connection:
        while time.monotonic() < deadline:
            connection.request("GET", "/metrics", headers=HEADERS)
            if metric in (metrics := connection.getresponse().read().decode()):
                return metrics
            time.sleep(0.02)
    raise AssertionError(f"{metric} isn't in {metrics}")


def post(address, body, **headers):
    with closing(HTTPConnection(address, timeout=120)) as connection:
        connection.request("POST", "/v1/headlines", body, HEADERS | headers)
        response = connection.getresponse()
        return response.status, json.load(response)


def test_the_command_serves_on_loopback_and_survives_outsized_input_in_2_gb():
    with running() as (server, address):
        assert address.startswith("127.0.0.1:")
        refusals = [
            post(address, b"{}", Authorization=""),
            post(address, (b" " * MEGABYTE for _ in range(100))),  # In chunks, with no length to go by.
            post(address, json.dumps({"articles": ["x" * 10 * MEGABYTE]})),
            post(address, '{"articles":' + "[" * 10_000 + "]" * 10_000 + "}"),
            post(address, gzip.compress(b" " * 10 * MEGABYTE) * 300, **{"Content-Encoding": "gzip"}),
        ]
        _, answer = post(address, json.dumps({"articles": [ARTICLES[0], "x" * MEGABYTE], "max_chars": 50}))
        assert not any("libtorch" in mapped.path for mapped in psutil.Process(server.pid).memory_maps())
        server.send_signal(signal.SIGINT)
        assert server.communicate() == ("", "")
    assert [status for status, _ in refusals] == [401, 413, 413, 422, 415]
    assert "over 1,048,576 bytes" in refusals[1][1]["detail"]
    assert "recursion limit" in refusals[3][1]["detail"]
    assert answer["results"][0]["headline"] == fast_headlines()[0]
    assert any(warning.startswith("article_cut") for warning in answer["results"][1]["warnings"])


@pytest.mark.slow
def test_two_workers_answer_as_one_outlive_a_kill_and_stop_at_sigterm():
    def workers():
        return [child for child in psutil.Process(server.pid).children() if "spawn_main" in " ".join(child.cmdline())]

    with running("--workers", "2") as (server, address):
        with send_heavy(address):
            assert [result["headline"] for result in post(address, ORDINARY)[1]["results"]] == fast_headlines()
        metrics = wait_for(address, "headgen_running_articles 0.0")
        assert 'headgen_requests_total{route="/v1/headlines",status="200"} 1.0' in metrics
        assert 'process_resident_memory_bytes{worker="2"}' in metrics
        assert "can't spell" in post(address, json.dumps({"articles": ["A dam."], "require": ["a▁b"]}))[1]["detail"]

        with send_heavy(address) as heavy:
            workers()[0].kill()
            assert "A worker ended with status -9" in server.stderr.readline()
            assert post(address, ORDINARY)[0] == 200
            wait_for(address, "headgen_ready_workers 2.0")
            left = workers()
            server.terminate()
            refusal = heavy.getresponse()
            assert (refusal.status, json.load(refusal)) == (
                503,
                {"detail": "the server is stopping; try again shortly"},
            )
        assert server.communicate() == ("", "")  # The pipes close only when the workers, too, have ended.
        assert len(left) == 2


@pytest.mark.slow
def test_a_worker_s_mistake_in_loading_ends_the_command(tmp_path):
    assert "is not a bundle" in headgen("serve", "--port", 0, "--model", tmp_path, "--workers", 2, status=2).err


def test_a_port_in_use_is_found_before_the_model_loads(monkeypatch):
    monkeypatch.delattr(Headliner, "load")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "choose another --port" in headgen("serve", "--port", taken.getsockname()[1], status=2).err


@pytest.mark.parametrize("key", ["", "two words", "clé"])
def test_a_key_that_no_client_could_send_is_refused(key, monkeypatch):
    monkeypatch.setenv("HEADGEN_API_KEY", key)
    monkeypatch.delattr(Headliner, "load")
    assert "HEADGEN_API_KEY must be visible ASCII" in headgen("serve", "--port", 0, status=2).err
