"""Calling on a format's library: one that may not be installed, and whose errors are the file's fault."""

import importlib
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from headgen_plugin.errors import UserError


def import_extra(module: str, extra: str, name: str) -> ModuleType:
    try:
        with warnings.catch_warnings(action="ignore"):
            return importlib.import_module(module)
    except ImportError as error:
        raise UserError(
            f"reading {name} needs the {extra} extra ({error}); in headgen's folder, run: pip install '.[{extra}]'"
        ) from error


@contextmanager
def blaming_file(name: str, kind: str) -> Iterator[None]:
    """Report any error within this as a damaged file.

    These libraries have no error of their own for a damaged file: any exception may come out of one.
    """
    try:
        yield
    except (UserError, MemoryError):
        raise
    except Exception as error:
        evidence = " ".join(f"{error.__cause__ or error}".split())[:200]
        raise UserError(f"{name} is damaged or not {kind} ({evidence}); save or export it again") from error
