"""From a bundle to the engine that runs it."""

from typing import Any

from safetensors import safe_open

from headgen_plugin.desk.bundle.folder import GRAPH_FILES, INDEX, REMEDY, Bundle
from headgen_plugin.desk.engine.cgru import CGRUEngine
from headgen_plugin.desk.engine.interface import Engine
from headgen_plugin.desk.engine.session import Graphs, Runtime
from headgen_plugin.desk.engine.t5 import T5Engine
from headgen_plugin.desk.engine.t5_runner import T5Runner
from headgen_plugin.errors import UserError


def graph_engine(bundle: Bundle, runtime: Runtime, int8: bool, max_bytes: int | None, float32: bool = False) -> Engine:
    """For a bundle with graphs. On a CPU, T5 runs in 8 bits unless `float32`; `int8` asks the same of a cGRU."""
    graphs = Graphs(*((bundle.folder / name).read_bytes() for name in GRAPH_FILES))
    try:
        if bundle.engine == "t5":
            runner = T5Runner.load(bundle.t5_source, runtime, not float32, graphs)
            projections = _weights(bundle, ("project.", "length."))
            return T5Engine(runner, bundle.config, projections, bundle.pipeline, max_bytes)
        if int8 and runtime.device == "cpu":
            from headgen_plugin.desk.engine.cgru_graphs import cgru_graphs  # onnx is slow to import.

            graphs = cgru_graphs(bundle.config, _weights(bundle), int8=True)
        return CGRUEngine(graphs, bundle.config, bundle.pipeline, bundle.folder.resolve(), runtime, max_bytes)
    except KeyError as error:
        raise UserError(f"{bundle.folder / INDEX} is damaged: its config has no {error}; {REMEDY}") from error


def _weights(bundle: Bundle, prefixes: tuple[str, ...] = ("",)) -> dict[str, Any]:
    with safe_open(bundle.weights_file, "numpy") as file:
        return {name: file.get_tensor(name) for name in file.keys() if name.startswith(prefixes)}  # noqa: SIM118
