"""Headlines for news articles. This folder is also fairseq's `--user-dir`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from headgen_plugin.errors import UserError
from headgen_plugin.released import keep_released_paths
from headgen_plugin.user_dir import PackagePath

if TYPE_CHECKING:
    from headgen_plugin.desk.bundle.headliner import Headliner

__all__ = ["Headliner", "UserError"]
__path__ = PackagePath(__path__)
keep_released_paths()


def __getattr__(name: str) -> Any:
    """Import `Headliner`, and with it torch, only for those who use it."""
    if name == "Headliner":
        return import_module("headgen_plugin.desk.bundle.headliner").Headliner
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
