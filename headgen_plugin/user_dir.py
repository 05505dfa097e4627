"""Being fairseq's `--user-dir` even when the package was imported first."""

import sys
from importlib import import_module
from pathlib import Path


class PackagePath(list[str]):
    """The package's `__path__`.

    If a user-dir is already imported, fairseq only asks `folder in package.__path__`: it refuses a symlink, and on a
    yes it registers nothing. That question is the one call that the package gets, so the answer sees to both.
    """

    def __contains__(self, folder: object) -> bool:
        found = isinstance(folder, str) and any(Path(folder).resolve() == Path(path).resolve() for path in self)
        if found and "fairseq" in sys.modules:
            import_module("headgen_plugin.models.register")
        return found
