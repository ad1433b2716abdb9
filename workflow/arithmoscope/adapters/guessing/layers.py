"""Finding a program's hidden layers and its residual stream, by what its steps do.

A layer is a nonlinear function of each entry of one array, however many steps that takes, whose results are
then mixed on their way to the logits. A norm's square is summed away first, a softmax's exponential has an
entry for each position, and a cap on the logits is never mixed, so none of those is a layer.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arithmoscope.adapters.guessing.graph import Graph
from arithmoscope.recordings.program import NamedLayer, Place, Program, Step, Value


class Layer(NamedTuple):
    """A hidden layer. `inner` has the values between `pre` and `post`, if only those should see an edit."""

    origin: str
    pre: Value
    post: Value
    inner: frozenset[Value] | None = None


def find_layers(graph: Graph, positions: int, classes: int) -> list[Layer]:
    """List the layers in the order in which they are computed, for rows of so many `positions`."""
    candidates = [
        layer for layer in _nonlinearities(graph) if not _is_by_position(graph, layer.post, positions)
    ]
    inputs = {layer.pre for layer in candidates}
    layers: dict[Value, Layer] = {}
    for layer in candidates:
        # One that meets another nonlinearity before any weights may be no more than an unused input to that.
        if _is_mixed(graph, layer.post, classes, inputs) or (
            _is_mixed(graph, layer.post, classes, set()) and _moves_output(graph.program, layer.post)
        ):
            layers.setdefault(layer.pre, layer)
    return sorted(layers.values(), key=lambda layer: layer.post)


def complete_layer(graph: Graph, named: NamedLayer) -> Layer:
    """Find the activations of a layer that was named. If no nonlinearity follows, it is its own."""
    if named.post is not None:
        return Layer(named.origin, named.pre, named.post)
    steps = _following(graph, named.pre)
    nonlinear = graph.nonlinear_values(named.pre, steps) if steps else set()
    post = next((value for value in _exits(graph, steps) if value in nonlinear), named.pre)
    return Layer(named.origin, named.pre, post)


def find_stream(graph: Graph, output: Value) -> list[Value]:
    """List the states of the residual stream: the sums of a value and what weights have made of it."""
    skipped: dict[Value, Value] = {}
    for step in graph.steps:
        operands = sorted(graph.operands(step))
        if len(operands) != 2:
            continue
        for skip, branch in (operands, operands[::-1]):
            if _is_branch(graph, skip, branch, skipped.get(skip)) and graph.is_sum(step):
                skipped.setdefault(step.outputs[0], skip)
    stream: list[Value] = []
    behind = {output, *graph.ancestors[output]}
    while earlier := behind & {*skipped}:
        stream.insert(0, max(earlier))
        behind = {skipped[stream[0]], *graph.ancestors[skipped[stream[0]]]}
    return stream


def _is_branch(graph: Graph, skip: Value, branch: Value, earlier: Value | None) -> bool:
    """Whether weights made `branch` from `skip`, from the whole of it, or from its `earlier` state."""
    maker = graph.maker.get(skip)
    is_slice = maker and len(graph.operands(maker)) == 1 and not graph.has_matrix(maker)
    roots = {skip, earlier, *(graph.operands(maker) if maker and is_slice else ())}
    between = {branch, *graph.ancestors[branch]} - {skip, *graph.ancestors[skip]}
    has_weights = any(graph.has_matrix(graph.maker[value]) for value in between if value in graph.maker)
    return has_weights and bool(roots & graph.ancestors[branch])


def _nonlinearities(graph: Graph) -> Iterator[Layer]:
    taken: set[Value] = set()
    for step in graph.steps:
        for source in graph.operands(step):
            if source in taken or source not in graph.program.reals or source not in graph.program.shapes:
                continue
            steps = _following(graph, source)
            taken |= {source, *(inner.outputs[0] for inner in steps if graph.is_elementwise(inner))}
            nonlinear = graph.nonlinear_values(source, steps) if steps else set()
            for post in _exits(graph, steps):
                if (
                    post in nonlinear
                    and post in graph.program.reals
                    and graph.is_elementwise(graph.maker[post])
                ):
                    yield _layer(graph, source, post, steps, nonlinear)


def _following(graph: Graph, source: Value) -> list[Step]:
    """List the elementwise steps that depend on the input through one value alone."""
    inside = {source}
    steps = []
    for step in graph.steps:
        operands = graph.operands(step)
        if {*operands} <= inside and (graph.is_elementwise(step) or _is_own_gate(graph, step)):
            steps.append(step)
            inside.add(step.outputs[0])
    return steps


def _is_own_gate(graph: Graph, step: Step) -> bool:
    """Whether a step only gives a factor for its own operand, as the softmax does in x · softmax(x)."""
    operands, readers = graph.operands(step), graph.readers[step.outputs[0]]
    if len(operands) > 1 or len(step.outputs) > 1 or len(readers) != 1 or graph.has_matrix(step):
        return False
    return (
        operands[0] in readers[0].inputs and graph.is_elementwise(readers[0]) and not graph.is_sum(readers[0])
    )


def _exits(graph: Graph, steps: list[Step]) -> list[Value]:
    """List the results of some steps that any other step reads."""
    inside = {step.outputs for step in steps}
    results = [step.outputs[0] for step in steps]
    return [value for value in results if any(step.outputs not in inside for step in graph.readers[value])]


def _layer(graph: Graph, source: Value, post: Value, steps: list[Step], nonlinear: set[Value]) -> Layer:
    """A layer's pre-activations are the last linear value that all paths to its activations pass through."""
    passed: defaultdict[Value, set[Value]] = defaultdict(set, {source: {source}})
    for step in steps:
        passed[step.outputs[0]] = set.intersection(*(passed[value] for value in graph.operands(step)))
        passed[step.outputs[0]].add(step.outputs[0])
    pre = max(passed[post] - nonlinear)
    inner = {post, *graph.ancestors[post]} - {pre, *graph.ancestors[pre]}
    return Layer(f"before {graph.maker[min(inner & nonlinear)].where}", pre, post, frozenset(inner))


def _is_by_position(graph: Graph, value: Value, positions: int) -> bool:
    """Whether a value has an entry for each position, and not for each neuron, as attention's scores do."""
    lengths = [length for length in graph.program.shapes[value] if length > 1]
    is_square = len(lengths) > 1 and lengths[-1] == lengths[-2] <= positions + 1
    return is_square or graph.program.width(value) <= positions + 1


def _is_mixed(graph: Graph, post: Value, classes: int, stops: set[Value]) -> bool:
    """Whether neurons reach weights, or are pooled into classes, before a stop or a sum of them all."""
    program = graph.program
    reached, waiting = {post}, [post]
    for value in waiting:
        for step in graph.readers[value]:
            if graph.mixes_by_weights(step):
                return True
            for output in {*step.outputs} & {*program.shapes} - reached - stops:
                if math.prod(program.shapes[output]) > program.rows(post):
                    reached.add(output)
                    waiting.append(output)
    return program.output in reached and program.width(post) >= 2 * classes


def _moves_output(program: Program, value: Value) -> bool:
    places = [Place(value, row) for row in range(program.rows(value))]
    outputs = [Place(program.output, row) for row in range(program.rows(program.output))]
    nudged = {place: rows + 1 for place, rows in zip(places, program.evaluate(places, {}), strict=True)}
    return not np.array_equal(program.evaluate(outputs, {}), program.evaluate(outputs, nudged))
