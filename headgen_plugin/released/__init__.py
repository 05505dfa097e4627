"""Import paths of earlier releases. Each still gives its names, from wherever they live now."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from headgen_plugin.released.paths import MODULES, PACKAGES

_ROOT = "headgen_plugin."


def keep_released_paths() -> None:
    if not any(isinstance(finder, _Finder) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Finder())


def _homes(name: str) -> list[str]:
    """The modules that hold an old module's names; none if `name` isn't an old path."""
    path = name.removeprefix(_ROOT)
    package, dot, rest = path.partition(".")
    if path == name or package not in PACKAGES:
        return []
    return [_ROOT + home for home in MODULES.get(path, [PACKAGES[package] + dot + rest])]


class _Finder:
    """Both a finder and a loader, in importlib's terms."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        homes = _homes(name)
        if not homes or not (spec := find_spec(homes[0])):
            return None
        is_package = spec.submodule_search_locations is not None or name == _ROOT + "nn.quick"
        return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        homes = _homes(module.__name__)
        if len(homes) == 1 and not hasattr(module, "__path__"):
            sys.modules[module.__name__] = import_module(homes[0])
            return

        def forward(name: str) -> Any:
            if name == "__all__":
                return [each for home in homes for each in vars(import_module(home)) if not each.startswith("_")]
            # A submodule has an old path of its own, and must be imported by it.
            if not name.startswith("__") and not (hasattr(module, "__path__") and _is_submodule(module, name)):
                for home in map(import_module, homes):
                    if hasattr(home, name):
                        return getattr(home, name)
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

        module.__getattr__ = forward  # type: ignore[method-assign]


def _is_submodule(package: ModuleType, name: str) -> bool:
    try:
        return find_spec(f"{package.__name__}.{name}") is not None
    except ModuleNotFoundError:
        return False
