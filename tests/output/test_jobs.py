"""`--jobs` and `--scheduler`."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass

import pytest
from distributed import LocalCluster

from headgen_plugin import UserError
from headgen_plugin.desk.output import running
from tests.bundle.stored import ARTICLES, CORPUS, HEADLINES, save_records, write

FLAGS = ("--max-chars", 50, "--batch-size", 2)


@dataclass(frozen=True)
class Killing:
    """A job whose worker is killed as it is handed its first batch."""

    def portable(self):
        return self

    def description(self):
        return {}

    def __reduce__(self):
        return signal.raise_signal, (signal.SIGKILL,)


def test_two_jobs_print_what_one_does_up_to_a_bad_record(tmp_path):
    corpus = save_records(tmp_path / "in.jsonl", [{"article": article} for article in [*ARTICLES, ""] * 2])
    corpus.write_text(corpus.read_text() + "{oops}\n")
    one, two = (
        write(corpus, *FLAGS, "--model", "fast", "--format", "jsonl", "--jobs", jobs, status=2) for jobs in (1, 2)
    )
    assert two == one
    assert len(two.out.splitlines()) == 18
    assert "line 19" in two.err


@pytest.mark.slow
def test_a_cluster_writes_the_same_file_and_passes_on_a_mistake(tmp_path):
    write(CORPUS, *FLAGS, "--out", tmp_path / "here.csv")
    settings = {"n_workers": 1, "threads_per_worker": 2, "processes": False, "dashboard_address": None}
    with LocalCluster(**settings, local_directory=tmp_path / "dask") as cluster:
        flags = (*FLAGS, "--scheduler", cluster.scheduler_address)
        write(CORPUS, *flags, "--out", tmp_path / "there.csv")
        assert "can't spell" in write(CORPUS, *flags, "--require", "a▁b", status=2).err
    assert (tmp_path / "there.csv").read_bytes() == (tmp_path / "here.csv").read_bytes()
    assert HEADLINES[0] in (tmp_path / "there.csv").read_text(encoding="utf-8")


def test_an_address_that_is_not_a_scheduler_s_leaves_nothing_behind(tmp_path):
    run = write(CORPUS, "--scheduler", "odd://x", "--out", tmp_path / "out.csv", status=2)
    assert "no Dask scheduler answers at odd://x" in run.err
    assert list(tmp_path.iterdir()) == []


def test_a_killed_worker_ends_the_run_with_a_remedy():
    with pytest.raises(UserError, match="fewer --jobs"):
        list(running.outcomes(Killing(), [[]], 2, None))


def test_the_input_is_read_only_a_few_batches_ahead(monkeypatch):
    monkeypatch.setattr(running, "_do", lambda errand, batch: batch)
    batches = ([number] for number in range(1000))
    with ThreadPoolExecutor(2) as executor, closing(running._in_order(executor, None, batches, 4)) as done:
        assert [next(done)[1] for _ in range(3)] == [[0], [1], [2]]
    assert next(batches) <= [6]
