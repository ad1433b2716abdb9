"""What the axes of a saved array are, and how to put it in the order [a, b, neuron]."""

import math
import re
from typing import NamedTuple

import numpy as np
from jaxtyping import Float, Int

from arithmoscope.adapters.saved.files import SavedArray
from arithmoscope.errors import UserError
from arithmoscope.option_names import option
from arithmoscope.tasks.formulas import TWO_OPERANDS

Axes = tuple[str, ...]

AXES = ("layer", "a", "b", "pair", "position", "neuron")
SYNONYMS = {"batch": "pair", "pos": "position", "neurons": "neuron", "d_mlp": "neuron", "class": "neuron"}
USUAL = [
    tuple(form.replace("GRID", grid).split())
    for form in (
        "GRID neuron",
        "neuron GRID",
        "GRID position neuron",
        "layer GRID neuron",
        "position GRID neuron",
        "layer neuron GRID",
        "layer GRID position neuron",
    )
    for grid in ("a b", "pair")
]
# What is plausible when guessing. A layout or a modulus that is given need not keep to these.
LEAST_MODULUS, MOST_POSITIONS, MOST_STACKED = 5, 8, 16


class NoWholeGrid(UserError):
    """An array does not hold every pair."""


class Layout(NamedTuple):
    """One way to read an array. `sizes` gives its axes in order, less any of length 1 that were not named."""

    sizes: dict[str, int]
    modulus: int

    def __str__(self) -> str:
        return ",".join(self.sizes)

    @property
    def widths(self) -> list[int]:
        return [self.sizes["neuron"]] * self.sizes.get("layer", 1)


def possible_layouts(name: str, array: SavedArray, given: str | None, modulus: int | None) -> list[Layout]:
    """Every layout that fits the array's shape: at least one, or else a refusal that says why none does."""
    shape = array.values.shape
    axes = _parse_layout(given) if given else _from_dims(array.dims)
    if not axes or len(axes) != len(shape):
        shape = tuple(length for length in shape if length != 1)
    if axes and len(axes) != len(shape):
        raise UserError(
            f"{option('layout', given)} names {len(axes)} axes, and {name} has shape {array.values.shape}."
        )
    options = [axes] if axes else [option for option in USUAL if len(option) == len(shape)]
    sized = [dict(zip(option, shape, strict=True)) for option in options if all(shape)]
    whole = [Layout(sizes, n) for sizes in sized if (n := _side(sizes)) and modulus in (None, n)]
    if plausible := [layout for layout in whole if axes or _plausible(layout, modulus)]:
        return plausible
    raise no_whole_grid(name, array, modulus)


def no_whole_grid(name: str, array: SavedArray, modulus: int | None) -> NoWholeGrid:
    """The refusal of an array that does not hold every pair."""
    wanted = (
        f"an axis of {modulus}² = {modulus**2:,} pairs, nor two of {modulus}"
        if modulus
        else "an axis of n² pairs, nor two of n"
    )
    if any(length > 100 and round(length ** (1 / 3)) ** 3 == length for length in array.values.shape[:1]):
        return NoWholeGrid(f"{name} has n³ rows, as for three operands. {TWO_OPERANDS}")
    return NoWholeGrid(
        f"{name} has shape {array.values.shape}, with neither {wanted}, beside the neurons. A partial "
        "grid, such as a training split, cannot be measured: save every pair (a, b). If the grid is whole, "
        f"name the axes with {option('layout')}."
    )


def arrange_grid(
    array: SavedArray, layout: Layout, position: int, rows: Int[np.ndarray, " pair"] | None
) -> Float[np.ndarray, "layer a b neuron"]:
    """Put an array in the order [layer, a, b, neuron], at one position.

    `rows` says where along a `pair` axis each pair a·n + b lies, if they are not in that order.
    """
    values = array.values.reshape(*layout.sizes.values())
    axes = list(layout.sizes)
    n = layout.modulus
    if count := layout.sizes.get("position"):
        if not -count <= position < count:
            raise UserError(
                f"{option('position', position)} is out of range: there are {count} positions, from 0."
            )
        values = np.moveaxis(values, axes.index("position"), 0)[position]
        axes.remove("position")
    values = values.transpose([axes.index(axis) for axis in AXES if axis in axes])
    values = values.reshape(-1, n * n, layout.sizes["neuron"])
    if rows is not None and "pair" in axes:
        values = values[:, rows]
    with np.errstate(over="ignore"):  # what overflows is refused, as infinite
        return np.ascontiguousarray(values, np.float32).reshape(len(values), n, n, -1)


def _parse_layout(text: str) -> Axes:
    axes = tuple(SYNONYMS.get(word, word) for word in re.findall(r"\w+", text.lower()))
    if not _complete(axes):
        raise UserError(
            f"{option('layout', text)} must name each axis once, in order: neuron; either pair, or a and b; "
            "and layer and position if there are such. For example: pair,position,neuron."
        )
    return axes


def _from_dims(dims: Axes) -> Axes:
    """NetCDF's names for the axes, if they say enough. One that we do not know is taken for the neurons'."""
    known = (SYNONYMS.get(dim.lower(), dim.lower()) for dim in dims)
    axes = tuple(axis if axis in AXES else "neuron" for axis in known)
    return axes if _complete(axes) else ()


def _complete(axes: Axes) -> bool:
    core = set(axes) - {"layer", "position"}
    return len(set(axes)) == len(axes) and core in ({"a", "b", "neuron"}, {"pair", "neuron"})


def _side(sizes: dict[str, int]) -> int | None:
    """The modulus, if these axes hold a whole grid."""
    n = sizes.get("a") or math.isqrt(sizes["pair"])
    whole = sizes["b"] == n if "a" in sizes else sizes["pair"] == n * n
    return n if whole and n >= 2 else None


def _plausible(layout: Layout, modulus: int | None) -> bool:
    return (
        layout.modulus >= (modulus or LEAST_MODULUS)
        and layout.sizes.get("position", 1) <= MOST_POSITIONS
        and layout.sizes.get("layer", 1) <= MOST_STACKED
    )
