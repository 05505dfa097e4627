"""Headlines for news articles. This folder is also fairseq's `--user-dir`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from headgen_plugin.errors import UserError
from headgen_plugin.released import keep_released_paths
from headgen_plugin.user_dir import PackagePath

if TYPE_CHECKING:
    from headgen_plugin.desk.bundle.headliner import Headliner
    from headgen_plugin.desk.house.style import HouseStyle
    from headgen_plugin.desk.stages.check.checker import Checker

__all__ = ["Checker", "Headliner", "HouseStyle", "UserError"]
_HOMES = {
    "Checker": "desk.stages.check.checker",
    "Headliner": "desk.bundle.headliner",
    "HouseStyle": "desk.house.style",
}
__path__ = PackagePath(__path__)
keep_released_paths()


def __getattr__(name: str) -> Any:
    """Import the classes, and with them NumPy and the text rules, only for those who use them."""
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
