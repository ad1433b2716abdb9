"""The directions that the lab erases or pushes along, from the trunk vectors `t` of the 390 expressions."""

import math
from dataclasses import replace
from itertools import permutations

import numpy as np
from jaxtyping import Float

from arithmoscope.measures.spectra import unit_length
from arithmoscope.painting.data.images import PaintingData
from arithmoscope.painting.data.task import OPERATORS
from arithmoscope.painting.interpret.grids import differences, matching_rows
from arithmoscope.painting.interpret.steering import operator_direction

MOST_ERASED = 16
EVERY_OPERATOR = range(len(OPERATORS))

Grid = Float[np.ndarray, "390 units"]


def with_training_digits(data: PaintingData) -> PaintingData:
    """The data with its training digits in place of its test digits.

    Grids are written with test digits, and no direction may be fitted on the digits that score it.
    """
    return replace(data, test_images=data.train_images, test_labels=data.train_labels)


def operator_directions(t: Grid) -> Float[np.ndarray, "4 units"]:
    """For each operator, the unit vector from the mean of all four to its own mean."""
    return unit_length(_due_to_operator(t).mean(axis=1))


def operator_basis(t: Grid) -> Float[np.ndarray, "k units"]:
    """The orthonormal directions in which t moves most when only the operator changes."""
    return np.linalg.svd(np.concatenate(_due_to_operator(t)), full_matrices=False).Vh[:MOST_ERASED]


def random_basis(units: int) -> Float[np.ndarray, "k units"]:
    """Random orthonormal directions, as a control for `operator_basis`."""
    return np.linalg.qr(np.random.default_rng(0).normal(size=(units, MOST_ERASED))).Q.T


def steering_directions(t: Grid) -> Float[np.ndarray, "source target units"]:
    """Definition 1's direction for each ordered pair; 0 from an operator to itself."""
    directions = np.zeros((len(OPERATORS), len(OPERATORS), t.shape[1]))
    for pair in permutations(EVERY_OPERATOR, 2):
        directions[pair] = operator_direction(t, *pair)
    return directions


def farthest_push(t: Grid, least: float) -> int:
    """Where the λ slider ends: twice the widest gap between operators, as t's scale varies by painter."""
    gaps = [np.linalg.norm(differences(t, *pair).mean(axis=0)) for pair in permutations(EVERY_OPERATOR, 2)]
    return math.ceil(max(least, 2 * float(max(gaps))))


def _due_to_operator(t: Grid) -> Float[np.ndarray, "4 90 units"]:
    """t(a, op, b), less its mean over the operators."""
    cells = t[matching_rows(*EVERY_OPERATOR)]
    return cells - cells.mean(axis=0)
