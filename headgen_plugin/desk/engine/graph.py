"""A small way to write ONNX graphs: each call adds a node, and gives the name of its output."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import helper, numpy_helper

OPSET = 20
IR_VERSION = 9
ZERO_POINT = 128
Value = str
"""The name of a tensor in a graph."""


class Stored(NamedTuple):
    """Where a tensor's bytes lie, in a file beside the graph."""

    file: str
    offset: int
    dtype: np.dtype
    shape: tuple[int, ...]


class Quantized(NamedTuple):
    """Rows of 8-bit values. Each has its own scale, so that it depends on no other row of its batch."""

    levels: Value
    scales: Value


class Graph:
    """An ONNX graph that is being built.

    `weights` are named when they are first used. An array is copied into the graph; a `Stored` stays in its file.
    """

    def __init__(self, weights: Mapping[str, np.ndarray | Stored]) -> None:
        self.weights = weights
        self._nodes: list[onnx.NodeProto] = []
        self._constants: dict[str, onnx.TensorProto] = {}
        self._inputs: list[onnx.ValueInfoProto] = []
        self._outputs: list[onnx.ValueInfoProto] = []
        self._output_names: dict[Value, str] = {}

    def input(self, name: str, *shape: int | str, dtype: Any = np.float32) -> Value:
        self._inputs.append(helper.make_tensor_value_info(name, _element_type(dtype), shape))
        return name

    def output(self, name: str, value: Value) -> None:
        self._output_names[value] = name
        self._outputs.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> Value:
        """Add a node, and give its output.

        An input that isn't a name becomes a constant: int64 for whole numbers, and otherwise float32.
        """
        domain, _, kind = kind.rpartition(":")
        names = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        result = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [result], domain=domain or None, **attributes))
        return result

    def constant(self, value: Any) -> Value:
        array = np.asarray(value)
        name = f"constant_{len(self._constants)}"
        array = array.astype(np.float32) if array.dtype == np.float64 else array
        self._constants[name] = numpy_helper.from_array(array, name)
        return name

    def weight(self, name: str) -> Value:
        """The named weight. Floats are widened to float32, which ONNX Runtime does once, as it loads the graph."""
        weight = self.weights[name]
        if name not in self._constants:
            stored = isinstance(weight, Stored)
            self._constants[name] = _reference(name, weight) if stored else numpy_helper.from_array(weight, name)  # type: ignore[arg-type]
        return self.op("Cast", name, to=onnx.TensorProto.FLOAT) if weight.dtype == np.float16 else name

    def quantize(self, rows: Value) -> Quantized:
        """Float `rows` [R, D] as 8-bit ones."""
        largest = self.op("ReduceMax", self.op("Abs", rows), [1])
        scales = self.op("Mul", self.op("Max", largest, 1e-12), 1 / 127)
        flat = self.op("Reshape", scales, [-1])
        zeros = self.op("Expand", np.uint8(ZERO_POINT), self.op("Shape", flat))
        return Quantized(self.op("QuantizeLinear", rows, flat, zeros, axis=0), scales)

    def product(self, rows: Quantized, levels: Value, scales: Value) -> Value:
        """The float32 product of 8-bit rows and a matrix from `quantize_matrix`."""
        kind = "com.microsoft:MatMulIntegerToFloat"
        return self.op(kind, rows.levels, levels, rows.scales, scales, np.uint8(ZERO_POINT))

    def serialize(self, name: str) -> bytes:
        for node in self._nodes:  # An Identity node would copy each output.
            for names in node.input, node.output:
                names[:] = [self._output_names.get(each, each) for each in names]
        graph = helper.make_graph(self._nodes, name, self._inputs, self._outputs, list(self._constants.values()))
        opsets = [helper.make_opsetid("", OPSET), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION).SerializeToString()


def quantize_matrix(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A layer's weight [outputs, inputs] as int8 levels [inputs, outputs], and a scale for each output.

    A CPU without VNNI adds the products of two neighbouring inputs in 16 bits, and saturates beyond 255 x 128. So each
    scale also keeps the sum of two neighbouring levels within 128, and the product is exact on every CPU.
    """
    weight = np.asarray(weight, dtype=np.float32)
    even = weight.shape[1] // 2 * 2
    pairs = np.abs(weight[:, 0:even:2] + weight[:, 1:even:2]).max(1, initial=1e-12)
    scales = np.maximum(np.abs(weight).max(1), pairs) / np.float32(127)  # Rounding can add 1 to a pair.
    return np.ascontiguousarray(np.rint(weight / scales[:, None]).astype(np.int8).T), scales


def _element_type(dtype: Any) -> int:
    return helper.np_dtype_to_tensor_dtype(np.dtype(dtype))


def _reference(name: str, weight: Stored) -> onnx.TensorProto:
    tensor = onnx.TensorProto(name=name, data_type=_element_type(weight.dtype), dims=weight.shape)
    tensor.data_location = onnx.TensorProto.EXTERNAL
    length = int(np.prod(weight.shape)) * weight.dtype.itemsize
    for key, value in ("location", weight.file), ("offset", weight.offset), ("length", length):
        tensor.external_data.add(key=key, value=str(value))
    return tensor
