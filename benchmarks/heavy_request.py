"""What the heaviest request that the limits allow does to a server's other clients. It needs Linux.

python benchmarks/heavy_request.py --model fast
"""

import argparse
import http.client
import json
import statistics
import time

from serving import ROOT, Load, distinct, running_server

from headgen_plugin.desk.corpus.readers import read_articles
from headgen_plugin.desk.serving import limits

HEAVIEST = {
    "candidates": limits.CANDIDATES,
    "beam": limits.BEAM,
    "max_tokens": limits.MAX_TOKENS,
    "min_chars": limits.HEADLINE_CHARS - 2,
    "max_chars": limits.HEADLINE_CHARS,
    "require": ["harbour", "city council", "new report", "last week", "union"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", default="fast", help="fast, best or a bundle's folder")
    parser.add_argument("--requests", type=int, default=40, help="of one article each, alone and again beside it")
    args = parser.parse_args()
    articles = [article.text for article in read_articles(sorted((ROOT / "examples").glob("*.jsonl")))]
    with running_server(args.model) as address:
        load = Load(address, [], 60)

        def report(name: str, turn: int) -> float:
            load.articles = distinct(articles, args.requests, turn * args.requests * len(articles))
            answers = load.send(range(args.requests), 1)[0]
            assert all(answer.status == 200 for answer in answers)
            waits, memory = [answer.seconds for answer in answers], load.metrics()["process_resident_memory_bytes"]
            median = statistics.median(waits)
            print(
                f"{name}: median {1000 * median:.0f} ms, longest {1000 * max(waits):.0f} ms, {memory / 2**20:.0f} MiB"
            )
            return median

        report("Cold", 0)
        alone = report("Alone", 1)
        heavy, body = http.client.HTTPConnection(address), {"articles": articles[: limits.ARTICLES], **HEAVIEST}
        heavy.request("POST", "/v1/headlines", json.dumps(body).encode(), {"Content-Type": "application/json"})
        print(f"ratio: {report('Beside the heavy request', 2) / alone:.2f}")
        left, started = load.metrics()["headgen_queued_articles"], time.perf_counter()
        heavy.close()
        while load.metrics()["headgen_running_articles"]:
            time.sleep(0.01)
        print(
            f"Its client left with {left:.0f} articles waiting; work stopped in {time.perf_counter() - started:.2f} s"
        )


if __name__ == "__main__":
    main()
