"""The lab's directions, on a trunk in which they are planted."""

import numpy as np
import pytest

from arithmoscope.lab import directions
from arithmoscope.painting.data import task

A, OP, B = task.expressions().T
# Units 0 to 3 each mark an operator. Units 4 and 5 vary far more, but with the digits alone.
PLANTED = np.column_stack([5 * np.eye(4)[OP], 10 * A, 10 * B])


def test_directions_find_the_operators_and_ignore_the_digits():
    assert directions.operator_directions(PLANTED)[2] == pytest.approx(
        np.array([-1, -1, 3, -1, 0, 0]) / 12**0.5
    )
    assert directions.steering_directions(PLANTED)[0, 3] == pytest.approx(
        np.array([-1, 0, 0, 1, 0, 0]) / 2**0.5
    )
    assert directions.farthest_push(PLANTED, least=6) == 15  # twice 5√2


def test_three_directions_erase_four_operators_and_two_do_not():
    basis = directions.operator_basis(PLANTED)
    for k, erased in ((2, False), (3, True)):
        left = PLANTED - PLANTED @ basis[:k].T @ basis[:k]
        assert (np.ptp(left[:, :4], axis=0).max() < 1e-9) == erased
        assert left[:, 4:] == pytest.approx(PLANTED[:, 4:])


def test_a_trunk_that_ignores_the_operator_has_no_direction_for_one():
    assert not directions.operator_directions(PLANTED[:, 4:]).any()


@pytest.mark.parametrize("units", [3, 40])
def test_random_directions_are_orthonormal(units):
    basis = directions.random_basis(units)
    assert basis @ basis.T == pytest.approx(np.eye(min(units, directions.MOST_ERASED)))
