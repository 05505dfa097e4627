"""The real server, killed."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import product
from threading import Semaphore

import httpx
import pytest

from headgen_plugin.lab.survey.results import QUESTIONS
from headgen_plugin.lab.survey.store import Item, Survey
from tests.workdirs import FORMULA, SCRIPT


@pytest.fixture
def start():
    def start_server(survey):
        command = [sys.executable, "-m", "headgen_plugin", "survey", "serve", survey.path, "--port", "0"]
        server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(server.kill)
        return server, server.stdout.readline().split()[-1]

    with ExitStack() as stack:
        yield start_server


def make(folder, articles):
    items = [Item(str(n), f"Story {n} has {SCRIPT}.", {"reference": FORMULA, "model": SCRIPT}) for n in range(articles)]
    return Survey.create(folder / "survey.db", items, seed=1)


def test_killing_the_server_loses_no_answer_that_it_acknowledged(start, tmp_path):
    survey, acknowledged, progress = make(tmp_path, 200), [], Semaphore(0)
    server, url = start(survey)

    def rate(name):
        with httpx.Client(base_url=url, trust_env=False, timeout=60) as client, suppress(httpx.TransportError):
            token, tasks = client.post("/raters", json={"name": name}).json()["token"], survey.tasks(name)
            for article, headline, question in product(range(200), range(2), QUESTIONS):
                rating = {"article": article, "headline": headline, "question": question, "score": article % 10 + 1}
                client.put(f"/raters/{token}/answer", json=rating).raise_for_status()
                acknowledged.append((name, tasks[article].headlines[headline][0], question, rating["score"]))
                progress.release()

    with ThreadPoolExecutor() as pool:
        raters = pool.map(rate, ["Ann", "Bo", "Cy"])
        assert all(progress.acquire(timeout=60) for _ in range(40))
        server.kill()
        list(raters)
    stored = {(one.rater, one.headline, one.question, one.score) for one in Survey(survey.path).answers()}
    assert set(acknowledged) <= stored and len(stored) < 2400
