"""The stored model, and ways to run a command on it without the cost of a new process."""

import io
import json
import logging
import multiprocessing
import os
import signal
import sys
from contextlib import redirect_stderr, redirect_stdout
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from headgen_plugin import Headliner
from headgen_plugin.cli import main

STORED = Path(__file__).parents[1] / "fixtures" / "stored" / "v1"
BUNDLE, CHECKPOINT, DATA = STORED / "bundle", STORED / "checkpoint.pt", STORED / "data"
CORPUS = DATA / "test.records.jsonl"
OPTIONS = {"max_chars": 50, "candidates": 2}


def json_lines(content):
    return [json.loads(line) for line in content.splitlines()]


def save_records(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


ARTICLES = [record["article"] for record in json_lines(CORPUS.read_bytes())]
RESULTS = json_lines((STORED / "headlines.jsonl").read_bytes())
HEADLINES = [result["headline"] for result in RESULTS]


@cache
def headliner():
    return Headliner.load(BUNDLE)


def headlines(model, articles=ARTICLES, **options):
    return [result.headline for result in model.write_many(articles, **(options or {"max_chars": 50}))]


def unscored(results):
    """JSON results without their scores, whose last digits depend on the batch and the CPU."""
    results = json.loads(json.dumps(results))  # Spans become lists.
    return [result | {"candidates": [each | {"score": None} for each in result["candidates"]]} for result in results]


class Run(NamedTuple):
    out: str
    err: str


def headgen(*arguments, stdin=os.devnull, status=0):
    """Standard output is ASCII, as under a bare locale, which the command's UTF-8 mustn't depend on."""
    out, err = io.TextIOWrapper(io.BytesIO(), "ascii"), io.StringIO()
    ended = 0
    with (
        Path(stdin).open() as typed,
        patch.multiple(sys, argv=["headgen", *map(str, arguments)], stdin=typed),
        patch.object(logging.getLogger(), "handlers", []),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as ending:
            ended = ending.code or 0
    assert ended == status, err.getvalue()
    out.flush()
    return Run(out.buffer.getvalue().decode(), err.getvalue())


def write(*arguments, **settings):
    return headgen("write", "--model", BUNDLE, *arguments, **settings)


def killed_at(step, folder, action):
    """Run `action` in a fork, which gets SIGKILL before its `step`th change in `folder`. False if it finished first."""

    def child():
        left = [step]

        def watch(event, arguments):
            writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
            changes = writes or event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir")
            if changes and str(arguments[0]).startswith(str(folder)):
                left[0] -= 1
                if not left[0]:
                    os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(watch)
        action()

    process = multiprocessing.get_context("fork").Process(target=child)
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode != 0
