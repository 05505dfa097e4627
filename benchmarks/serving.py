"""Load test of `headgen serve` on loopback: many clients at once, against one.

    python benchmarks/serving.py --model fast

Every request is one article under an id of its own. An answer is mixed up unless it has that id, and the headline that
the same article got when it was sent alone. The status is 1 if any target is missed.
"""

import argparse
import http.client
import json
import os
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NamedTuple

from prometheus_client.parser import text_string_to_metric_families

from headgen_plugin.desk.corpus.readers import read_articles

ROOT = Path(__file__).resolve().parent.parent
LEAST_RATIO = 2.0
MOST_GROWTH = 1.1
STAGES = 4


class Reply(NamedTuple):
    number: int
    status: int
    id: str | None
    headline: str | None
    seconds: float


@contextmanager
def running_server(model: str, *flags: str) -> Iterator[str]:
    """The address of a new server on a free port of the loopback interface."""
    command = [sys.executable, "-m", "headgen_plugin", "serve", "--model", model, "--port", "0", *flags]
    environment = {name: value for name, value in os.environ.items() if name != "HEADGEN_API_KEY"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            line = server.stdout.readline() if server.stdout else ""
            if not line:
                raise SystemExit(server.wait())
            yield line.strip().rpartition("//")[2]
        finally:
            server.terminate()


def post(address: str, body: dict[str, Any]) -> dict[str, Any]:
    with closing(http.client.HTTPConnection(address)) as connection:
        connection.request("POST", "/v1/headlines", json.dumps(body).encode(), {"Content-Type": "application/json"})
        return json.load(connection.getresponse())


class Load:
    """The clients use http.client, which takes far less of the machine from the server than other libraries do."""

    def __init__(self, address: str, articles: list[str], max_chars: int) -> None:
        self.address = address
        self.articles = articles
        self.max_chars = max_chars

    def send(self, numbers: range, clients: int) -> tuple[list[Reply], float]:
        """The answers, and the seconds that they took together."""
        waiting: SimpleQueue[int | None] = SimpleQueue()
        for number in [*numbers, *[None] * clients]:
            waiting.put(number)
        started = time.perf_counter()
        with ThreadPoolExecutor(clients) as pool:
            answers = [answer for got in pool.map(self._client, [waiting] * clients) for answer in got]
        return answers, time.perf_counter() - started

    def metrics(self) -> dict[str, float]:
        with closing(http.client.HTTPConnection(self.address)) as connection:
            connection.request("GET", "/metrics")
            families = text_string_to_metric_families(connection.getresponse().read().decode())
        return {sample.name: sample.value for family in families for sample in family.samples}

    def _client(self, waiting: SimpleQueue[int | None]) -> list[Reply]:
        with closing(http.client.HTTPConnection(self.address)) as connection:
            return [self._ask(connection, number) for number in iter(waiting.get, None)]

    def _ask(self, connection: http.client.HTTPConnection, number: int) -> Reply:
        article = {"id": str(number), "article": self.articles[number % len(self.articles)]}
        body = json.dumps({"articles": [article], "max_chars": self.max_chars}).encode()
        started = time.perf_counter()
        try:
            connection.request("POST", "/v1/headlines", body, {"Content-Type": "application/json"})
            response = connection.getresponse()
            status, content = response.status, response.read()
        except (OSError, http.client.HTTPException):
            connection.close()
            status = 0
        result = json.loads(content)["results"][0] if status == 200 else {}
        return Reply(number, status, result.get("id"), result.get("headline"), time.perf_counter() - started)


def distinct(texts: list[str], count: int, start: int = 0) -> list[str]:
    """The texts in turn, each time with another first sentence, since a model remembers its last few openings."""
    return [texts[n % len(texts)].replace(". ", f" in zone {n}. ", 1) for n in range(start, start + count)]


def report(name: str, answers: list[Reply], seconds: float) -> float:
    percentiles = statistics.quantiles([1000 * answer.seconds for answer in answers], n=100)
    rate = len(answers) / seconds
    print(
        f"{name}: {len(answers)} requests, {rate:.1f}/s, median {percentiles[49]:.0f} ms, 99% {percentiles[98]:.0f} ms"
    )
    return rate


def measure(load: Load, clients: int, requests: int) -> bool:
    count = len(load.articles)
    # This also fills the server's caches, so that neither side is timed cold.
    expected = [answer.headline for answer in load.send(range(count), 1)[0]]
    alone: list[Reply] = []
    together: list[Reply] = []
    alone_seconds = together_seconds = searches = 0.0
    memory = []
    # The two loads take turns, so that a machine whose speed drifts slows both.
    for stage in range(STAGES):
        answers, seconds = load.send(range(count), 1)
        alone, alone_seconds = alone + answers, alone_seconds + seconds
        before = load.metrics()
        answers, seconds = load.send(range(requests * stage // STAGES, requests * (stage + 1) // STAGES), clients)
        together, together_seconds = together + answers, together_seconds + seconds
        after = load.metrics()
        searches += after["headgen_batch_articles_count"] - before["headgen_batch_articles_count"]
        memory.append(after["process_resident_memory_bytes"] / 2**20)

    single = report("1 client", alone, alone_seconds)
    ratio = report(f"{clients} clients", together, together_seconds) / single
    errors = Counter(answer.status for answer in alone + together if answer.status != 200)
    mixed = sum(
        (answer.id, answer.headline) != (str(answer.number), expected[answer.number % count])
        for answer in alone + together
        if answer.status == 200
    )
    print(f"ratio: {ratio:.2f} (target {LEAST_RATIO}), at {len(together) / searches:.1f} articles a search")
    print(f"errors: {errors.total()}", *(f"({n} of status {status})" for status, n in errors.items()))
    print(f"mix-ups: {mixed}, among {len(set(expected))} different headlines")
    print("memory after each quarter:", ", ".join(f"{size:.0f} MiB" for size in memory))
    return ratio >= LEAST_RATIO and not errors and not mixed and memory[-1] <= MOST_GROWTH * max(memory[:2])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="fast", help="fast, best or a bundle's folder")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--requests", type=int, default=2000)
    parser.add_argument("--max-chars", type=int, default=60)
    parser.add_argument("--batch-size", help="passed to the server")
    parser.add_argument("--articles", type=Path, nargs="+", default=sorted((ROOT / "examples").glob("*.jsonl")))
    args = parser.parse_args()
    texts = [article.text for article in read_articles(args.articles)]
    articles = distinct(texts, max(len(texts), 100))
    with running_server(args.model, *(["--batch-size", args.batch_size] if args.batch_size else [])) as address:
        met = measure(Load(address, articles, args.max_chars), args.clients, args.requests)
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
