"""A PyTorch model's tape, as a `Program`."""

from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from arithmoscope.adapters.adapter import PROBE
from arithmoscope.adapters.live.torch_tape import Tape
from arithmoscope.adapters.saved.roles import list_names
from arithmoscope.errors import UserError
from arithmoscope.option_names import option
from arithmoscope.recordings.program import (
    NamedLayer,
    Place,
    Program,
    Rows,
    Step,
    Value,
    replay,
    steps_behind,
)


class PairAxis(NamedTuple):
    """The axis along which a tensor has its pairs, with `rows` entries for each, together or far apart."""

    axis: int
    rows: int = 1
    is_together: bool = True

    def first(self, tensor: Tensor) -> Tensor:
        """View the tensor with the pairs along its first axis."""
        if self.rows == 1:
            return tensor.movedim(self.axis, 0)
        if self.is_together:
            return tensor.unflatten(self.axis, (-1, self.rows)).movedim(self.axis, 0)
        return tensor.unflatten(self.axis, (self.rows, -1)).movedim(self.axis + 1, 0)


class TorchProgram(Program):
    """The tape of a pass over all pairs, beside that of one over a few.

    The two show which axis holds the pairs. Steps are tried on the small one, so that costs next to nothing.
    """

    def __init__(self, whole: Tape, small: Tape, output: Value, pairs: int, layers: Sequence[str]) -> None:
        self._values = dict(enumerate(whole.values))
        self.output = output
        self.varying = whole.varying
        self.reals = {value for value, tensor in self._values.items() if tensor.is_floating_point()}
        self.is_editable = output in whole.varying and _wiring(whole) == _wiring(small)
        self._small = small
        self._small_steps = {step.outputs: step for step in small.steps}
        self.steps = steps_behind(whole.steps, [output]) if self.is_editable else []
        self._axes = {output: pair_axis(whole.values[output], pairs)}
        for value in (*whole.inputs, *(value for step in self.steps for value in step.outputs)):
            if self.is_editable and (axis := _compare(whole.values[value], small.values[value], pairs)):
                self._axes[value] = axis
        self.shapes = {
            value: (*axis.first(self._values[value]).shape[1:],) for value, axis in self._axes.items()
        }
        self.layers = self._named_layers(whole, layers)
        used = {output, *(value for step in self.steps for value in (*step.inputs, *step.outputs))}
        self._values = {value: self._values[value] for value in used}

    def check_replay(self, arguments: Sequence[Tensor], expected: Tensor) -> None:
        """Run the small tape on other arguments.

        It is not editable unless it then gives what the model does.
        """
        if not self.is_editable:
            return
        small = self._small
        known = {value: tensor for value, tensor in enumerate(small.values) if value not in small.varying}
        try:
            known |= zip(small.inputs, arguments, strict=True)
            with torch.no_grad():
                found = replay(small.steps, known, [self.output], {})[self.output]
            size = float(expected.nan_to_num(0, 0, 0).abs().max())
            self.is_editable = torch.allclose(found, expected, rtol=0, atol=1e-2 * size)
        except (RuntimeError, ValueError, IndexError):
            self.is_editable = False

    def evaluate(self, places: Sequence[Place], patches: Mapping[Place, Rows]) -> list[Rows]:
        writers = {place: partial(self._write, place, _as_tensor(rows)) for place, rows in patches.items()}
        with torch.no_grad():
            found = replay(self.steps, self._values, [place.value for place in places], writers)
            return [to_numpy(self._at(place, found[place.value])) for place in places]

    def gradient_cosines(self, a: Place, b: Place, logits: Place, classes: np.ndarray) -> Rows:
        """A pair's logits depend on its own embeddings alone, so one backward pass serves every pair."""
        with torch.inference_mode(False), torch.enable_grad():
            rows = {place: self._at(place, self._values[place.value]).detach().clone() for place in (a, b)}
            writers = {
                place: partial(self._write, place, row.requires_grad_()) for place, row in rows.items()
            }
            outputs = self._at(
                logits, replay(self.steps, self._values, [logits.value], writers)[logits.value]
            )
            cosines = np.full((len(outputs), len(classes)), np.nan, np.float32)
            for column, index in enumerate(classes if outputs.requires_grad else ()):
                gradients = torch.autograd.grad(
                    outputs[:, index].sum(), [*rows.values()], retain_graph=True, materialize_grads=True
                )
                g_a, g_b = (gradient.cpu().double() for gradient in gradients)  # not every device has doubles
                cosines[:, column] = (g_a * g_b).sum(dim=1) / (g_a.norm(dim=1) * g_b.norm(dim=1))
        return cosines.clip(-1, 1)

    def example(self, value: Value) -> np.ndarray:
        return to_numpy(self._small.values[value])

    def try_step(self, step: Step, given: Mapping[Value, np.ndarray]) -> np.ndarray | None:
        tensors = [self._small.values[value].detach().cpu() for value in step.inputs]
        for at, value in enumerate(step.inputs):
            if value in given:
                tensors[at] = torch.empty_like(tensors[at]).copy_(_as_tensor(given[value]))
        try:
            with torch.no_grad(), torch.random.fork_rng(devices=[]):
                return to_numpy(self._small_steps[step.outputs].function(*tensors)[0])
        except (RuntimeError, ValueError, IndexError):
            return None

    def _at(self, place: Place, tensor: Tensor) -> Tensor:
        return self._axes[place.value].first(tensor)[:, *self.index(place)]

    def _write(self, place: Place, rows: Tensor, tensor: Tensor) -> Tensor:
        tensor = tensor.clone()
        self._at(place, tensor).copy_(rows)
        return tensor

    def _named_layers(self, tape: Tape, patterns: Sequence[str]) -> list[NamedLayer]:
        outputs = [(name, value) for name, value in tape.module_outputs if value in self.shapes]
        for pattern in patterns:
            if not any(fnmatchcase(name, pattern) for name, _ in outputs):
                names = list_names([*dict.fromkeys(name for name, _ in outputs)])
                raise UserError(
                    f"{option('layers')}: no module named {pattern} leads to the logits. These do: {names}."
                )
        chosen = {value: name for name, value in outputs if any(fnmatchcase(name, p) for p in patterns)}
        return [NamedLayer(f"the output of {name}", value) for value, name in sorted(chosen.items())]


def pair_axis(tensor: Tensor, pairs: int) -> PairAxis:
    """Tell by its shape alone where a model's output has its pairs."""
    if pairs in tensor.shape:
        return PairAxis(tensor.shape.index(pairs))
    if tensor.ndim and len(tensor) % pairs == 0:
        return PairAxis(0, len(tensor) // pairs)
    raise ValueError(f"its output of shape {(*tensor.shape,)} has no axis for {pairs} pairs")


def to_numpy(tensor: Tensor) -> np.ndarray:
    tensor = tensor.detach().cpu()
    return (tensor.float() if tensor.is_floating_point() else tensor).numpy().copy()


def _as_tensor(values: np.ndarray) -> Tensor:
    return torch.from_numpy(np.require(values, requirements=["C", "W"]))


def _wiring(tape: Tape) -> list[tuple[tuple[Value, ...], tuple[Value, ...]]]:
    return [(step.inputs, step.outputs) for step in tape.steps]


def _compare(whole: Tensor, small: Tensor, pairs: int) -> PairAxis | None:
    """Find the one axis that grows with the pairs.

    The first two of `PROBE` are equal, which shows its order.
    """
    grown = [
        axis
        for axis, lengths in enumerate(zip(whole.shape, small.shape, strict=False))
        if len({*lengths}) > 1
    ]
    if len(grown) != 1 or whole.shape[grown[0]] * len(PROBE) != small.shape[grown[0]] * pairs:
        return None
    together = PairAxis(grown[0], whole.shape[grown[0]] // pairs)
    if together.rows == 1:
        return together
    first, second = together.first(small)[:2].float()
    return together._replace(is_together=torch.allclose(first, second, rtol=1e-3, atol=1e-5))
