"""Writing beside an earlier release: python benchmarks/writing.py fast|best|cold CORPUS [CHECKOUT].

Raw articles go in and headlines come out, with every guarantee on, on one thread. Loading isn't timed, but in `cold`,
which needs no CHECKOUT.
"""

import subprocess
import sys
from pathlib import Path

from timing import Run, cpu_seconds, in_checkout, race, timed

from headgen_plugin.desk.corpus.readers import read_articles

SIZES = {"fast": (48, 5), "best": (8, 3)}
"""Articles a round, and rounds. Each round has new articles, so that no cache has seen them."""
PROGRAM = """
import gc, itertools, json, lzma
from headgen_plugin import Headliner
headliner, lines = Headliner.load({model!r}, **{settings!r}), lzma.open({corpus!r})
gc.freeze()
def work():
    list(headliner.write_many([json.loads(line)["article"] for line in itertools.islice(lines, {size})]))
"""


def beside_release(model: str, corpus: Path, checkout: Path) -> None:
    (size, rounds), here = SIZES[model], Path(__file__).parents[1]

    def run(folder: Path, **settings: object) -> Run:
        return in_checkout(folder, PROGRAM.format(model=model, settings=settings, corpus=str(corpus), size=size))

    runs = {"the release": run(checkout), "now": run(here), "now, unchecked": run(here, checker="none")}
    race(model, runs, size, "Articles", rounds)


def cold(corpus: Path) -> None:
    text = next(read_articles([corpus])).text.encode()

    def python(*arguments: str) -> Run:
        command = [sys.executable, *arguments]
        return timed(lambda: subprocess.run(command, input=text, check=True, capture_output=True), cpu_seconds)

    runs = {
        "import torch": python("-c", "import torch"),
        "write": python("-m", "headgen_plugin", "write", "--model=fast"),
    }
    race("One article from a cold start", runs, 1, "Runs", 5)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["cold", corpus]:
            cold(Path(corpus))
        case ["fast" | "best" as model, corpus, checkout]:
            beside_release(model, Path(corpus), Path(checkout))
        case _:
            sys.exit(__doc__)
