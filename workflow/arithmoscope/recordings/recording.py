"""What a network did on every pair of a task, as NumPy arrays."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from jaxtyping import Float

from arithmoscope.errors import UserError
from arithmoscope.tasks.splits import Split
from arithmoscope.tasks.task import Task

Layer = Float[np.ndarray, "a b neuron"]
Table = Float[np.ndarray, "token embedding"]


@dataclass(frozen=True, eq=False)
class Recording:
    """All that the instruments know of a network. `record` makes one from a model, a file or arrays.

    Whatever the source could not give is None.

    Attributes:
        task: The operation whose n² pairs were recorded.
        pre: Each hidden layer before its nonlinearity, first to last, as `[a, b, neuron]`.
        post: The same layers after it. If they are left out, the nonlinearity is taken to be a ReLU.
        logits: The outputs, as `[a, b, class]`.
        readout: What one unit of each last-layer neuron's activation adds to the logits.
        embeddings: The embedding tables of a and of b, which are often the same.
        gradient_cosines: For each pair and class, the cosine between that logit's gradients with respect to
            the two embeddings. It is NaN where a gradient is zero.
        weight_norm: The Euclidean norm of all the weights together.
        step: How many optimiser steps the network had been trained for.
        name: What summaries call the source.
        task_source: Whether the task was `given`, `recognised` from the model's answers, or `assumed`.
        origins: Where each layer was found.
        notes: Whatever else there is to say of how the source was read.
        settled: What its answers settled of how the source is read, as options of `record`. They suit earlier
            checkpoints of the same run, whose own answers would settle nothing.
        warnings: Whatever looked wrong with it.
        no_gradients: Why there are no gradient cosines, if there are none.

    Example:
        >>> Recording(Task.parse("a+b mod 5"), pre=(np.ones((5, 5, 8)),)).post[0].shape
        (5, 5, 8)
    """

    task: Task
    pre: tuple[Layer, ...] = field(default=(), repr=False)
    post: tuple[Layer, ...] = field(default=(), repr=False)
    logits: Float[np.ndarray, "a b classes"] | None = field(default=None, repr=False)
    readout: Float[np.ndarray, "neuron classes"] | None = field(default=None, repr=False)
    embeddings: tuple[Table, Table] | None = field(default=None, repr=False)
    gradient_cosines: Float[np.ndarray, "a b classes"] | None = field(default=None, repr=False)
    step: int | None = None
    name: str = "recording"
    origins: tuple[str, ...] = field(default=(), repr=False)
    warnings: tuple[str, ...] = ()
    task_source: str = "given"
    notes: tuple[str, ...] = field(default=(), repr=False)
    settled: Mapping[str, Any] = field(default_factory=dict, repr=False)
    weight_norm: float | None = field(default=None, repr=False)
    no_gradients: str = field(default="it needs the weights", repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.task, Task):
            raise UserError("A Recording's first argument is a Task, such as Task.parse('a+b mod 59').")
        pre, post = (() if side is None else tuple(map(np.asarray, side)) for side in (self.pre, self.post))
        object.__setattr__(self, "pre", pre)
        object.__setattr__(self, "post", post or tuple(np.maximum(layer, 0) for layer in pre))
        for name in ("logits", "readout", "gradient_cosines"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, np.asarray(getattr(self, name)))
        self._check_shapes()

    @property
    def modulus(self) -> int:
        return self.task.order

    @property
    def split(self) -> Split | None:
        """The pairs that the network was trained and tested on, if they are known."""
        return self.task.split

    def with_split(self, split: Split | None) -> Self:
        """The same recording with this split, or as it is if there is none."""
        return replace(self, task=self.task.split_as(split)) if split else self

    def _check_shapes(self) -> None:
        n = self.modulus
        shapes = [layer.shape for layer in self.pre]
        wrong = [shape for shape in shapes if len(shape) != 3 or shape[:2] != (n, n) or not shape[2]]
        if wrong:
            raise UserError(
                f"pre must be a list of layers, each of shape ({n}, {n}, neurons) for the task "
                f"{self.task.name}, and one has shape {wrong[0]}."
            )
        if [layer.shape for layer in self.post] != shapes:
            raise UserError(f"post must have the shapes of pre, which are {shapes}.")
        wanted = {
            "logits": (n, n, n),
            "gradient_cosines": (n, n, n),
            "readout": (shapes[-1][2] if shapes else 0, n),
        }
        for name, shape in wanted.items():
            array = getattr(self, name)
            if array is not None and array.shape != shape:
                raise UserError(f"{name} must have shape {shape}, not {array.shape}.")
