"""Where joblib runs the shards: on this machine's cores, or on a Dask cluster."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from joblib import parallel_config

from headgen_plugin.errors import UserError

logger = logging.getLogger(__name__)


@contextmanager
def workers(scheduler: str | None, jobs: int) -> Iterator[int]:
    """Within this, shards go to the scheduler's cluster if there is one. It gives how many can run at once."""
    if scheduler is None:
        yield jobs
        return
    if not find_spec("distributed"):
        raise UserError("--scheduler needs the cluster extra; in headgen's folder, run: pip install '.[cluster]'")
    from distributed import Client

    try:
        client = Client(scheduler)
    except (OSError, ValueError) as error:
        raise UserError(f"no Dask scheduler answers at {scheduler} ({error}); start it, or check that") from error
    with client:
        if not client.nthreads():
            logger.info("Waiting for a worker to join %s", scheduler)
            client.wait_for_workers(1)
        with parallel_config("dask"):
            yield max(jobs, sum(client.nthreads().values()), 2)  # joblib would keep the work of one job here.
