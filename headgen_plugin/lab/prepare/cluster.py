"""Where joblib runs the shards: on this machine's cores, or on a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from joblib import parallel_config

from headgen_plugin.desk.workers import dask_client


@contextmanager
def workers(scheduler: str | None, jobs: int) -> Iterator[int]:
    """Within this, shards go to the scheduler's cluster if there is one. It gives how many can run at once."""
    if scheduler is None:
        yield jobs
        return
    with dask_client(scheduler) as client, parallel_config("dask"):
        yield max(jobs, sum(client.nthreads().values()), 2)  # joblib would keep the work of one job here.
