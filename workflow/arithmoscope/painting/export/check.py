"""Exporting a painter, and checking in onnxruntime that its graphs compute what JAX does."""

from dataclasses import dataclass

import jax
import numpy as np
import onnxruntime

from arithmoscope.errors import UserError
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.export.graphs import INPUTS, decode_graph, encode_graph
from arithmoscope.painting.interpret.evaluation import held_out_sample
from arithmoscope.painting.models import inference
from arithmoscope.painting.models.painter import Painter

TOLERANCE = 1e-4  # of an output's largest magnitude, since rounding grows with it
CHECKED_TRIPLES = 64


class ExportMismatch(UserError, ArithmeticError):
    """A graph does not compute what its painter does."""


@dataclass(frozen=True)
class Export:
    """Both files' content, and for each of their outputs the `relative_difference` from JAX's."""

    encode: bytes
    decode: bytes
    differences: dict[str, float]


def export(model: Painter, data: PaintingData) -> Export:
    """Write the painter's two graphs, and check them against JAX."""
    encode, decode = encode_graph(model), decode_graph(model)
    return Export(encode, decode, check(model, data, encode, decode))


def check(model: Painter, data: PaintingData, encode: bytes, decode: bytes) -> dict[str, float]:
    """The relative difference in each output on held-out triples, if all are within `TOLERANCE`."""
    sample = held_out_sample(data, CHECKED_TRIPLES, noisy=True)
    assert model.heads.symbol is not None
    with jax.default_matmul_precision("highest"):  # a GPU would otherwise round to 10 bits
        embeddings = inference.embed(model, sample.images)
        fused = inference.fuse(model, sample, embeddings)
        t = inference.trunk_vectors(model, fused)
        symbols = np.asarray(model.heads.symbol.linear(embeddings[sample.rows]))
        expected = {"fused": fused, "trunk": t, "symbols": symbols, "painting": inference.paint(model, t)}
    outputs = run(encode, **dict(zip(INPUTS, sample.images[sample.rows.T], strict=True)))
    outputs |= run(decode, trunk=outputs["trunk"])
    differences = {name: relative_difference(outputs[name], value) for name, value in expected.items()}
    for name, difference in differences.items():
        if not difference <= TOLERANCE:
            raise ExportMismatch(_describe_mismatch(name, difference))
    return differences


def relative_difference(actual: np.ndarray, expected: np.ndarray) -> float:
    """The largest difference between two arrays, as a share of the largest magnitude that is expected."""
    scale = float(abs(expected).max()) or 1.0
    return float(abs(actual - expected).max()) / scale


def _describe_mismatch(name: str, difference: float) -> str:
    if not np.isfinite(difference):
        return f"The painter's `{name}` is NaN or infinite, so it cannot be exported. Use another checkpoint."
    return (
        f"The exported `{name}` differs from JAX's by {difference:.2g} of its largest value, and rounding "
        f"explains at most {TOLERANCE:g}. In ONNX this painter would give other answers, so nothing was "
        "written. Use another checkpoint, or another version of onnxruntime."
    )


def run(graph: bytes, **inputs: np.ndarray) -> dict[str, np.ndarray]:
    """A graph's outputs by name, on one thread."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    outputs = session.run(None, {name: np.asarray(x, np.float32) for name, x in inputs.items()})
    return {output.name: value for output, value in zip(session.get_outputs(), outputs, strict=True)}
