"""Two graphs that the page needs beside the exported ones: a trunk that can be edited, and the OCR."""

import numpy as np
from jaxtyping import UInt8

from arithmoscope.painting.export.builder import BATCH, Graph
from arithmoscope.painting.export.graphs import yat
from arithmoscope.painting.models.painter import Painter
from arithmoscope.painting.models.requirements import yat_layers


def trunk_graph(model: Painter) -> bytes:
    """The trunk with the first layer's `weight` as an input. Its `activity` is y·`gain` + `offset`."""
    first, *later = yat_layers(model)
    units, width = first.weight.shape
    graph = Graph("trunk", "The trunk, open to edits of its first layer.")
    y = yat(graph, first, graph.input("fused", BATCH, width), graph.input("weight", units, width))
    activity = t = graph("Add", graph("Mul", y, graph.input("gain", units)), graph.input("offset", units))
    for layer in later:
        t = yat(graph, layer, t)
    return graph.serialise({"activity": (activity, (BATCH, units)), "trunk": (t, (BATCH, units))})


def read_graph(targets: UInt8[np.ndarray, "91 28 84"]) -> bytes:
    """The graph from a `painting` to its `closeness` to each target, which is greatest for the nearest."""
    flat = targets.reshape(len(targets), -1) / 255
    graph = Graph("read", "Half of each squared distance, negated, and less a term that all share.")
    pixels = graph("Flatten", graph.input("painting", BATCH, *targets.shape[1:]))
    closeness = graph("Gemm", pixels, flat.T, -(flat**2).sum(axis=1) / 2)
    return graph.serialise({"closeness": (closeness, (BATCH, len(targets)))})
