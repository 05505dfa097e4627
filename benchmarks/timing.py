"""Speed as a ratio: the contenders take turns in one run, so that a busy machine slows them alike."""

import os
import resource
import subprocess
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from statistics import median
from time import perf_counter

Run = Callable[[], float]
"""Does the work once, and gives the seconds that count."""
_ON_REQUEST = """
import sys, time
for _ in sys.stdin:
    start = time.process_time()
    work()
    print("seconds", time.process_time() - start, flush=True)
"""


def cpu_seconds() -> float:
    """Of this process and its finished children. For work on one thread, it leaves out the wait for a busy core."""
    uses = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(use.ru_utime + use.ru_stime for use in uses)


def timed(work: Callable[[], object], clock: Callable[[], float] = perf_counter) -> Run:
    def run() -> float:
        start = clock()
        work()
        return clock() - start

    return run


def in_checkout(checkout: Path, program: str) -> Run:
    """The CPU time of `work()`, which `program` defines, in a process that imports another checkout of headgen."""
    paths = {"PYTHONPATH": os.pathsep.join(map(str, (checkout.resolve(), checkout.resolve() / "benchmarks")))}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    process = subprocess.Popen([sys.executable, "-Pc", program + _ON_REQUEST], env=os.environ | paths, **pipes)

    def run() -> float:
        print(file=process.stdin, flush=True)
        return float(next(line for line in process.stdout if line.startswith("seconds")).split()[1])

    return run


def race(title: str, runs: Mapping[str, Run], count: int, unit: str, rounds: int, rivals: int = 1) -> None:
    """Print each run's rate, and its speed beside each of the first `rivals`. A round before the others warms up."""
    seconds = [{name: run() for name, run in runs.items()} for _ in range(rounds + 1)][1:]
    others = list(runs)[:rivals]
    print(f"\n{title}: the median of {rounds} rounds, and the range\n")
    print(f"| | {unit} per second |", *(f"Beside {other} |" for other in others))
    print("|---|--:|" + "--:|" * rivals)
    for name in runs:
        ratios = [[turn[other] / turn[name] for turn in seconds] for other in others]
        cells = [f"{median(each):.2f}x ({min(each):.2f}–{max(each):.2f}) |" for each in ratios]
        print(f"| {name} | {count / median(turn[name] for turn in seconds):.3g} |", *cells, flush=True)
