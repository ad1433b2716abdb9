"""Ready edits for `Model.run`. Each function here gives a function of one site's array `[a, b, feature]`.

A harmonic is named as `inspect` prints it: a frequency such as 3, or a representation such as "4a".
"""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from arithmoscope.errors import UserError
from arithmoscope.interventions.parts import LayerParts, Piece
from arithmoscope.measures.clusters import group_neurons
from arithmoscope.measures.forms import TERMS_OF_FORM
from arithmoscope.measures.purity import harmonic_spectrum
from arithmoscope.recordings.recording import Layer
from arithmoscope.tasks.task import Task, harmonics_of

__all__ = [
    "keep_clusters",
    "keep_cosets",
    "keep_harmonics",
    "remove_clusters",
    "remove_cosets",
    "remove_harmonics",
    "to_mean",
    "turn",
]

Edit = Callable[[Layer], Layer]
Harmonic = int | str
Form = Literal["disc", "torus", "clock"]


def to_mean(neurons: Sequence[int] | np.ndarray | slice = slice(None)) -> Edit:
    """Set some neurons, or all, to their means over the pairs."""

    def edit(values: Layer) -> Layer:
        edited = values.copy()
        edited[..., neurons] = values[..., neurons].mean(axis=(0, 1), dtype=float)
        return edited

    return edit


def keep_harmonics(task: Task, *harmonics: Harmonic) -> Edit:
    """Leave every neuron only its mean and its waves of these harmonics."""
    numbers = _numbers(task, harmonics)
    return _keeping(task, lambda parts: parts.harmonics(numbers))


def remove_harmonics(task: Task, *harmonics: Harmonic) -> Edit:
    """Subtract these harmonics' waves from every neuron."""
    numbers = _numbers(task, harmonics)
    return _removing(task, lambda parts: parts.harmonics(numbers))


def keep_clusters(task: Task, *harmonics: Harmonic, form: Form | None = None) -> Edit:
    """Keep the neurons that are tuned to these harmonics, or their fit of a `form`, and fix all others."""
    numbers = _numbers(task, harmonics, form)
    if form:
        return _keeping(task, lambda parts: _fits(parts, task, numbers, form))
    return lambda values: to_mean(~_are_tuned(values, task, numbers))(values)


def remove_clusters(task: Task, *harmonics: Harmonic, form: Form | None = None) -> Edit:
    """Fix the neurons that are tuned to these harmonics at their means, or subtract their fit of a `form`."""
    numbers = _numbers(task, harmonics, form)
    if form:
        return _removing(task, lambda parts: _fits(parts, task, numbers, form))
    return lambda values: to_mean(_are_tuned(values, task, numbers))(values)


def keep_cosets(task: Task) -> Edit:
    """Replace each neuron by its means on the cosets that fit it best, in a and in b."""
    return _keeping(task, LayerParts.cosets)


def remove_cosets(task: Task) -> Edit:
    """Subtract from each neuron its means on the cosets that fit it best."""
    return _removing(task, LayerParts.cosets)


def turn(task: Task, frequency: int, a: float = 0, b: float = 0) -> Edit:
    """Turn one frequency's waves as if so many steps had been added to a and to b. They need not be whole."""
    per_step = 2 * np.pi * frequency / harmonics_of(task, cyclic=True).order
    (number,) = _numbers(task, [frequency])
    return _removing(task, lambda parts: -parts.turning(number, per_step * a, per_step * b))


def _keeping(task: Task, choose: Callable[[LayerParts], Piece]) -> Edit:
    def edit(values: Layer) -> Layer:
        parts = LayerParts(values, task)
        return parts.only(choose(parts))

    return edit


def _removing(task: Task, choose: Callable[[LayerParts], Piece]) -> Edit:
    def edit(values: Layer) -> Layer:
        parts = LayerParts(values, task)
        return parts.without(choose(parts))

    return edit


def _numbers(task: Task, harmonics: Sequence[Harmonic], form: str | None = None) -> list[int]:
    if not isinstance(task, Task):
        raise UserError("An edit's first argument is the model's task, as in model.task.")
    if form not in (None, *TERMS_OF_FORM):
        raise UserError(f"form must be one of {', '.join(TERMS_OF_FORM)}, and it is {form!r}.")
    names = harmonics_of(task, cyclic=bool(form)).names
    for harmonic in harmonics:
        if str(harmonic) not in names:
            known = ", ".join(names) if len(names) < 13 else f"{names[0]} to {names[-1]}"
            raise UserError(f"{task.name} has no harmonic {harmonic!r}. It has {known}.")
    return [names.index(str(harmonic)) + 1 for harmonic in dict.fromkeys(harmonics)]


def _members(values: Layer, task: Task) -> dict[int, np.ndarray]:
    """Group the neurons that vary by their key harmonic, whatever their nonlinearity lets through."""
    grid = harmonics_of(task).order_by_position(values)
    return group_neurons(harmonic_spectrum(grid, task.harmonics, post=grid), smallest=1).members


def _are_tuned(values: Layer, task: Task, numbers: Sequence[int]) -> np.ndarray:
    members = _members(values, task)
    return np.isin(
        range(values.shape[-1]), [neuron for number in numbers for neuron in members.get(number, ())]
    )


def _fits(parts: LayerParts, task: Task, numbers: Sequence[int], form: str) -> Piece:
    members = _members(parts.pre, task)
    return sum((parts.form(form, f, members[f]) for f in numbers if f in members), parts.nothing())
