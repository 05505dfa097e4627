"""`prepare --scheduler`, on a local Dask cluster."""

import pytest
from distributed import Client, LocalCluster

from headgen_plugin.lab.prepare import job
from tests.prepare.running import EXAMPLE_SPLITS, contents, prepare, refusal


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker_gives_the_same_files(prepared, tmp_path, monkeypatch):
    def die_at_the_third_shard():
        import itertools
        import os
        import signal

        from headgen_plugin.desk.vectors.doc2vec import Doc2Vec

        infer, calls = Doc2Vec.infer, itertools.count(1)
        Doc2Vec.infer = lambda *given: os.kill(os.getpid(), signal.SIGKILL) if next(calls) == 3 else infer(*given)

    monkeypatch.setattr(job, "SHARD", 3)
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(**settings, local_directory=tmp_path / "dask") as cluster, Client(cluster) as client:
        doomed, other = client.nthreads()
        client.run(die_at_the_third_shard, workers=[doomed])
        prepare(tmp_path / "data", *EXAMPLE_SPLITS, "--scheduler", cluster.scheduler_address)
        assert {doomed, other} & client.nthreads().keys() == {other}
    assert contents(tmp_path / "data") == contents(prepared.folder)


def test_an_address_that_is_not_a_scheduler_s_is_named(tmp_path):
    assert "no Dask scheduler answers at odd://x" in refusal(tmp_path / "d", *EXAMPLE_SPLITS, "--scheduler", "odd://x")
    assert not list(tmp_path.iterdir())
