"""The painter's graphs, written from its weights. They have a free batch size and no training heads."""

import numpy as np

from arithmoscope.painting.data.task import SIDE, SLOTS, SYMBOLS
from arithmoscope.painting.export.builder import BATCH, Graph
from arithmoscope.painting.models.encoder import MNIST_MEAN, MNIST_STD, Encoder
from arithmoscope.painting.models.layers import Convolution, Linear
from arithmoscope.painting.models.painter import Painter, decoder_of
from arithmoscope.painting.models.requirements import yat_layers
from arithmoscope.painting.models.yat import Yat

INPUTS = ("a", "op", "b")


def encode_graph(model: Painter) -> bytes:
    """From images `a`, `op` and `b` to the `trunk` vector, the `symbols`' logits and the `fused` input."""
    decoder_of(model)
    assert model.heads.symbol is not None  # every variant that paints reads symbols
    graph = Graph("encode", "Ink is 255 and paper 0. The symbols are 0 to 9, then + − × ÷.")
    images = [graph("Unsqueeze", graph.input(name, BATCH, SIDE, SIDE), [1]) for name in INPUTS]
    stacked = graph("Reshape", graph("Concat", *images, axis=1), [-1, 1, SIDE, SIDE])
    embeddings = _encoder(graph, model.encoder, stacked)
    symbols = graph("Reshape", _linear(graph, model.heads.symbol.linear, embeddings), [-1, 3, len(SYMBOLS)])
    units, width = model.trunk.layers[0].weight.shape
    fused = t = graph("Reshape", embeddings, [-1, width])
    for layer in yat_layers(model):
        t = yat(graph, layer, t)
    return graph.serialise(
        {
            "trunk": (t, (BATCH, units)),
            "symbols": (symbols, (BATCH, 3, len(SYMBOLS))),
            "fused": (fused, (BATCH, width)),
        }
    )


def decode_graph(model: Painter) -> bytes:
    """From the `trunk` vector to the `painting`."""
    decoder = decoder_of(model)
    graph = Graph("decode", "Ink is 1 and paper 0. The painting is [sign | tens | units].")
    x = _linear(graph, decoder.linear, graph.input("trunk", BATCH, model.settings.trunk_width))
    x = graph("Reshape", x, [-1, *decoder.grid, model.settings.decoder_channels])
    x = graph("Transpose", x, perm=[0, 3, 1, 2])
    for convolution in decoder.convolutions[:-1]:
        x = graph("Gelu", _convolution(graph, convolution, x), approximate="tanh")
    painting = graph("Sigmoid", graph("Squeeze", _convolution(graph, decoder.convolutions[-1], x), [1]))
    return graph.serialise({"painting": (painting, (BATCH, SIDE, len(SLOTS) * SIDE))})


def yat(graph: Graph, layer: Yat, x: str, weight: str | None = None) -> str:
    """Add a Yat layer (Eq. 1) to the graph. `weight` names a value that stands in for its own W."""
    rows = weight or graph("Identity", layer.weight)
    dots = graph("Gemm", x, rows, transB=1)
    norms = graph("Add", graph("ReduceSumSquare", x, [1]), graph("ReduceSumSquare", rows, [1], keepdims=0))
    distances = graph("Relu", graph("Sub", norms, graph("Mul", dots, 2.0)))
    shifted = graph("Add", dots, layer.bias)
    numerator = graph("Mul", graph("Mul", shifted, shifted), layer.alpha)
    return graph("Div", numerator, graph("Add", distances, layer.epsilon))


def _encoder(graph: Graph, encoder: Encoder, images: str) -> str:
    x = graph("Div", graph("Sub", graph("Div", images, 255.0), MNIST_MEAN), MNIST_STD)
    for convolution in encoder.convolutions:
        x = graph("Gelu", _convolution(graph, convolution, x), approximate="tanh")
    return _linear(graph, encoder.linear, graph("ReduceMean", x, [2, 3], keepdims=0))


def _linear(graph: Graph, linear: Linear, x: str) -> str:
    return graph("Gemm", x, linear.weight, linear.bias)


def _convolution(graph: Graph, convolution: Convolution, x: str) -> str:
    """Add a convolution with SAME padding, for sides that the stride divides. ONNX keeps channels first."""
    kernel = np.asarray(convolution.weight)
    strides = [convolution.stride] * 2
    padding = len(kernel) - convolution.stride
    pads = [padding // 2] * 2 + [padding - padding // 2] * 2
    if convolution.transposed:
        # ONNX's is the gradient of a convolution, which mirrors the kernel; JAX's does not.
        mirrored = kernel[::-1, ::-1].transpose(2, 3, 0, 1)
        return graph("ConvTranspose", x, mirrored, convolution.bias, strides=strides, pads=pads)
    return graph("Conv", x, kernel.transpose(3, 2, 0, 1), convolution.bias, strides=strides, pads=pads)
