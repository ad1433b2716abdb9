"""The adapter for arrays as people save them, with warnings of whatever looks wrong."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from jaxtyping import Float

from arithmoscope.errors import UserError
from arithmoscope.measures.purity import spectrum
from arithmoscope.modular.settings.user_models import ReadingOptions
from arithmoscope.recordings import roles
from arithmoscope.recordings.files import SavedArray, named_arrays, read_arrays
from arithmoscope.recordings.layout import Layout, arrange_grid, no_whole_grid, possible_layouts
from arithmoscope.recordings.limits import LARGEST_VALUE, limit_exceeded
from arithmoscope.recordings.recording import Layer, Recording
from arithmoscope.tasks.task import Task, task_of_order

GELU_MINIMUM = -0.17
ORDERLY, DISORDERLY = 0.5, 0.1
SAMPLED_NEURONS = 128


def record_arrays(
    arrays: dict[str, SavedArray], reading: ReadingOptions, task: Task | str | None, given_logits: Any
) -> Recording:
    """`given_logits` is an array, the name of one of `arrays`, a file, or None to look for them by name."""
    logits_name = _find_logits(arrays, given_logits)
    names = roles.layer_names(arrays, reading.layers, logits_name)
    if not names and logits_name is None:
        raise UserError(
            "Found no floating-point array with two axes or more. "
            f"The arrays are: {roles.list_names([*arrays])}."
        )
    reader = _Reader(arrays, reading)
    logits = None if logits_name is None else reader.logits(logits_name, task)
    chosen = {name: reader.layout(name) for name in names}
    assert reader.modulus is not None  # the logits or the first layer settled it
    if why := limit_exceeded(
        reader.modulus, [width for layout in chosen.values() for width in layout.widths]
    ):
        raise UserError(f"The input {why} Choose fewer layers with --layers.")
    pre, origins = [], []
    for name, layout in chosen.items():
        stack = reader.read_as(name, layout)
        at = f", position {reading.position % count}" if (count := layout.sizes.get("position")) else ""
        for index, layer in enumerate(stack):
            called = f"{name}[{index}]" if len(stack) > 1 else name
            check_values(called, layer)
            reader.warnings += _doubts(called, layer)
            pre.append(layer)
            origins.append(f"{called}, read as {layout}{at}")
    task = task_of_order(task, reader.modulus)
    return Recording(task, tuple(pre), logits=logits, origins=tuple(origins), warnings=tuple(reader.warnings))


def _find_logits(arrays: dict[str, SavedArray], logits: Any) -> str | None:
    """The name of the logits among `arrays`, to which they are added if they come from elsewhere."""
    if logits is None:
        return roles.logits_name(arrays)
    if not isinstance(logits, str | os.PathLike):
        others = named_arrays(logits, "logits")
    elif str(logits) in arrays:
        return str(logits)
    elif Path(logits).expanduser().exists():
        others = read_arrays(Path(logits).expanduser())
    else:
        raise UserError(
            f"--logits {logits} is neither a file nor one of the arrays: {roles.list_names([*arrays])}."
        )
    name = next(iter(others)) if len(others) == 1 else roles.logits_name(others)
    if name is None:
        raise UserError(
            f"--logits: none of its arrays is named logits. They are: {roles.list_names([*others])}."
        )
    arrays["logits"] = others[name]
    return "logits"


def check_values(name: str, values: np.ndarray) -> None:
    if values.max() < LARGEST_VALUE and values.min() > -LARGEST_VALUE:
        return
    if missing := int(np.isnan(values).sum()):
        raise UserError(
            f"{name} holds NaN in {missing:,} of its {values.size:,} values. Every pair needs a number "
            "for every neuron: a partial grid, or a network that diverged, cannot be measured."
        )
    raise UserError(
        f"{name} has values that are infinite, or past {LARGEST_VALUE:g}. If float16 overflowed, use float32."
    )


class _Reader:
    """Reads arrays in turn. The first to show the modulus settles it for the rest."""

    def __init__(self, arrays: roles.Arrays, reading: ReadingOptions) -> None:
        self.arrays, self.reading = arrays, reading
        self.warnings: list[str] = []
        order = roles.row_order(arrays)
        self.modulus = order.modulus if order else reading.modulus
        self.rows = order.rows if order else None
        if reading.modulus not in (None, self.modulus):
            raise UserError(f"The modulus given is {reading.modulus}, and the tokens show {self.modulus}.")

    def read_as(self, name: str, layout: Layout) -> Float[np.ndarray, "layer a b neuron"]:
        return arrange_grid(self.arrays[name], layout, self.reading.position, self.rows)

    def logits(self, name: str, task: Task | str | None) -> Float[np.ndarray, "a b classes"]:
        """Classes past the first n, such as the equals sign, are dropped."""
        fitting = [
            layout
            for layout in self._within_limits(name, None)
            if layout.modulus <= layout.sizes["neuron"] < layout.modulus**2 and "layer" not in layout.sizes
        ]
        if not fitting:
            raise UserError(
                f"{name} has shape {self.arrays[name].values.shape}. Logits need at least n classes, and "
                "all n² pairs: a partial grid cannot be measured."
            )
        readings = [self.read_as(name, one)[0, ..., : one.modulus] for one in fitting]
        logits = max(readings, key=lambda one: task_of_order(task, len(one)).accuracy(one))
        # A cube has two readings, and since c = a − b is a = b + c, each is right for one of two tasks.
        if task is None and logits is not readings[0] and logits.shape == readings[0].shape:
            self.warnings.append(
                f"{name} was read with its classes first, as the logits of a + b. With its classes last it "
                "would be those of a − b. --task a+b or --task a-b settles it."
            )
        check_values(name, logits)
        self.modulus = len(logits)
        return logits

    def layout(self, name: str) -> Layout:
        fitting = self._within_limits(name, self.reading.layout)
        # A training split of 1,024 neurons fits the shape of a transposed grid modulo 32.
        doubtful = self.modulus is None and not self.reading.layout and str(fitting[0]) == "neuron,pair"
        if len({layout.modulus for layout in fitting}) > 1 or doubtful:
            fitting = self._by_values(name, fitting)
        if len(fitting) > 1:
            choices = " or ".join(f"--layout {layout} (modulus {layout.modulus})" for layout in fitting)
            shape = self.arrays[name].values.shape
            raise UserError(
                f"The layout of {name}, of shape {shape}, is ambiguous. Settle it with {choices}."
            )
        self.modulus = fitting[0].modulus
        return fitting[0]

    def _within_limits(self, name: str, given: str | None) -> list[Layout]:
        array = self.arrays[name]
        if not array.real:
            raise UserError(f"{name} holds values of type {array.values.dtype}, not floating-point numbers.")
        fitting = possible_layouts(name, array, given, self.modulus)
        if kept := [layout for layout in fitting if not limit_exceeded(layout.modulus, layout.widths)]:
            return kept
        if len(fitting) == 1 and str(fitting[0]) == "neuron,pair" and not (given or self.modulus):
            raise no_whole_grid(name, array, None)
        raise UserError(
            f"{name}, read as {fitting[0]}, {limit_exceeded(fitting[0].modulus, fitting[0].widths)}"
        )

    def _by_values(self, name: str, fitting: list[Layout]) -> list[Layout]:
        """Those layouts under which the values are functions of a and b, if that leaves one."""
        array: SavedArray = self.arrays[name]
        orderly = []
        for layout in fitting:
            check_values(name, stack := self.read_as(name, layout))
            orderly += [layout] * (_orderliness(stack[0]) > ORDERLY)
        if not orderly and len(fitting) == 1:
            raise no_whole_grid(name, array, None)
        if len(orderly) == 1 and len(fitting) > 1:
            moduli = " or ".join(dict.fromkeys(str(layout.modulus) for layout in fitting))
            self.warnings.append(
                f"The shape {array.values.shape} of {name} is ambiguous: it fits a modulus of {moduli}. Its "
                f"values point to {orderly[0].modulus}. --modulus or --layout settles it."
            )
        return orderly or fitting


def _orderliness(layer: Layer) -> float:
    """The variance in functions of a, b, a + b or a − b alone: 1 if that is all, 0 if as much as in noise."""
    found = spectrum(layer[..., :: max(1, layer.shape[-1] // SAMPLED_NEURONS)])
    chance = 4 / (len(layer) + 1)
    if chance >= 1 or not found.variance.any():
        return 1.0
    return float(found.power.sum() / found.variance.sum() - chance) / (1 - chance)


def _doubts(name: str, layer: Layer) -> list[str]:
    lowest, highest = layer.min(), layer.max()
    after_gelu = abs(lowest - GELU_MINIMUM) < 0.002 and highest > -3 * GELU_MINIMUM
    doubts = []
    if lowest >= 0 < highest or after_gelu:
        doubts.append(
            f"{name} looks post-{'GELU' if after_gelu else 'ReLU'}: no value is below {lowest:.2g}. The "
            "instruments are for pre-activations, and the nonlinearity bends both the fits and the shapes."
        )
    if (layer == layer[:, :1]).all() != (layer == layer[:1]).all():
        doubts.append(
            f"{name} depends on one operand alone. If it is an early token's, try another --position."
        )
    if _orderliness(layer) < DISORDERLY:
        doubts.append(
            f"{name} looks like noise over the grid. Row a·n + b must hold the pair (a, b): save shuffled "
            "rows with their `tokens`, and check --modulus and --layout."
        )
    return doubts
