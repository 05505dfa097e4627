"""Files that take seconds to make, shared by all the workers of a test run."""

import os
import shutil

from filelock import FileLock


def made_once(tmp_path_factory, name, make, *arguments):
    """A path to be read only, named as "folder/name". The first worker to ask calls `make(path, *arguments)`."""
    base = tmp_path_factory.getbasetemp()
    path = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "shared" / name
    done = path.parent.with_suffix(".done")
    with FileLock(done.with_suffix(".lock")):
        if not done.exists():
            shutil.rmtree(path.parent, ignore_errors=True)  # Another worker may have failed here.
            path.parent.mkdir()
            make(path, *arguments)
            done.touch()
    return path
