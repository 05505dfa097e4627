"""A real server, whose model is held until the test has filled the queue. None depends on how long anything takes."""

import json
import time
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import pytest

from headgen_plugin.desk.serving import limits
from tests.bundle.stored import ARTICLES, HEADLINES, headliner

PATIENCE = 120


class Clients:
    def __init__(self, url, stack):
        self.address, self.stack = url.removeprefix("http://"), stack

    def connect(self):
        return self.stack.enter_context(closing(HTTPConnection(self.address, timeout=PATIENCE)))

    def send(self, *ids, article="", **options):
        """A connection whose answer is yet to be read."""
        return self.post("/v1/headlines", {"articles": [{"id": id, "article": article} for id in ids], **options})

    def post(self, path, body):
        connection = self.connect()
        connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
        return connection

    def get(self, path):
        with closing(self.connect()) as connection:
            connection.request("GET", path)
            return connection.getresponse().read().decode()

    def health(self):
        with closing(self.connect()) as connection:
            connection.request("GET", "/healthz")
            response = connection.getresponse()
            return response.status, json.load(response)

    def wait_for(self, metric):
        deadline = time.monotonic() + PATIENCE
        while metric not in self.get("/metrics"):
            assert time.monotonic() < deadline
            time.sleep(0.02)


@pytest.fixture
def busy(serve, gate):
    """Starts a server whose model is held on a first request."""

    def start(**settings):
        clients = Clients(serve(**settings), stack)
        clients.send("first")
        assert gate.entered.wait(PATIENCE)
        return clients

    with ExitStack() as stack:
        yield start


def results(connection):
    return [(result["id"], result["headline"]) for result in json.load(connection.getresponse())["results"]]


def test_waiting_requests_share_searches_and_each_gets_its_own_answer(busy, gate):
    clients = busy(batch_size=5)
    waiting = []
    for number, article in enumerate(ARTICLES):
        waiting.append(clients.send(number, article=article, max_chars=20 if number in (1, 4) else 50))
        clients.wait_for(f"headgen_queued_articles {number + 1}.0")
    gate.opened.set()
    answers = [results(connection) for connection in waiting]
    assert gate.batches == [["first"], ["0", "2", "3", "5", "6"], ["1", "4"], ["7"]]
    expected = list(HEADLINES)
    for number in 1, 4:
        expected[number] = headliner().write(ARTICLES[number], max_chars=20).headline
    assert expected != HEADLINES
    assert answers == [[(str(number), headline)] for number, headline in enumerate(expected)]


def test_a_full_lane_is_refused_at_once_and_then_recovers(busy, gate, monkeypatch):
    monkeypatch.setattr(limits, "QUEUED_ARTICLES", 12)
    clients = busy()
    waiting = [clients.send(*range(count)) for count in (8, 3)]
    clients.wait_for("headgen_queued_articles 11.0")
    refusal = clients.send("a", "b").getresponse()
    assert (refusal.status, refusal.headers["Retry-After"]) == (429, "1")
    assert "queue of 12 articles" in json.load(refusal)["detail"]
    assert clients.health() == (200, {"status": "ok"})
    waiting.append(clients.send("last"))
    clients.wait_for("headgen_queued_articles 12.0")
    assert clients.health() == (200, {"status": "busy"})
    gate.opened.set()
    assert [len(results(connection)) for connection in waiting] == [8, 3, 1]
    assert results(clients.send("a", "b")) == [("a", ""), ("b", "")]


def test_a_small_request_is_answered_while_large_ones_run_and_fill_their_lane(serve, gate):
    with ExitStack() as stack:
        clients = Clients(serve(), stack)
        clients.send(*range(16))
        assert gate.entered.wait(PATIENCE)
        for _ in range(4):
            clients.send(*range(64))
        clients.wait_for("headgen_queued_articles 256.0")
        assert clients.send(*range(9)).getresponse().status == 429
        assert results(clients.send("free", article=ARTICLES[0], max_chars=50)) == [("free", HEADLINES[0])]
        assert clients.health() == (200, {"status": "ok"})


def test_a_words_check_waits_for_no_search(busy):
    clients = busy()
    clients.send(*range(9))
    clients.wait_for("headgen_running_articles 10.0")
    pairs = [{"article": ARTICLES[0], "headline": HEADLINES[0]}] * limits.ARTICLES
    assert results(clients.post("/v1/checks", {"articles": pairs}))[-1] == ("64", HEADLINES[0])


def test_a_search_stops_only_when_all_of_its_clients_have_left(serve, gate):
    with ExitStack() as stack:
        clients = Clients(serve(), stack)
        first = clients.send("first")
        assert gate.entered.wait(PATIENCE)
        leaving, staying = clients.send("leaving"), clients.send("staying")
        clients.wait_for("headgen_queued_articles 2.0")
        first.close()
        clients.wait_for("headgen_running_articles 2.0")
        leaving.close()
        clients.wait_for('status="499"} 2.0')
        gate.opened.set()
        assert results(staying) == [("staying", "")]


def test_a_model_that_has_hung_fails_the_health_check(serve, gate, monkeypatch):
    with ExitStack() as stack:
        clients = Clients(serve(), stack)
        hung = clients.send("hung")
        assert gate.entered.wait(PATIENCE)
        monkeypatch.setattr(limits, "STALL_SECONDS", 0)
        assert clients.health() == (503, {"status": "stalled"})
        gate.opened.set()
        assert results(hung) == [("hung", "")]
        clients.wait_for("headgen_running_articles 0.0")
        assert clients.health() == (200, {"status": "ok"})


def test_too_many_open_requests_are_refused(busy, gate, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_REQUESTS", 2)
    clients = busy()
    second = clients.send("second")
    clients.wait_for("headgen_queued_articles 1.0")
    assert clients.send("third").getresponse().status == 429
    assert clients.health() == (200, {"status": "busy"})
    gate.opened.set()
    assert results(second) == [("second", "")]
    assert results(clients.send("third")) == [("third", "")]


def test_a_client_that_leaves_gives_up_its_place(busy, gate, caplog):
    clients = busy()
    leaving = clients.send("gone", "too")
    clients.wait_for("headgen_queued_articles 2.0")
    leaving.close()
    clients.wait_for('status="499"')
    staying = clients.send("staying")
    gate.opened.set()
    assert results(staying) == [("staying", "")]
    assert gate.batches == [["first"], ["staying"]]
    assert [record for record in caplog.records if record.levelname == "ERROR"] == []


def test_a_fault_on_one_article_fails_only_its_own_request(busy, gate):
    clients = busy()
    bad, good = clients.send("poison"), clients.send("good", article=ARTICLES[0])
    clients.wait_for("headgen_queued_articles 2.0")
    gate.opened.set()
    assert bad.getresponse().status == 500
    assert results(good) == [("good", headliner().write(ARTICLES[0]).headline)]
    assert sorted(gate.batches[1]) == ["good", "poison"]


@pytest.mark.parametrize(("length", "status"), [(100_000_000, 413), (100, 408)])
def test_a_body_that_never_comes_is_not_waited_for(length, status, busy, monkeypatch):
    clients = busy()
    monkeypatch.setattr(limits, "BODY_SECONDS", 0.01)
    connection = clients.connect()
    connection.request("POST", "/v1/headlines", b"{", {"Content-Type": "application/json", "Content-Length": length})
    assert connection.getresponse().status == status
