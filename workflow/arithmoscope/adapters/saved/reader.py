"""Settling each saved array's layout, position and classes, and checking its values."""

from collections.abc import Sequence

import numpy as np
from jaxtyping import Float

from arithmoscope.adapters.answers import describe_classes, numeral_classes, task_agreement
from arithmoscope.adapters.options import ReadingOptions
from arithmoscope.adapters.saved import roles
from arithmoscope.adapters.saved.doubts import ORDERLY, orderliness
from arithmoscope.adapters.saved.files import SavedArray
from arithmoscope.adapters.saved.layout import (
    Layout,
    NoWholeGrid,
    arrange_grid,
    no_whole_grid,
    possible_layouts,
)
from arithmoscope.adapters.saved.positions import doubts_about_position, solving_position, usual_position
from arithmoscope.adapters.saved.tokens import SavedTokens
from arithmoscope.errors import UserError
from arithmoscope.option_names import option
from arithmoscope.recordings.choices import Choice
from arithmoscope.recordings.limits import check_values, limit_exceeded
from arithmoscope.tasks.recognition import recognise
from arithmoscope.tasks.task import Task


class ArrayReader:
    """Reads arrays in turn. The first to show the modulus settles it for the rest."""

    def __init__(self, arrays: roles.Arrays, reading: ReadingOptions, tokens: SavedTokens | None) -> None:
        self.arrays = arrays
        self.reading = reading
        self.warnings: list[str] = []
        self.tokens = tokens
        self.modulus = tokens.modulus if tokens else reading.modulus
        self.by_logits: dict[int, int] = {}  # the position to read, by the number of positions
        self.rows = tokens.rows if tokens else None
        self.choices = [Choice(tokens.description)] if tokens else []
        if reading.modulus not in (None, self.modulus):
            raise UserError(f"The modulus given is {reading.modulus}, and the tokens show {self.modulus}.")

    def position(self, layout: Layout) -> int:
        """The position to read in an array of this layout: as given, as the logits show, or the usual one."""
        if self.reading.position is not None:
            return self.reading.position
        count = layout.sizes.get("position", 0)
        return self.by_logits.get(count, usual_position(count, self.tokens))

    def read_as(
        self, name: str, layout: Layout, position: int | None = None
    ) -> Float[np.ndarray, "layer a b neuron"]:
        """An array's layers under this layout, at the given position or else the settled one."""
        at = self.position(layout) if position is None else position
        return arrange_grid(self.arrays[name], layout, at, self.rows)

    def doubt_position(self, name: str, layout: Layout, first: np.ndarray, task: Task) -> None:
        """Warn if the last position seems to hold the answer itself.

        It does so only where neither an option, the logits nor the tokens say what that position holds.
        """
        count = layout.sizes.get("position", 0)
        tokens = self.tokens
        shown = tokens and tokens.length == count and (tokens.position is not None or tokens.answers is None)
        if count > 2 and self.reading.position is None and count not in self.by_logits and not shown:
            self.warnings += doubts_about_position(
                name, first, lambda: self.read_as(name, layout, -2)[0], task
            )

    def layouts(self, names: Sequence[str], any_will_do: bool) -> dict[str, Layout]:
        """Settle the layout of each named array.

        With `any_will_do`, an array that holds no whole grid is passed over, if something else can be
        measured.
        """
        chosen = {}
        refusals = {}
        had_logits = self.modulus is not None and not self.reading.modulus and not self.tokens
        for name in names:
            try:
                chosen[name] = self.layout(name)
            except NoWholeGrid as refusal:
                refusals[name] = refusal
        if refusals and not (any_will_do and (chosen or had_logits)):
            raise next(iter(refusals.values()))
        if refusals:
            self.choices.append(
                Choice(f"Passed over, since they hold no whole grid: {roles.list_names([*refusals])}.")
            )
        return chosen

    def logits(
        self, name: str, task: Task | str | None, layers: Sequence[str]
    ) -> Float[np.ndarray, "a b classes"]:
        """Read an array as the logits. Classes that are no numerals, such as the equals sign, are dropped."""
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
        if self.reading.position is None and len(fitting) == 1 and "position" in fitting[0].sizes:
            self._settle_position(name, fitting[0], task)
        readings = [self._numerals(name, layout) for layout in fitting]
        scores = [task_agreement(logits, task) for logits, *_ in readings]
        # A cube has two readings, and since c = a − b is a = b + c, each may be right for one of two tasks.
        # Noise in the logits moves their scores apart, by a few standard errors at most.
        by_chance = 0.01 + 5 * np.sqrt(abs(max(scores) * (1 - max(scores)))) / fitting[0].modulus
        best = [index for index, score in enumerate(scores) if score >= max(scores) - by_chance]
        if layers:
            layer_shape = self.arrays[layers[0]].values.shape
            grid_shape = readings[0][0].shape[:2]
            if layer_shape[1:] == grid_shape and layer_shape[:2] != grid_shape:
                # The layers have their neurons first, so the logits will have their classes first.
                best.reverse()
        logits, classes = readings[best[0]]
        recognised = {str(fitting[index]): recognise(readings[index][0].argmax(axis=-1)) for index in best}
        task_names = {layout: known.name for layout, known in recognised.items() if known}
        if task is None and {task_name[:3] for task_name in task_names.values()} == {"a+b", "a-b"}:
            (taken_layout, taken_task), (other_layout, other_task) = task_names.items()
            self.warnings.append(
                f"{name} was read as {taken_layout}, and is then the logits of {taken_task}. "
                f"As {other_layout} it would be those of {other_task}. "
                f"{option('task')} settles it.".replace("neuron", "class")
            )
        layout = str(fitting[best[0]]).replace("neuron", "class")
        self.choices += [Choice(f"The logits are {name}, read as {layout}."), classes]
        check_values(name, logits)
        self.modulus = len(logits)
        return logits

    def _settle_position(self, name: str, layout: Layout, task: Task | str | None) -> None:
        count = layout.sizes["position"]
        usual = self.position(layout)
        position = solving_position(
            count, usual, lambda at: task_agreement(self._numerals(name, layout, at)[0], task)
        )
        self.by_logits[count] = position
        if position != usual:
            reason = f"Position {position} is read, since the logits solve the task only there."
            self.choices.append(Choice(reason, "position", position))

    def _numerals(self, name: str, layout: Layout, at: int | None = None) -> tuple[np.ndarray, Choice]:
        outputs = self.read_as(name, layout, at)[0]
        classes = numeral_classes(outputs, self.tokens.ids if self.tokens else None, self.reading.first_class)
        return outputs[..., classes], describe_classes(classes, outputs.shape[-1])

    def layout(self, name: str) -> Layout:
        """Settle an array's layout, and with it the modulus. An ambiguous one is refused."""
        fitting = self._within_limits(name, self.reading.layout)
        # A training split of 1,024 neurons fits the shape of a transposed grid modulo 32.
        doubtful = self.modulus is None and not self.reading.layout and str(fitting[0]) == "neuron,pair"
        if len({layout.modulus for layout in fitting}) > 1 or doubtful:
            fitting = self._by_values(name, fitting)
        if len(fitting) > 1:
            choices = " or ".join(
                f"{option('layout', str(layout))} (modulus {layout.modulus})" for layout in fitting
            )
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
            stack = self.read_as(name, layout)
            check_values(name, stack)
            if orderliness(stack[0]) > ORDERLY:
                orderly.append(layout)
        if not orderly and len(fitting) == 1:
            raise no_whole_grid(name, array, None)
        if len(orderly) == 1 and len(fitting) > 1:
            moduli = " or ".join(dict.fromkeys(str(layout.modulus) for layout in fitting))
            self.warnings.append(
                f"The shape {array.values.shape} of {name} is ambiguous: it fits a modulus of {moduli}. Its "
                f"values point to {orderly[0].modulus}. {option('modulus')} or {option('layout')} settles it."
            )
        return orderly or fitting
