"""A model's forward pass as a list of steps, which can be run again from any value in it."""

import abc
import math
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from jaxtyping import Float

Value = int  # the number of an array in the pass
Rows = Float[np.ndarray, "pair feature"]

MOST_POSITIONS = 8


class Step(NamedTuple):
    """One call of the framework. `where` says which, and in what part of the model."""

    function: Callable[..., Sequence[Any]]
    inputs: tuple[Value, ...]
    outputs: tuple[Value, ...]
    where: str = ""


class Place(NamedTuple):
    """One row of a value, such as a layer's neurons at one position.

    An edit there reaches only the steps that give the values in `readers`, if those are named. So a layer's
    input can be edited without the skip connection that leaves from it.
    """

    value: Value
    row: int = 0
    readers: frozenset[Value] | None = None


class Runner(abc.ABC):
    """Whatever runs a model on all pairs of a task, with some of its values replaced.

    Attributes:
        shapes: For each value that has an entry for each pair, the shape of one pair's.
        is_editable: Whether running it again does what the model does.
    """

    shapes: dict[Value, tuple[int, ...]]
    is_editable: bool = True

    @abc.abstractmethod
    def evaluate(self, places: Sequence[Place], patches: Mapping[Place, Rows]) -> list[Rows]:
        """Give what is at some places, once other values are put at those of `patches`."""

    def width(self, value: Value) -> int:
        """Count the features in each row of a value."""
        shape = self.shapes[value]
        return shape[feature_axis(shape)] if shape else 1

    def rows(self, value: Value) -> int:
        """Count a value's rows for one pair. Most often they are its positions."""
        return math.prod(self.shapes[value]) // max(self.width(value), 1)

    def index(self, place: Place) -> tuple[int | slice, ...]:
        """Give the index of a place in one pair's array."""
        shape = self.shapes[place.value]
        axis = feature_axis(shape)
        others = [int(at) for at in np.unravel_index(place.row, (*shape[:axis], *shape[axis + 1 :]))]
        return (*others[:axis], slice(None), *others[axis:])


class Program(Runner):
    """A pass whose every step is known. Each framework's adapter traces one.

    Attributes:
        steps: The calls, in order.
        output: The value that the model returns as its logits.
        varying: The values that depend on the model's input. All others are made of weights.
        reals: The values that hold floating-point numbers.
        layers: The pre-activations and any activations, where the model or its user names them.
        embeddings: The embeddings of a and of b, where the model names them.
        is_cut_to_position: Whether it computes its output only at the position that it was traced for.
    """

    steps: list[Step]
    output: Value
    varying: set[Value]
    reals: set[Value]
    layers: Sequence["NamedLayer"] = ()
    embeddings: tuple[Value, Value] | None = None
    is_cut_to_position: bool = False

    @abc.abstractmethod
    def gradient_cosines(self, a: Place, b: Place, logits: Place, classes: np.ndarray) -> Rows:
        """For each pair and class, give the cosine between the logit's gradients at two places."""

    @abc.abstractmethod
    def example(self, value: Value) -> np.ndarray:
        """Give a small array of the shape and type that `try_step` takes for a value."""

    @abc.abstractmethod
    def try_step(self, step: Step, given: Mapping[Value, np.ndarray]) -> np.ndarray | None:
        """Run one step on these inputs, and on the weights for the rest. It gives None if the step fails."""


class NamedLayer(NamedTuple):
    """A layer that need not be found. Without `post`, its activations are still to be looked for."""

    origin: str
    pre: Value
    post: Value | None = None


def feature_axis(shape: Sequence[int]) -> int:
    """Tell which axis has the features: the last, unless only another is too long to be positions."""
    last = max((axis for axis, length in enumerate(shape) if length > 1), default=len(shape) - 1)
    longest = int(np.argmax(shape))
    return longest if shape[last] <= MOST_POSITIONS < shape[longest] else last


def steps_behind(
    steps: Sequence[Step], wanted: Collection[Value], known: Collection[Value] = ()
) -> list[Step]:
    """Keep the steps that some values need, when others are known already."""
    needed = {value for value in wanted if value not in known}
    kept = []
    for step in reversed(steps):
        if needed.intersection(step.outputs):
            kept.append(step)
            needed.update(value for value in step.inputs if value not in known)
    return kept[::-1]


def replay(
    steps: Sequence[Step],
    known: Mapping[Value, Any],
    wanted: Collection[Value],
    writers: Mapping[Place, Callable[[Any], Any]],
) -> dict[Value, Any]:
    """Compute the `wanted` values, while each writer replaces the array at its place.

    Only those steps run whose results are not `known`, or which a writer affects.
    """
    edited = {place.value for place in writers}
    affected: set[Value] = set()
    for step in steps:
        if any(value in affected or value in edited for value in step.inputs):
            affected.update(step.outputs)
    values = {value: array for value, array in known.items() if value not in affected}
    written: dict[tuple[Place, ...], Any] = {}

    def read(value: Value, reader: Value | None) -> Any:
        array = values[value]
        applied: tuple[Place, ...] = ()
        for place, write in writers.items():
            if place.value == value and (reader is None or place.readers is None or reader in place.readers):
                applied += (place,)
                if applied not in written:
                    written[applied] = write(array)
                array = written[applied]
        return array

    for step in steps_behind(steps, wanted, {*values}):
        results = step.function(*(read(value, step.outputs[0]) for value in step.inputs))
        values.update(zip(step.outputs, results, strict=True))
    return {value: read(value, None) for value in wanted}
