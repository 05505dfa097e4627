"""The order in which the queue is served. Everything is queued before the threads start, so none depends on timing."""

import threading

from headgen_plugin.desk.serving.batcher import Batcher, Lane, Worker
from headgen_plugin.desk.serving.tasks import Checking, Writing
from headgen_plugin.desk.stages.options import Options

HEAVIEST = Options(max_chars=300, min_chars=298, candidates=10, beam=10, max_tokens=128, require=list("abcde"))


class Recorder(Worker):
    def __init__(self, meeting=None):
        self.batches, self.meeting = [], meeting

    def run(self, lane, work, items, between_steps):
        self.batches.append("".join(items))
        if self.meeting:
            self.meeting.wait(120)
        return items


def finish(batcher, futures):
    with batcher:
        return "".join(future.result(120) for future in futures)


def test_a_short_request_passes_a_long_one_in_its_lane():
    batcher = Batcher(2, 99, [worker := Recorder()])
    futures = batcher.submit("one", "aaaaaaaa") + batcher.submit("other", "bb")
    assert finish(batcher, futures) == "aaaaaaaabb"
    assert worker.batches == ["aa", "bb", "aa", "aa", "aa"]


def test_heavy_articles_wait_longer_and_come_in_smaller_batches():
    batcher = Batcher(4, 99, [worker := Recorder()])
    finish(batcher, batcher.submit("heavy", "HHH", weight=70) + batcher.submit("light", "lllll"))
    assert worker.batches == ["llll", "l", "H", "H", "H"]


def test_one_request_is_shared_among_the_workers_that_are_ready():
    class Loading(Recorder):
        ready = False

    meeting = threading.Barrier(2)
    workers = [Loading(), Recorder(meeting), Recorder(meeting)]
    batcher = Batcher(16, 99, workers)
    assert finish(batcher, batcher.submit("work", "abcdef")) == "abcdef"
    assert sorted(worker.batches for worker in workers) == [[], ["abc"], ["def"]]


def test_plain_work_needs_no_worker():
    batcher = Batcher(2, 9)
    assert finish(batcher, batcher.submit(lambda items: [item.upper() for item in items], "abc")) == "ABC"


def test_a_request_s_lane_follows_its_work():
    page = Options(max_chars=60, candidates=5, require=list("abcde"))
    assert [Writing(Options()).lane(8), Writing(page).lane(1), Checking("model").lane(8)] == [Lane.SMALL] * 3
    assert [Writing(Options()).lane(9), Writing(HEAVIEST).lane(1), Checking("model").lane(9)] == [Lane.LARGE] * 3
    assert Checking("words").lane(64) == Lane.WORDS
