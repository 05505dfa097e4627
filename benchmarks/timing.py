"""Speed as a ratio: the contenders take turns in one run, so that a busy machine slows them alike."""

from collections.abc import Callable, Mapping
from statistics import median
from time import perf_counter

Run = Callable[[], float]
"""Does the work once, and gives the seconds that count."""


def timed(work: Callable[[], object]) -> Run:
    def run() -> float:
        start = perf_counter()
        work()
        return perf_counter() - start

    return run


def race(title: str, runs: Mapping[str, Run], count: int, unit: str, rounds: int, rivals: int = 1) -> None:
    """Print each run's rate, and its speed beside each of the first `rivals`. A round before the others warms up."""
    seconds = [{name: run() for name, run in runs.items()} for _ in range(rounds + 1)][1:]
    others = list(runs)[:rivals]
    print(f"\n{title}: the median of {rounds} rounds, and the range\n")
    print(f"| | {unit} per second |", *(f"Beside {other} |" for other in others))
    print("|---|--:|" + "--:|" * rivals)
    for name in runs:
        ratios = [[own[other] / own[name] for own in seconds] for other in others]
        cells = [f"{median(own):.2f}x ({min(own):.2f}–{max(own):.2f}) |" for own in ratios]
        print(f"| {name} | {count / median(own[name] for own in seconds):.3g} |", *cells, flush=True)
