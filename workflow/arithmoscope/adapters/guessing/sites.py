"""Settling a program's sites: which values they are, and at which position each is read."""

from typing import NamedTuple

import numpy as np

from arithmoscope.adapters.guessing.graph import Graph
from arithmoscope.adapters.guessing.layers import Layer, complete_layer, find_layers, find_stream
from arithmoscope.errors import UserError
from arithmoscope.option_names import option
from arithmoscope.recordings.choices import Choice
from arithmoscope.recordings.limits import limit_exceeded
from arithmoscope.recordings.model import EMBEDDINGS, LOGITS, NOT_EDITABLE
from arithmoscope.recordings.program import Place, Program, Rows, Value

SOFTMAX_STEPS = 12  # the most that a softmax is written with


class Sites(NamedTuple):
    places: dict[str, Place]
    origins: dict[str, str]
    choices: list[Choice]


def find_sites(program: Program, order: int, name: str, position: int, is_given: bool) -> Sites:
    """Find a program's sites. Its logits answer at `position`, which `is_given` if the user named it."""
    graph = Graph(program)
    looked_up = _looked_up(graph)
    embeddings = _embeddings(program, looked_up, order)
    positions = max([2, *map(program.rows, looked_up)])
    if program.rows(program.output) > 1 and not is_given and program.steps:
        _refuse_stacked(graph, looked_up, embeddings, positions, name)
    logits, choices = _before_softmax(graph, _place(program, program.output, position))
    layers = [complete_layer(graph, named) for named in program.layers]
    layers = layers or find_layers(graph, positions, program.width(program.output))
    if why := limit_exceeded(order, [program.width(layer.pre) for layer in layers]):
        raise UserError(f"{name} {why} Choose fewer layers with {option('layers')}.")
    if not program.is_editable:
        choices.append(Choice(f"The model cannot be edited, since {NOT_EDITABLE}."))
    elif not layers:
        choices.append(
            Choice(f"No hidden layer was found. {option('layers')} can name a module's output as one.")
        )

    row_by_count = {1: 0, program.rows(logits.value): logits.row}
    places = dict(zip(EMBEDDINGS, embeddings, strict=False))
    origins = {}
    for depth, layer in reversed([*enumerate(layers, start=1)]):
        count = program.rows(layer.pre)
        if is_given or program.is_cut_to_position or not program.is_editable:
            row_by_count[count] = _place(program, layer.pre, position).row
        elif count not in row_by_count:
            row_by_count[count] = _row_that_matters(program, layer, logits, order)
            choices.append(
                Choice(
                    f"Layer {depth} is read at position {row_by_count[count]}, whose edit moves the logits "
                    "most."
                )
            )
        row = row_by_count[count]
        places[f"layer {depth}"] = Place(layer.pre, row, layer.inner)
        places[f"activation {depth}"] = Place(layer.post, row if program.rows(layer.post) == count else 0)
        origins[f"layer {depth}"] = layer.origin + (
            f", at position {row} of 0 to {count - 1}" if count > 1 else ""
        )
    for number, value in enumerate(find_stream(graph, logits.value), start=1):
        count = program.rows(value)
        places[f"stream {number}"] = Place(value, row_by_count.get(count, count - 1))
        origins[f"stream {number}"] = f"after {graph.maker[value].where}"
    in_order = sorted(
        places, key=lambda site: (places[site].value, not site.startswith(("embedding", "stream")))
    )
    return Sites({site: places[site] for site in in_order} | {LOGITS: logits}, origins, choices)


def _place(program: Program, value: Value, position: int) -> Place:
    count = program.rows(value)
    if count > 1 and not -count <= position < count:
        raise UserError(f"{option('position', position)} is out of range: there are {count}, from 0.")
    return Place(value, position % count)


def _looked_up(graph: Graph) -> list[Value]:
    """List the first real values, which are made from whole numbers alone."""
    program = graph.program
    if program.embeddings:
        return [*program.embeddings]
    made = [step for step in graph.steps if not program.reals.intersection(graph.operands(step))]
    given = [value for value in program.varying if value not in graph.maker and graph.readers[value]]
    values = [*given, *(value for step in made for value in step.outputs)]
    return [value for value in values if value in program.reals and program.shapes.get(value)]


def _embeddings(program: Program, looked_up: list[Value], order: int) -> list[Place]:
    """Find the row that depends on a alone and the one that depends on b alone, or else neither."""
    if program.embeddings:
        return [*map(Place, program.embeddings)]
    places = [Place(value, row) for value in looked_up for row in range(program.rows(value))]
    by_operand: dict[str, list[Place]] = {"a": [], "b": []}
    for place, rows in zip(places, program.evaluate(places, {}), strict=True):
        by_operand.get(_operands_of(rows, order), []).append(place)
    firsts = [[place for place in found if place.value == found[0].value] for found in by_operand.values()]
    if (
        any(len(found) != 1 for found in firsts)
        or len({program.width(found[0].value) for found in firsts}) > 1
    ):
        return []
    return [found[0] for found in firsts]


def _refuse_stacked(
    graph: Graph, looked_up: list[Value], embeddings: list[Place], positions: int, name: str
) -> None:
    """Refuse outputs whose rows are not positions. Positions stay apart along some path from the tokens."""
    program = graph.program
    of_one_token = {place.value for place in embeddings if program.rows(place.value) == 1}
    apart = {value for value in looked_up if program.rows(value) > 1} | of_one_token
    for step in graph.steps:
        operands = {*graph.operands(step)}
        for value in {*step.outputs} & {*program.shapes}:
            if operands <= of_one_token:
                of_one_token.add(value)
            if operands & apart and (program.rows(value) > 1 or value in of_one_token):
                apart.add(value)
    count = program.rows(program.output)
    if program.output not in apart or not positions - 1 <= count <= positions + 1 + 2 * bool(of_one_token):
        raise UserError(
            f"{name} gives {count} sets of logits for each pair, which are not those of its positions. If "
            f"they are of several networks, say which to read, as in {option('position', 0)}."
        )


def _before_softmax(graph: Graph, output: Place) -> tuple[Place, list[Choice]]:
    """Go back to the logits, if the model returns their softmax or its logarithm."""
    program = graph.program
    if program.embeddings or not program.steps:
        return output, []
    (returned,) = program.evaluate([output], {})
    in_logs = returned.max() <= 0
    probabilities = np.exp(returned) if in_logs else returned
    if probabilities.min() < 0 or not np.allclose(probabilities.sum(axis=1), 1, atol=1e-2):
        return output, []
    for value in sorted(graph.ancestors[output.value])[-SOFTMAX_STEPS:]:
        if value in program.reals and program.shapes.get(value) == program.shapes[output.value]:
            (logits,) = program.evaluate([Place(value, output.row)], {})
            powers = np.exp(logits - logits.max(axis=1, keepdims=True))
            if np.allclose(powers / powers.sum(axis=1, keepdims=True), probabilities, atol=1e-2):
                return Place(value, output.row), [
                    Choice("The logits are read before the model's final softmax.")
                ]
    return output, []


def _row_that_matters(program: Program, layer: Layer, logits: Place, order: int) -> int:
    """Find the position at which fixing a layer at its mean moves the logits most.

    One that has seen both operands comes before any that has not, and the last wins a near tie.
    """
    places = [Place(layer.post, row) for row in range(program.rows(layer.post))]
    intact, *activations = program.evaluate([logits, *places], {})
    moves = np.zeros(len(places))
    for place, values in zip(places, activations, strict=True):
        (edited,) = program.evaluate([logits], {place: np.broadcast_to(values.mean(axis=0), values.shape)})
        moves[place.row] = np.linalg.norm(np.nan_to_num(edited - intact))
    joined = moves * [_operands_of(values, order) == "ab" for values in activations]
    moves = joined if joined.any() else moves
    return int(np.flatnonzero(moves >= 0.9 * moves.max())[-1])


def _operands_of(rows: Rows, order: int) -> str:
    """Name the operands that some values depend on."""
    grid = rows.reshape(order, order, -1)
    return "a" * bool((grid[:, :2] != grid[:1, :2]).any()) + "b" * bool((grid[:2] != grid[:2, :1]).any())
