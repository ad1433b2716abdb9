"""Writing an ONNX graph one operation at a time."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import helper, numpy_helper

OPSET = 20  # the first with Gelu
IR_VERSION = 9  # that of the opset; onnx would write its newest, which older runtimes refuse
BATCH = "batch"

Shape = Sequence[int | str]


class Graph:
    """An ONNX graph under construction. Calling it adds an operation and gives its output.

    A value is known by its name. Any other operand becomes a constant of the graph.
    """

    def __init__(self, name: str, description: str) -> None:
        self._graph = onnx.GraphProto(name=name, doc_string=description)

    def input(self, name: str, *shape: int | str) -> str:
        """Declare an input of the graph, and give its name."""
        self._graph.input.append(_value_info(name, shape))
        return name

    def __call__(self, operation: str, *operands: str | ArrayLike, **attributes: Any) -> str:
        inputs = [x if isinstance(x, str) else self._constant(x) for x in operands]
        output = f"{operation}_{len(self._graph.node)}"
        self._graph.node.append(helper.make_node(operation, inputs, [output], **attributes))
        return output

    def serialise(self, outputs: Mapping[str, tuple[str, Shape]]) -> bytes:
        """The file's content. `outputs` gives, under each public name, a value and its shape."""
        for name, (value, shape) in outputs.items():
            self._graph.node.append(helper.make_node("Identity", [value], [name]))
            self._graph.output.append(_value_info(name, shape))
        model = helper.make_model(
            self._graph,
            producer_name="arithmoscope",
            opset_imports=[helper.make_opsetid("", OPSET)],
            ir_version=IR_VERSION,
        )
        onnx.checker.check_model(model, full_check=True)
        return model.SerializeToString()

    def _constant(self, value: ArrayLike) -> str:
        array = np.asarray(value)
        array = array.astype(np.int64 if array.dtype.kind == "i" else np.float32)
        name = f"constant_{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name


def _value_info(name: str, shape: Shape) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)
