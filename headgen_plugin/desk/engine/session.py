"""Running one graph under ONNX Runtime."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import numpy as np

from headgen_plugin.desk.engine.interface import pause
from headgen_plugin.errors import UserError

_PROVIDERS = {"cpu": "CPUExecutionProvider", "cuda": "CUDAExecutionProvider"}


@cache
def _onnxruntime() -> ModuleType:
    """The library, with its telemetry off: it would report each model that it loads to its makers."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # It is read on import.
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # For Windows, and for a program that imported it first.
    return onnxruntime


class Graphs(NamedTuple):
    """A model's two graphs, serialized."""

    encode: bytes
    step: bytes


@dataclass(frozen=True)
class Runtime:
    """Where graphs run. Without `threads`, they take OMP_NUM_THREADS, or else every core."""

    device: str = "cpu"
    threads: int | None = None

    def __post_init__(self) -> None:
        if self.device not in _PROVIDERS:
            raise UserError(f"device must be cpu or cuda, not {self.device!r}")

    @property
    def providers(self) -> list[str]:
        if _PROVIDERS[self.device] not in _onnxruntime().get_available_providers():
            raise UserError("this ONNX Runtime has no CUDA provider; install onnxruntime-gpu, or use --device cpu")
        return list(dict.fromkeys([_PROVIDERS[self.device], _PROVIDERS["cpu"]]))

    @property
    def thread_count(self) -> int:
        variable = os.environ.get("OMP_NUM_THREADS", "")
        return self.threads or (int(variable) if variable.isdecimal() else 0)


class Session:
    """A graph whose weights are inside it, or in files of `folder`. Several threads may run it at once."""

    def __init__(self, graph: bytes, folder: Path | None, runtime: Runtime) -> None:
        options = _onnxruntime().SessionOptions()
        options.intra_op_num_threads = runtime.thread_count
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # It would plan, and keep, a layout for every shape of input.
        # Threads that spin after a run would take their cores from the search and from the model's other graph.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        if folder is not None:
            options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(folder))
        self._session = _onnxruntime().InferenceSession(graph, options, runtime.providers)
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._outputs = [each.name for each in self._session.get_outputs()]

    def __call__(self, inputs: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        """Every output, by name. Of `inputs` it takes those that the graph names."""
        pause()
        outputs = self._session.run(self._outputs, {name: inputs[name] for name in self._inputs})
        return dict(zip(self._outputs, outputs, strict=True))
