"""Time and memory at two sizes of corpus: python benchmarks/scale.py CORPUS WORK_DIR [SMALL LARGE].

CORPUS is repeated, under new ids, up to 5,000 and 50,000 articles. `prepare` is run `--like fast`, which leaves out
what is learned from a bounded sample: the subwords and Doc2Vec. It needs Linux or macOS.
"""

import json
import os
import sys
from itertools import cycle, islice
from pathlib import Path
from subprocess import DEVNULL, Popen
from time import perf_counter

from headgen_plugin.desk.corpus.readers import read_articles

HEADGEN = [sys.executable, "-m", "headgen_plugin"]
PLUGIN = Path(__file__).resolve().parents[1] / "headgen_plugin"


def measure(command: list[object], log: Path) -> tuple[float, float]:
    """Seconds, and the peak of resident memory in MB."""
    start = perf_counter()
    with log.open("w") as errors:
        _, status, usage = os.wait4(Popen(list(map(str, command)), stdout=DEVNULL, stderr=errors).pid, 0)
    if status:
        raise SystemExit(f"{command} failed; see {log}")
    return perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def commands(corpus: Path, work: Path, size: int) -> dict[str, list[object]]:
    work.mkdir(parents=True)
    articles, data = work / "articles.jsonl", work / "data"
    with articles.open("w", encoding="utf-8") as file:
        for number, article in enumerate(islice(cycle(read_articles([corpus])), size)):
            print(json.dumps({"id": number, "article": article.text, "headline": article.headlines[0]}), file=file)
    train = [sys.executable, "-m", "fairseq_cli.train", data, "--user-dir", PLUGIN, "--arch", "dual_att_concat_small"]
    once = ["--max-update", 1, "--disable-validation", "--no-save", "--save-dir", work / "checkpoints"]
    return {
        "prepare": [*HEADGEN, "prepare", "--train", articles, "--like", "fast", "--out", data],
        "Training, to its first update": [*train, *once],
        "write": [*HEADGEN, "write", articles, "--beam", 2, "--out", work / "headlines.jsonl"],
    }


def main(corpus: Path, work: Path, small: int = 5000, large: int = 50_000) -> None:
    runs = [commands(corpus, work / str(size), size) for size in (small, large)]
    print(f"| | Seconds for {small:,} | For {large:,} | Ratio | MB for {small:,} | For {large:,} | Ratio |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in runs[0]:
        pairs = zip(*(measure(run[name], work / "last.log") for run in runs), strict=True)
        print(f"| {name} |", *(f"{one:.0f} | {other:.0f} | {other / one:.2f} |" for one, other in pairs), flush=True)
    stored = sum(path.stat().st_size for path in (work / str(large) / "data").iterdir())
    print(f"\nThe larger data directory holds {stored / 1e6:.0f} MB.")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 5):
        sys.exit(__doc__)
    main(Path(sys.argv[1]), Path(sys.argv[2]), *map(int, sys.argv[3:]))
